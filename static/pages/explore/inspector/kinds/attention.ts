/** Attention: where each head looks, and the steps from a query and a key to one weight. */

import { sum, type Tensor } from "../../../../common/arrays.ts";
import { limitOf } from "../../../../common/colours.ts";
import { make } from "../../../../common/dom.ts";
import { _, threeFigures } from "../../../../common/text.ts";
import { Heads } from "../../../../components/heads.ts";
import { figure, tile } from "../../../../components/tiles.ts";
import { placeOf, tokenName } from "../../captions.ts";
import type { Unit } from "../../wiring.ts";
import * as parts from "../parts.ts";
import type { Panels } from "./types.ts";

/** Choosing another query asks for nothing. */
let latest: { input: object; name: string; heads: Heads } | null = null;

export const overview: NonNullable<Panels["overview"]> = async (
  { engine, wiring, store },
  layer,
  input,
) => {
  const { name, shape } = layer;
  const [queries, keys] = shape.slice(-2);
  if (latest?.input !== input || latest.name !== name) {
    const { tensors } = await engine.activations(input, { layers: `${wiring.input.name},${name}` });
    const [picture, weights] = [wiring.input.name, name].map((one) => tensors.get(one) as Tensor);
    const heads = new Heads(
      { ...picture, mean: wiring.mean, std: wiring.std, bgr: wiring.bgr },
      layer,
      weights.values,
      {
        nameOf: tokenName,
        chooseQuery: (query) =>
          store.select(
            { layer: name, at: query * keys + (layer.tokens?.at(-1)?.first ?? 0) },
            "step",
          ),
        chooseWeight: (at) => store.select({ layer: name, at, level: "unit" }),
      },
    );
    latest = { input, name, heads };
  }
  const { heads } = latest;
  const all = wiring.layers.filter(({ kind }) => kind === "attention");
  return ({ selection }) => {
    heads.show(Math.floor(selection.at / keys) % queries);
    const blocks = all.map((other, i) => {
      const unit =
        other.shape.join() === shape.join()
          ? { layer: other.name, at: selection.at }
          : wiring.middleOf(other);
      const button = parts.action(
        `block ${i}`,
        "button",
        () => store.select(unit, "step"),
        String(i),
      );
      return Object.assign(button, { ariaPressed: String(other === layer), title: other.name });
    });
    return [make("div", "blocks", _("Block"), ...blocks), heads.element, heads.reach];
  };
};

export const unitPanel: Panels["unitPanel"] = (
  { wiring, activations, layer, selection },
  working,
) => {
  const { query, key, scale, shift, origins, inputs, exponentials, value } = working;
  const own = selection.at % inputs.length;
  const products = query.map((one, i) => one * key[i]);
  const columns = Math.ceil(Math.sqrt(query.length));
  const shown = (values: number[], limit: number): Node =>
    tile(values, columns, { scale: activations.signed, limit }, 80);
  const [queryAt, keyAt] = origins.map((cells) => wiring.unitsIn(cells)[0] as Unit);
  const limit = limitOf([...query, ...key]);
  const facts = { count: query.length, keys: inputs.length };
  return [
    make("h3", "", placeOf(wiring, selection)),
    parts.sentence(
      _(
        "A query and a key have %(count)s numbers each. The better they agree, the higher the score. A softmax over all %(keys)s keys turns the scores into shares.",
        facts,
      ),
    ),
    make(
      "div",
      "row",
      figure(
        _("Query"),
        parts.term(queryAt, "", make("i", "visually-hidden", _("Query")), shown(query, limit)),
      ),
      figure(
        _("× key"),
        parts.term(keyAt, "", make("i", "visually-hidden", _("× key")), shown(key, limit)),
      ),
      figure(_("= products"), shown(products, limitOf(products))),
    ),
    parts.ledger(
      [_("Query · key"), sum(products)],
      [_("Times the scale"), threeFigures(scale)],
      ...(shift ? [[_("Plus the shift"), shift] as [string, number]] : []),
      parts.term(
        { layer: layer.sources[0], at: selection.at },
        "",
        ...parts.entry(_("Score"), inputs[own] ?? -Infinity),
      ),
      [_("− largest"), Math.max(...inputs.map((score) => score ?? -Infinity))],
      [_("exp"), threeFigures(exponentials[own])],
      [_("÷ the sum of every exp"), threeFigures(sum(exponentials))],
      [_("Attention weight"), threeFigures(value)],
    ),
    parts.roundingNote(),
  ];
};
