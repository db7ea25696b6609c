import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const concat: Kind = {
  caption: ({ axis }, source) =>
    axis
      ? _("Puts %(source)s side by side.", { source })
      : _("Stacks the channels of %(source)s.", { source }),
  sentence: () => _("The same number, only in another place."),
  isExact: true,
};
