/** A pool's window, with its winner or its average. */

import { sum } from "../../../../common/arrays.ts";
import { make } from "../../../../common/dom.ts";
import { _, decimal } from "../../../../common/text.ts";
import { figure } from "../../../../components/tiles.ts";
import * as parts from "../parts.ts";
import type { Panels } from "./types.ts";

export const unitPanel: Panels["unitPanel"] = (
  context,
  { inputs, reads, winner, divisor, value },
) => {
  const { wiring } = context;
  const [cells] = reads;
  const columns = cells.indices[2].length;
  const values = inputs.flat();
  const links = { wiring, units: wiring.unitsIn(cells) };
  const isRoomy = columns <= 3;
  const shade = parts.shadeOf(context, cells.layer, values);
  // Where there is room, the winner is printed as the value is.
  const grid = parts.numberGrid(
    values,
    columns,
    isRoomy ? { ...shade, format: decimal } : shade,
    links,
  );
  grid.classList.toggle("roomy", isRoomy);
  const window = figure(_("Window of %(source)s", { source: cells.layer }), grid);
  if (!winner) {
    return [
      parts.sentence(_("The average of the window.")),
      window,
      parts.ledger(
        [_("Their sum"), sum(values)],
        [_("Divided by"), String(divisor)],
        [_("Value"), value],
      ),
      parts.roundingNote(),
    ];
  }
  const place = winner[0] * columns + winner[1];
  grid.children[place]?.classList.add("winner");
  const [row, column] = winner.map((index, axis) => cells.indices[1 + axis][index]);
  const isTie = values.filter((each) => each === values[place]).length > 1;
  return [
    parts.sentence(
      isTie
        ? _("Several cells share the largest value; the first of them is marked.")
        : _(
            "The largest value wins: that of row %(row)s, column %(column)s. The rest are dropped.",
            { row, column },
          ),
    ),
    window,
    parts.ledger([_("Value"), value]),
    make("p", "note", _("Numbers are rounded.")),
  ];
};
