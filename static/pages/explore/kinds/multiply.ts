import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const multiply: Kind = {
  caption: ({ sources: [one, other], cellwise }) =>
    cellwise
      ? _("Multiplies %(one)s by %(other)s, cell by cell.", { one, other })
      : _("Multiplies %(one)s by %(other)s. Each number of the smaller one scales many cells.", {
          one,
          other,
        }),
  sentence: () => _("The product of one number from each of its two sources."),
  result: () => _("Their product"),
};
