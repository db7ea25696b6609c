/** The steps of a norm: less the mean, over the deviation, times the scale, plus the shift. */

import { _, decimal } from "../../../../common/text.ts";
import { captionOf, placeOf } from "../../captions.ts";
import * as parts from "../parts.ts";
import type { Panels } from "./types.ts";

export const unitPanel: Panels["unitPanel"] = ({ wiring, layer, selection }, working) => {
  const { inputs, own = 0, mean, deviation, scale, shift, value } = working;
  const unit = wiring.unreshaped({ layer: layer.sources[0], at: selection.at });
  const label = _("%(layer)s, %(place)s", { layer: unit.layer, place: placeOf(wiring, unit) });
  const count = inputs.length;
  return [
    parts.sentence(captionOf(layer)),
    parts.ledger(
      parts.term(unit, "", ...parts.entry(label, inputs[own])),
      [count > 1 ? _("Less the mean of %(count)s values", { count }) : _("Less the mean"), mean],
      [_("Divided by the deviation"), deviation],
      [_("Times the scale"), scale],
      [_("Plus the shift"), shift],
      [_("Value"), value],
    ),
    parts.roundingNote(),
  ];
};

export const responsePanel: Panels["unitPanel"] = (
  { wiring, layer },
  { inputs, reads, own, deviation, value },
) => {
  const lines = wiring
    .unitsIn(reads[0])
    .flatMap((unit, i) =>
      unit ? [parts.term(unit, "", ...parts.entry(placeOf(wiring, unit), inputs[i]))] : [],
    );
  const { k, alpha, size, beta } = layer.arguments ?? {};
  const divisor = `(${k} + ${Number((alpha / size).toPrecision(3))} × Σx²)^${beta}`;
  return [
    parts.sentence(captionOf(layer)),
    parts.ledger(
      ...lines,
      [divisor, deviation],
      [_("%(value)s divided by that", { value: decimal(inputs[own]) }), value],
    ),
    parts.roundingNote(),
  ];
};
