/** The size and cost of each layer in a stack, from the layers' settings alone. */

import { sizeOf, sum } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _, dimensions } from "../../common/text.ts";
import type { Architecture, Geometry, LayerCost } from "../api.d.ts";
import { pairOf, poolingWindow, slidingWindow } from "../playground/window.ts";

/** What a unit sees of the input, and how far apart units lie. */
export type Field = { span: number[]; stride: number[] };

const WIDEST_FIELD = 1e12;

/**
 * The first layer that is not valid is refused, with its index as the refusal's `layer`.
 * @param input channels, rows and columns
 * @param layers as the API's `architecture` takes them
 */
export function architectureOf(input: number[], layers: any[]): Architecture {
  let [shape, field] = [input, { span: [1, 1], stride: [1, 1] }];
  const costs = layers.map((layer, index) => {
    try {
      const [cost, ...windows] = costOf(layer, shape);
      field = windows.reduce(widened, field);
      shape = cost.shape;
      return {
        ...cost,
        receptive_field: shape.length > 1 ? field.span : null,
      } as LayerCost;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const label = _("Layer %(index)s (%(kind)s)", { index, kind: layer.kind });
      const reason = error.message[0].toLowerCase() + error.message.slice(1);
      throw Object.assign(new Refusal(_("%(label)s: %(reason)s", { label, reason })), {
        layer: index,
      });
    }
  });
  return {
    layers: costs,
    parameters: sum(costs.map((cost) => cost.parameters ?? 0)),
    multiply_adds: sum(costs.map((cost) => cost.multiply_adds ?? 0)),
  };
}

function costOf(layer: any, shape: number[]): [cost: LayerCost, ...windows: Geometry[]] {
  const free = { weight_count: 0, parameters: 0, multiply_adds: 0, dense_weight_count: null };
  if (layer.kind === "relu") return [{ ...free, shape }];
  if (layer.kind === "flatten") return [{ ...free, shape: [sizeOf(shape)] }];
  if (layer.kind === "linear") {
    if (shape.length > 1)
      throw new Refusal(
        _("Its input is %(shape)s; put a flatten before it.", { shape: dimensions(shape) }),
      );
    return [{ ...free, ...learned(shape[0] * layer.units, [layer.units]) }];
  }
  const [channels, ...extent] = shape;
  if (!extent.length)
    throw new Refusal(_("It needs maps, but its input is flat; move it before the flatten."));
  if (layer.kind === "pool") {
    const geometry = poolingWindow(extent, layer);
    return [{ ...free, shape: [channels, ...geometry.outputs] }, geometry];
  }
  if (layer.kind === "residual") {
    const [one, geometry] = costOf(withinBlock(layer, channels), shape);
    return [{ ...free, ...learned(2 * one.weight_count, shape, 2) }, geometry, geometry];
  }
  const geometry = slidingWindow(extent, pairOf(layer.kernel), layer);
  const cost = learned(layer.filters * channels * sizeOf(geometry.size), [
    layer.filters,
    ...geometry.outputs,
  ]);
  return [{ ...cost, dense_weight_count: sizeOf(shape) * sizeOf(cost.shape) }, geometry];
}

/** Each of a residual block's two convolutions, which keep the shape of its input. */
export const withinBlock = ({ kernel = 3 }: { kernel?: any }, channels: number): any => ({
  kind: "conv",
  filters: channels,
  kernel,
  padding: "same",
});

/** Each filter has a bias, and uses its weights once at each place of its map. */
const learned = (weights: number, shape: number[], layers = 1): LayerCost => ({
  shape,
  weight_count: weights,
  parameters: weights + layers * shape[0],
  multiply_adds: weights * sizeOf(shape.slice(1)),
});

function widened(field: Field, window: Geometry): Field {
  const span = field.span.map((seen, i) => seen + (window.span[i] - 1) * field.stride[i]);
  if (Math.max(...span) > WIDEST_FIELD)
    throw new Refusal(
      _("Its receptive field is wider than %(most)s pixels.", { most: WIDEST_FIELD }),
    );
  return { span, stride: field.stride.map((step, i) => step * window.stride[i]) };
}
