/** A pool's window, with its winner or its average; and the cells that a resized map mixes. */

import { sum } from "../../../../common/arrays.ts";
import { limitOf } from "../../../../common/colours.ts";
import { _, decimal } from "../../../../common/text.ts";
import { equation, ledger, roundingNote } from "../../../../components/working.ts";
import type { Working } from "../../../../engine/engine.ts";
import { type Context, type Explanation, shadeOf } from "../context.ts";
import { gridFigure, leadingTo, sentence } from "../pieces.ts";

export const pool: Explanation = (context, working) => {
  const { inputs, reads, winner, divisor, value } = working;
  const [, rows, columns] = reads[0].indices;
  const values = inputs.flat();
  const isRoomy = columns.length <= 3;
  if (!winner) {
    return [
      sentence(_("The average of the window.")),
      windowOf(context, working, isRoomy),
      ledger([
        [_("Their sum"), sum(values)],
        [_("Divided by"), String(divisor)],
        [_("Value"), value],
      ]),
      roundingNote(),
    ];
  }
  const index = winner[0] * columns.length + winner[1];
  const isTie = values.filter((each) => each === values[index]).length > 1;
  const words = isTie
    ? _("Several cells share the largest value; the first of them is marked.")
    : _("The largest value wins: that of row %(row)s, column %(column)s. The rest are dropped.", {
        row: rows[winner[0]],
        column: columns[winner[1]],
      });
  return [
    sentence(words),
    windowOf(context, working, isRoomy, index),
    ledger([[_("Value"), value]]),
    roundingNote("numbers"),
  ];
};

export const upsample: Explanation = (context, working) => {
  const { inputs, weight, products, reads, value } = working;
  if (inputs.flat().length === 1) {
    return [
      sentence(_("A copy of the nearest cell.")),
      windowOf(context, working, true),
      ledger([[_("Value"), value]]),
    ];
  }
  const columns = inputs[0].length;
  const shares = { scale: context.activations.signed, limit: limitOf(weight.flat()) };
  const shade = shadeOf(context, reads[0].layer, inputs.flat());
  return [
    sentence(_("A mix of the cells around its place. The nearer one is, the larger its share.")),
    equation([
      windowOf(context, working, false),
      gridFigure(_("× shares"), { values: weight.flat(), columns }, shares),
      gridFigure(_("= products"), { values: products.flat(), columns }, shade),
      ledger([[_("Their sum"), value]]),
    ]),
    roundingNote(),
  ];
};

/** @param isRoomy whether there is room to print each cell as the unit's value is printed */
function windowOf(context: Context, { inputs, reads }: Working, isRoomy: boolean, winner?: number) {
  const [cells] = reads;
  const numbers = {
    values: inputs.flat(),
    columns: inputs[0].length,
    about: leadingTo(context, context.wiring.unitsIn(cells), { winner }),
    ...(isRoomy && { className: "roomy", write: decimal }),
  };
  const shade = shadeOf(context, cells.layer, numbers.values);
  return gridFigure(_("Window of %(source)s", { source: cells.layer }), numbers, shade);
}
