/** In the Filter tab: all the weights of a dense unit. */

import { html } from "lit";
import { split } from "../../../../common/arrays.ts";
import { limitOf } from "../../../../common/colours.ts";
import { _, dimensions } from "../../../../common/text.ts";
import { legend } from "../../../../components/legend.ts";
import type { Shade } from "../../../../components/paint.ts";
import { tile } from "../../../../components/tile.ts";
import { ledger, roundingNote } from "../../../../components/working.ts";
import type { FilterMaps } from "../../../../engine/engine.ts";
import { gridOf } from "../../../../engine/maps.ts";
import { type Context, type Section, shadeOf, weightShade } from "../context.ts";
import { gridFigure, mapFigure, row, sentence } from "../pieces.ts";
import { channelRows, inputShade, legends } from "./channels.ts";

const MOST_TILES = 64;

/** A list of so many numbers is wrapped into rows of this length. */
export const rowLength = (count: number) => Math.max(10, Math.floor(Math.sqrt(count)));

export const denseWeights: Section = async (context) => {
  const { engine, wiring, activations, layer, selection, input } = context;
  if (layer.kind !== "linear") return null;
  const maps = await engine.filterMaps(layer.name, wiring.channelOf(selection), input, {});
  if (layer.shape.length > 1) return () => overTokens(context, maps);
  const { weight, partials, sum, bias, result } = maps;
  return () => {
    const products = { scale: activations.signed, limit: limitOf(partials.values) };
    return [
      (weight.shape.length === 3 ? overMaps : overList)(context, maps, products),
      ledger([
        [_("Sum of the products"), sum.values[0]],
        [_("Bias"), bias.values[0]],
        [_("Value"), result.values[0]],
      ]),
      roundingNote(),
      legends(context, maps, products, _("products")),
    ];
  };
};

function overList(context: Context, maps: FilterMaps, products: Shade) {
  const { inputs, weight, partials } = maps;
  const [source] = context.layer.sources;
  const columns = rowLength(weight.values.length);
  const weights = weightShade(context);
  const facts = { source, columns };
  return [
    sentence(_("One weight for each unit of %(source)s, here in rows of %(columns)s.", facts)),
    row(
      mapFigure(_("Inputs"), inputs.values, columns, inputShade(context, maps), 100),
      mapFigure(_("× weights"), weight.values, columns, weights, 100),
      mapFigure(_("= products"), partials.values, columns, products, 100),
    ),
    gridFigure(_("The weights"), { values: weight.values, columns }, weights),
  ];
}

function overMaps(context: Context, maps: FilterMaps, products: Shade) {
  const { weight } = maps;
  const [count, , columns] = weight.shape;
  const shown = split(weight.values, count).slice(0, MOST_TILES * context.choices.more.value);
  const tiles = shown.map((values) =>
    tile({ ...weightShade(context), values, columns }, count > 4 ? 32 : 130),
  );
  const shape = dimensions(weight.shape);
  return [
    sentence(
      _("Its weights, folded back into the shape that its input had: %(shape)s.", { shape }),
    ),
    html`<div class="tiles">${tiles}</div>`,
    channelRows(context, maps, products, [_("× weights"), _("= products")]),
  ];
}

function overTokens(context: Context, { weight, result }: FilterMaps) {
  const { first = 0, rows = 1, columns = result.values.length } = gridOf(context.layer) ?? {};
  const map = result.values.subarray(first, first + rows * columns);
  const weights = weightShade(context);
  const own = shadeOf(context, context.layer.name, map);
  const side = Math.ceil(Math.sqrt(weight.values.length));
  return [
    sentence(
      _(
        "One weight for each feature of a token. Every token gets the same weights, as in a 1×1 convolution.",
      ),
    ),
    row(
      mapFigure(_("The weights"), weight.values, side, weights, 130),
      mapFigure(_("What they make of each token"), map, columns, own, 130),
    ),
    row(legend(weights, _("weights")), legend(own)),
  ];
}
