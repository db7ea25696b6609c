/** The Filter tab: a map without weights, and what the panels of those with weights share. */

import { sizeOf, type Tensor, upTo } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { Legend } from "../../../components/legend.ts";
import { figure, type Shade, tile } from "../../../components/tiles.ts";
import type { FilterMaps, Layer } from "../../../engine/engine.ts";
import { shapeAsMaps } from "../../../engine/maps.ts";
import { captionOf } from "../captions.ts";
import { kindOf } from "../kinds/kinds.ts";
import type { Choices, Content, Context } from "./parts.ts";
import * as parts from "./parts.ts";

const FIRST_CHANNELS = 8;
/** No map is drawn larger than this. */
const SIDE = 96;

/** As much of a convolution's maps as its panel shows. */
export function narrowingFor(layer: Layer, { more }: Choices): Record<string, string> {
  return kindOf(layer).hasKernels
    ? { max_channels: `${FIRST_CHANNELS * more}`, max_size: `${SIDE}` }
    : {};
}

/**
 * A channel of a layer that has no weights.
 * @param own its map, if it has one
 */
export function mapPanel(context: Context, own: Float32Array | null): Content[] {
  const { layer } = context;
  const words = parts.sentence(
    context.kind.edges === "none" || layer.kind === "transposed_conv"
      ? captionOf(layer)
      : _("%(name)s has no filters: nothing in it is a learned pattern.", { name: layer.name }),
  );
  if (!own) return [words];
  const shade = parts.shadeOf(context, layer.name, own);
  return [
    words,
    make("div", "row", tile(own, shapeAsMaps(layer)[2], shade, 170), legendOf(shade, "")),
  ];
}

/**
 * A row for each input channel: its map, its weights as numbers, and what they make.
 * @param titles of the last two columns
 */
export function channelRows(
  context: Context,
  { inputs, weight, partials, firstChannel }: FilterMaps,
  weights: Shade,
  made: Shade,
  titles: string[],
): Content[] {
  const values = parts.shadeOf(context, context.layer.sources[0], inputs.values);
  const all = context.kind.hasKernels ? (context.layer.weight_shape?.[1] ?? 0) : weight.shape[0];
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

export function legends(context: Context, maps: FilterMaps, weights: Shade, made: Node) {
  const shade = parts.shadeOf(context, context.layer.sources[0], maps.inputs.values);
  const inputs = legendOf(shade, _("inputs"));
  return make("div", "row", inputs, legendOf(weights, _("weights")), made);
}

export function legendOf({ scale, limit }: Shade, title: string) {
  return new Legend("").show(scale, limit, title).element;
}

export function planeOf({ shape, values }: Tensor, index: number) {
  const run = sizeOf(shape.slice(1));
  return values.subarray(index * run, (index + 1) * run);
}
