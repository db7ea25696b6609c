import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const merge: Kind = {
  caption: ({ rule = "sum", sources: [one, other] }, source) =>
    ({
      sum: _("Adds up %(source)s, cell by cell.", { source }),
      average: _("Takes the average of %(source)s, cell by cell.", { source }),
      product: _("Multiplies %(source)s, cell by cell.", { source }),
      difference: _("Subtracts %(other)s from %(one)s, cell by cell.", { one, other }),
      quotient: _("Divides %(one)s by %(other)s, cell by cell.", { one, other }),
      maximum: _("Takes the largest of %(source)s, cell by cell.", { source }),
      minimum: _("Takes the smallest of %(source)s, cell by cell.", { source }),
    })[rule],
};
