/** An average's largest terms. */

import { _ } from "../../../../common/text.ts";
import type { Unit } from "../../wiring.ts";
import * as parts from "../parts.ts";
import { largestTerms } from "./linear.ts";
import type { Panels } from "./types.ts";

export const unitPanel: Panels["unitPanel"] = (context, { inputs, divisor, reads, value }) => {
  const units = context.wiring.unitsIn(reads[0]) as Unit[];
  const termAt = (i: number) => ({
    unit: units[i],
    factors: [inputs[i], 1 / divisor],
  });
  const shares = inputs.map((input) => input / divisor);
  return [
    parts.sentence(_("The average of %(count)s values.", { count: divisor })),
    ...largestTerms(context, shares, termAt, {
      scale: context.activations.signed,
      ending: [[_("Value"), value]],
    }),
    parts.roundingNote(),
  ];
};
