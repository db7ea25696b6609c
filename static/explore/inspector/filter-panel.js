/** One filter or dense unit: its weights, and what they make of the present input. */

import { sizeOf, upTo } from "../../common/arrays.js";
import { limitOf, mixColours } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { Legend } from "../../common/legend.js";
import { _, decimal, dimensions } from "../../common/text.js";
import { figure, tile, tileOf } from "../../common/tiles.js";
import { captionOf } from "../captions.js";
import * as parts from "./parts.js";

/** @import {FilterMaps, Layer} from "../../common/api.js" */
/** @import {Tensor} from "../../common/safetensors.js" */
/** @import {Choices, Content, Context} from "./parts.js" */
/** @import {Shade} from "../../common/tiles.js" */

const FIRST_CHANNELS = 8;
/** A list of weights is wrapped into rows of this many. */
const ROW = 10;
const MOST_TILES = 64;
/** No map is drawn larger than this. */
const SIDE = 96;

/**
 * As much of a convolution's maps as its panel shows.
 * @param {Layer} layer
 * @param {Choices} choices
 * @returns {Record<string, string>}
 */
export function narrowingFor({ kind }, { more }) {
  return kind === "conv" ? { max_channels: `${FIRST_CHANNELS * more}`, max_size: `${SIDE}` } : {};
}

/**
 * @param {Context} context
 * @param {FilterMaps} maps
 * @returns {Content[]}
 */
export function filterPanel(context, maps) {
  const { shading, layer } = context;
  const weights = { scale: shading.signed, limit: shading.weights.limit(layer) };
  return layer.kind === "conv"
    ? convolution(context, maps, weights)
    : dense(context, maps, weights);
}

/**
 * A channel of a layer that has no weights.
 * @param {Context} context
 * @param {Float32Array | null} own its map, if it has one
 * @returns {Content[]}
 */
export function mapPanel(context, own) {
  const { layer } = context;
  const words = parts.sentence(
    layer.kind === "other"
      ? captionOf(layer)
      : _("%(name)s has no filters: nothing in it is a learned pattern.", { name: layer.name }),
  );
  if (!own) return [words];
  const shade = parts.shadeOf(context, layer.name, own);
  return [words, make("div", "row", tile(own, layer.shape[2], shade, 170), legendOf(shade, ""))];
}

/**
 * @param {Context} context
 * @param {FilterMaps} maps
 * @param {Shade} weights
 * @returns {Content[]}
 */
function convolution(context, maps, weights) {
  const { shading, layer } = context;
  const { partials, sum, bias, result } = maps;
  const limit = Math.max(shading.floor(layer), limitOf(partials.values), limitOf(sum.values));
  const shade = { scale: shading.signed, limit };
  const [, columns] = result.shape;
  return [
    parts.sentence(
      _(
        "Each kernel slides over one map of %(source)s. The partial maps and the bias add up to the result.",
        { source: layer.sources[0] },
      ),
    ),
    ...(shading.weights.areColours(layer) ? [inColour(context, maps.weight)] : []),
    ...channelRows(context, maps, weights, shade, [_("∗ kernel"), _("= partial")]),
    make(
      "div",
      "row total",
      figure(_("Their sum"), tile(sum.values, columns, shade, 90)),
      figure(_("+ bias"), make("b", "bias", decimal(bias.values[0]))),
      figure(_("= result"), tile(result.values, columns, shade, 90)),
    ),
    legends(context, maps, weights, legendOf(shade, _("maps"))),
  ];
}

/**
 * @param {Context} context
 * @param {Tensor} weight
 */
function inColour({ shading, layer }, { shape: [, rows, columns], values }) {
  const image = new ImageData(columns, rows);
  const limit = limitOf(values, shading.weights.colourLimit(layer));
  mixColours(values, rows * columns, (weight) => (1 + weight / limit) / 2, image);
  const caption = _("Its kernels as red, green and blue");
  return make("div", "row alone", figure(caption, tileOf(image, 112)));
}

