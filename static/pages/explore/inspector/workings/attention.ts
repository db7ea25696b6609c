/** The steps from a query and a key to one attention weight. */

import { html } from "lit";
import { sum } from "../../../../common/arrays.ts";
import { limitOf } from "../../../../common/colours.ts";
import { _, decimal, threeFigures } from "../../../../common/text.ts";
import { figure, tile } from "../../../../components/tile.ts";
import { entry, ledger, roundingNote } from "../../../../components/working.ts";
import { placeOf } from "../../captions.ts";
import type { Unit } from "../../wiring.ts";
import type { Explanation } from "../context.ts";
import { mapFigure, row, sentence, term } from "../pieces.ts";

export const attention: Explanation = (context, working) => {
  const { wiring, activations, layer, selection } = context;
  const { query, key, scale, shift, origins, inputs, exponentials, value } = working;
  const own = selection.at % inputs.length;
  const scores = inputs.map((score) => score ?? -Infinity);
  const products = query.map((one, i) => one * key[i]);
  const columns = Math.ceil(Math.sqrt(query.length));
  const shade = { scale: activations.signed, limit: limitOf([...query, ...key]) };
  const factor = (caption: string, values: number[], origin: number) => {
    const [unit] = wiring.unitsIn(origins[origin]) as Unit[];
    const name = html`<i class="visually-hidden">${caption}</i>`;
    return figure(caption, term(context, unit, [name, tile({ ...shade, values, columns }, 80)]));
  };
  const score = { layer: layer.sources[0], at: selection.at };
  return [
    html`<h3>${placeOf(wiring, selection)}</h3>`,
    sentence(
      _(
        "A query and a key have %(count)s numbers each. The better they agree, the higher the score. A softmax over all %(keys)s keys turns the scores into shares.",
        { count: query.length, keys: inputs.length },
      ),
    ),
    row(
      factor(_("Query"), query, 0),
      factor(_("× key"), key, 1),
      mapFigure(_("= products"), products, columns, { ...shade, limit: limitOf(products) }, 80),
    ),
    ledger([
      [_("Query · key"), sum(products)],
      [_("Times the scale"), threeFigures(scale)],
      shift ? [_("Plus the shift"), shift] : null,
      term(context, score, entry(_("Score"), decimal(scores[own]))),
      [_("− largest"), Math.max(...scores)],
      [_("exp"), threeFigures(exponentials[own])],
      [_("÷ the sum of every exp"), threeFigures(sum(exponentials))],
      [_("Attention weight"), threeFigures(value)],
    ]),
    roundingNote(),
  ];
};
