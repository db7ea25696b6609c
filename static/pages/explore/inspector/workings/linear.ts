/** The largest terms of a dense unit, and of one unit of a product of matrices. */

import { _ } from "../../../../common/text.ts";
import { roundingNote } from "../../../../components/working.ts";
import type { Unit } from "../../wiring.ts";
import type { Explanation } from "../context.ts";
import { sentence } from "../pieces.ts";
import { largestTerms } from "../sums.ts";

export const linear: Explanation = (context, { inputs, weight, products, bias, value, reads }) => {
  const source = reads[0].layer;
  const units = context.wiring.unitsIn(reads[0]) as Unit[];
  const words =
    context.layer.shape.length > 1
      ? _("Each feature of this token times its weight, all added up, plus the bias.")
      : _("Each unit of %(source)s times its weight, all added up, plus the bias.", { source });
  const terms = largestTerms(
    context,
    { products, unitOf: (i) => units[i], factorsOf: (i) => [inputs[i], weight[i]] },
    [
      [_("Bias"), bias],
      [_("Value"), value],
    ],
  );
  return [sentence(words), terms, roundingNote()];
};

export const matmul: Explanation = (context, { inputs: [row, column], products, reads, value }) => {
  const { wiring } = context;
  const [[first], units] = reads.map((cells) => wiring.unitsIn(cells) as Unit[]);
  const count = row.length;
  const words =
    wiring.layer(wiring.unreshaped(first).layer).kind === "attention"
      ? _("The attention that each token gets, times that token’s value, all added up.")
      : _("Two lists of %(count)s numbers, multiplied in pairs and added up.", { count });
  const terms = largestTerms(
    context,
    { products, unitOf: (i) => units[i], factorsOf: (i) => [row[i], column[i]] },
    [[_("Value"), value]],
  );
  return [sentence(words), terms, roundingNote()];
};
