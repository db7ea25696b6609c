/** One unit of a transposed convolution, and one of a resized map. */

import { limitOf } from "../../../../common/colours.ts";
import { make } from "../../../../common/dom.ts";
import { _, decimal } from "../../../../common/text.ts";
import { figure } from "../../../../components/tiles.ts";
import * as parts from "../parts.ts";
import { patchSums } from "./conv.ts";
import type { Panels } from "./types.ts";

export const transposedPanel: Panels["unitPanel"] = (context, working) => {
  const [{ layer: source }] = working.reads;
  const values = parts.shadeOf(context, source, working.inputs.flat(2));
  const weights = parts.weightShade(context);
  return [
    parts.sentence(
      _(
        "These inputs’ stamps reach the unit. Spread out by the stride, they meet the kernel flipped.",
      ),
    ),
    ...patchSums(context, working, {
      shades: [values, weights, { ...weights, limit: (values.limit * weights.limit) / 2 }],
      titles: (index) => [
        _("Patch of %(source)s, map %(index)s", { source, index }),
        _("× flipped kernel"),
        _("= products"),
      ],
      ending: [
        [_("Bias"), working.bias],
        [_("Value"), working.value],
      ],
      gap: _("No input lies here"),
    }),
    parts.roundingNote(),
  ];
};

export const upsamplePanel: Panels["unitPanel"] = (
  context,
  { inputs, weight, products, reads: [cells], value },
) => {
  const { wiring, activations } = context;
  const [columns, shade] = [inputs[0].length, parts.shadeOf(context, cells.layer, inputs.flat())];
  const isCopy = inputs.flat().length === 1;
  const links = { wiring, units: wiring.unitsIn(cells) };
  const grid = parts.numberGrid(
    inputs.flat(),
    columns,
    isCopy ? { ...shade, format: decimal } : shade,
    links,
  );
  grid.classList.toggle("roomy", isCopy);
  const read = figure(_("Window of %(source)s", { source: cells.layer }), grid);
  if (isCopy)
    return [
      parts.sentence(_("A copy of the nearest cell.")),
      read,
      parts.ledger([_("Value"), value]),
    ];
  const shares = { scale: activations.signed, limit: limitOf(weight.flat()) };
  return [
    parts.sentence(
      _("A mix of the cells around its place. The nearer one is, the larger its share."),
    ),
    make(
      "div",
      "equation",
      read,
      figure(_("× shares"), parts.numberGrid(weight.flat(), columns, shares)),
      figure(_("= products"), parts.numberGrid(products.flat(), columns, shade)),
      parts.ledger([_("Their sum"), value]),
    ),
    parts.roundingNote(),
  ];
};
