import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const softmax: Kind = {
  title: () => _("Vote"),
  caption: (_layer, source) =>
    _("Turns the scores of %(source)s into probabilities that add up to 1.", { source }),
};

export const logsoftmax: Kind = {
  ...softmax,
  caption: (_layer, source) =>
    _("Turns the scores of %(source)s into the logarithms of probabilities.", { source }),
  result: () => _("The logarithm of that"),
};
