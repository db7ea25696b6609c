import { _ } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const softmax = {
  title: () => _("Vote"),
  caption: (_layer, source) =>
    _("Turns the scores of %(source)s into probabilities that add up to 1.", { source }),
  panels: () => import("./softmax-panels.js"),
};

/** @type {import("./kinds.js").Kind} */
export const logsoftmax = {
  ...softmax,
  caption: (_layer, source) =>
    _("Turns the scores of %(source)s into the logarithms of probabilities.", { source }),
  result: () => _("The logarithm of that"),
};
