import { _ } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const prelu = {
  caption: (_layer, source) =>
    _("Keeps the positive values of %(source)s, and multiplies the others by a learned slope.", {
      source,
    }),
  passesOn: true,
  steps: ({ inputs: [input], slope }) => (input > 0 ? [] : [[_("Times the slope"), slope]]),
};
