/** Attention: where each head looks, and the steps from a query and a key to one weight. */

import { sum } from "../../common/arrays.js";
import { limitOf } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { addStyles } from "../../common/lazy.js";
import { _, threeFigures } from "../../common/text.js";
import { figure, tile } from "../../common/tiles.js";
import { Heads } from "../../figures/heads.js";
import { placeOf, tokenName } from "../captions.js";
import * as parts from "../inspector/parts.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {Unit} from "../wiring.js" */
/** @import {Panels} from "./kinds.js" */

await addStyles(new URL("main.css", import.meta.url));

/** @type {{input: object, name: string, heads: Heads} | null} choosing another query asks for nothing */
let latest = null;

/** @type {NonNullable<Panels["overview"]>} */
export async function overview({ engine, wiring, store }, layer, input) {
  const { name, shape } = layer;
  const [queries, keys] = shape.slice(-2);
  if (latest?.input !== input || latest.name !== name) {
    const { tensors } = await engine.activations(input, { layers: `${wiring.input.name},${name}` });
    const [picture, weights] = [wiring.input.name, name].map(
      (one) => /** @type {Tensor} */ (tensors.get(one)),
    );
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
}

/** @type {Panels["unitPanel"]} */
export function unitPanel({ wiring, shading, layer, selection }, working) {
  const { query, key, scale, shift, origins, inputs, exponentials, value } = working;
  const own = selection.at % inputs.length;
  const products = query.map((one, i) => one * key[i]);
  const columns = Math.ceil(Math.sqrt(query.length));
  /** @type {(values: number[], limit: number) => Node} */
  const shown = (values, limit) => tile(values, columns, { scale: shading.signed, limit }, 80);
  const [queryAt, keyAt] = origins.map((cells) => /** @type {Unit} */ (wiring.unitsIn(cells)[0]));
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
      ...(shift ? [/** @type {[string, number]} */ ([_("Plus the shift"), shift])] : []),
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
}