/**
 * @param {Context} context
 * @param {FilterMaps} maps
 * @param {Shade} weights
 * @returns {Content[]}
 */
function dense(context, maps, weights) {
  const { inputs, weight, partials, sum, bias, result } = maps;
  const shade = { scale: context.shading.signed, limit: limitOf(partials.values) };
  const source = context.layer.sources[0];
  const ending = [
    parts.ledger(
      [_("Sum of the products"), sum.values[0]],
      [_("Bias"), bias.values[0]],
      [_("Value"), result.values[0]],
    ),
    parts.roundingNote(),
    legends(context, maps, weights, legendOf(shade, _("products"))),
  ];
  if (weight.shape.length !== 3) {
    const columns = Math.max(ROW, Math.floor(Math.sqrt(weight.values.length)));
    return [
      parts.sentence(
        _("One weight for each unit of %(source)s, here in rows of %(columns)s.", {
          source,
          columns,
        }),
      ),
      make(
        "div",
        "row",
        figure(
          _("Inputs"),
          tile(inputs.values, columns, parts.shadeOf(context, source, inputs.values), 100),
        ),
        figure(_("× weights"), tile(weight.values, columns, weights, 100)),
        figure(_("= products"), tile(partials.values, columns, shade, 100)),
      ),
      figure(_("The weights"), parts.numberGrid(weight.values, columns, weights)),
      ...ending,
    ];
  }
  const [count, , columns] = weight.shape;
  const tiles = upTo(Math.min(count, MOST_TILES * context.choices.more)).map((i) =>
    tile(planeOf(weight, i), columns, weights, count > 4 ? 32 : 130),
  );
  return [
    parts.sentence(
      _("Its weights, folded back into the shape that its input had: %(shape)s.", {
        shape: dimensions(weight.shape),
      }),
    ),
    make("div", "tiles", ...tiles),
    ...channelRows(context, maps, weights, shade, [_("× weights"), _("= products")]),
    ...ending,
  ];
}

/**
 * A row for each input channel: its map, its weights as numbers, and what they make.
 * @param {Context} context
 * @param {FilterMaps} maps
 * @param {Shade} weights
 * @param {Shade} made
 * @param {string[]} titles of the last two columns
 * @returns {Content[]}
 */
function channelRows(context, { inputs, weight, partials, firstChannel }, weights, made, titles) {
  const values = parts.shadeOf(context, context.layer.sources[0], inputs.values);
  const all =
    context.layer.kind === "conv" ? (context.layer.weight_shape?.[1] ?? 0) : weight.shape[0];
  const count = Math.min(weight.shape[0], FIRST_CHANNELS * context.choices.more);
  const rows = upTo(count).map((i) =>
    make(
      "div",
      "row",
      figure(
        _("map %(index)s", { index: firstChannel + i }),
        tile(planeOf(inputs, i), inputs.shape[2], values, 70),
      ),
      figure(titles[0], parts.numberGrid(planeOf(weight, i), weight.shape[2], weights)),
      figure(titles[1], tile(planeOf(partials, i), partials.shape[2], made, 64)),
    ),
  );
  return [make("div", "rows", ...rows), ...parts.moreButton(context, all - count)];
}

/**
 * @param {Context} context
 * @param {FilterMaps} maps
 * @param {Shade} weights
 * @param {Node} made
 */
function legends(context, maps, weights, made) {
  const shade = parts.shadeOf(context, context.layer.sources[0], maps.inputs.values);
  const inputs = legendOf(shade, _("inputs"));
  return make("div", "row", inputs, legendOf(weights, _("weights")), made);
}

/**
 * @param {Shade} shade
 * @param {string} title
 */
function legendOf({ scale, limit }, title) {
  return new Legend("").show(scale, limit, title).element;
}

/**
 * @param {Tensor} tensor
 * @param {number} index
 */
function planeOf({ shape, values }, index) {
  const run = sizeOf(shape.slice(1));
  return values.subarray(index * run, (index + 1) * run);
}
