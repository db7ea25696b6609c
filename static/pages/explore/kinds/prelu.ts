import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const prelu: Kind = {
  caption: (_layer, source) =>
    _("Keeps the positive values of %(source)s, and multiplies the others by a learned slope.", {
      source,
    }),
  passesOn: true,
  steps: ({ inputs: [input], slope }) => (input > 0 ? [] : [[_("Times the slope"), slope]]),
};
