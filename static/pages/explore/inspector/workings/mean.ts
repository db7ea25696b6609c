/** An average's largest terms. */

import { _ } from "../../../../common/text.ts";
import { roundingNote } from "../../../../components/working.ts";
import type { Unit } from "../../wiring.ts";
import type { Explanation } from "../context.ts";
import { sentence } from "../pieces.ts";
import { largestTerms } from "../sums.ts";

export const mean: Explanation = (context, { inputs, divisor, reads, value }) => {
  const units = context.wiring.unitsIn(reads[0]) as Unit[];
  const terms = {
    products: inputs.map((input) => input / divisor),
    unitOf: (i: number) => units[i],
    factorsOf: (i: number) => [inputs[i], 1 / divisor],
  };
  return [
    sentence(_("The average of %(count)s values.", { count: divisor })),
    largestTerms(context, terms, [[_("Value"), value]]),
    roundingNote(),
  ];
};
