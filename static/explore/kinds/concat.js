import { _ } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const concat = {
  caption: ({ axis }, source) =>
    axis
      ? _("Puts %(source)s side by side.", { source })
      : _("Stacks the channels of %(source)s.", { source }),
  sentence: () => _("The same number, only in another place."),
  isExact: true,
};
