/** The steps of a norm: less the mean, over the deviation, times the scale, plus the shift. */

import { _, decimal } from "../../../../common/text.ts";
import { entry, ledger, roundingNote } from "../../../../components/working.ts";
import { captionOf, placeOf } from "../../captions.ts";
import type { Explanation } from "../context.ts";
import { sentence, sourceLine, term } from "../pieces.ts";

export const norm: Explanation = (context, working) => {
  const { layer, selection } = context;
  const { inputs, own = 0, mean, deviation, scale, shift, value } = working;
  const count = inputs.length;
  return [
    sentence(captionOf(layer)),
    ledger([
      sourceLine(context, { layer: layer.sources[0], at: selection.at }, inputs[own]),
      [count > 1 ? _("Less the mean of %(count)s values", { count }) : _("Less the mean"), mean],
      [_("Divided by the deviation"), deviation],
      [_("Times the scale"), scale],
      [_("Plus the shift"), shift],
      [_("Value"), value],
    ]),
    roundingNote(),
  ];
};

export const responseNorm: Explanation = (context, { inputs, reads, own, deviation, value }) => {
  const { wiring, layer } = context;
  const neighbours = wiring
    .unitsIn(reads[0])
    .map(
      (unit, i) => unit && term(context, unit, entry(placeOf(wiring, unit), decimal(inputs[i]))),
    );
  const { k, alpha, size, beta } = layer.arguments ?? {};
  return [
    sentence(captionOf(layer)),
    ledger([
      ...neighbours,
      [`(${k} + ${Number((alpha / size).toPrecision(3))} × Σx²)^${beta}`, deviation],
      [_("%(value)s divided by that", { value: decimal(inputs[own]) }), value],
    ]),
    roundingNote(),
  ];
};
