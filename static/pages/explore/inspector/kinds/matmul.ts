/** One unit of a product of matrices: a row times a column. */

import { _ } from "../../../../common/text.ts";
import type { Unit } from "../../wiring.ts";
import * as parts from "../parts.ts";
import { largestTerms } from "./linear.ts";
import type { Panels } from "./types.ts";

export const unitPanel: Panels["unitPanel"] = (
  context,
  { inputs: [row, column], products, reads, value },
) => {
  const { wiring, activations } = context;
  const units = wiring.unitsIn(reads[1]) as Unit[];
  const termAt = (i: number) => ({ unit: units[i], factors: [row[i], column[i]] });
  const [first] = wiring.unitsIn(reads[0]) as Unit[];
  const isMixing = wiring.layer(wiring.unreshaped(first).layer).kind === "attention";
  return [
    parts.sentence(
      isMixing
        ? _("The attention that each token gets, times that token’s value, all added up.")
        : _("Two lists of %(count)s numbers, multiplied in pairs and added up.", {
            count: row.length,
          }),
    ),
    ...largestTerms(context, products, termAt, {
      scale: activations.signed,
      ending: [[_("Value"), value]],
    }),
    parts.roundingNote(),
  ];
};
