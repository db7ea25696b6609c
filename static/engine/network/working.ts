/** The arithmetic behind one unit, and behind one filter's whole map. */

import { sizeOf, sum, type Tensor } from "../../common/arrays.ts";
import { forwardAlone } from "../ops/alone.ts";
import { originOf } from "../ops/flatten.ts";
import { OPERATIONS } from "../ops/ops.ts";
import type { Step, Variable } from "../ops/types.ts";
import { thumbnail } from "../pictures/raster.ts";
import { fieldOf, isMaps, placesOf, regionIn, stepBack } from "../reads.ts";
import type { FilterMaps, Layer, Region, Working } from "../types.ts";
import { copyOf } from "./pass.ts";

/** What a unit read, and the steps from that to its value. */
export function workingOf(layers: Layer[], step: Step, unit: number[]): Working {
  const { layer, sources, y } = step;
  const own = unit.map((index) => [index]);
  const reads = stepBack(layers, layer, own);
  const inputs = reads.flatMap(({ layer: name, indices }) => {
    const { shape, values } = sources[layer.sources.indexOf(name)];
    return placesOf(indices, shape).map((at) => (at === null ? null : values[at]));
  });
  const terms = OPERATIONS[layer.kind]?.terms?.(step, unit, inputs);
  const value = y.values[Number(placesOf(own, layer.shape)[0])];
  const region = regionOf(layers, layer.name, unit);
  return { kind: layer.kind, value, inputs, ...terms, reads, region } as Working;
}

/** The part of the input that a unit sees, or null if it sees only padding. */
export function regionOf(layers: Layer[], name: string, unit: number[]): Region | null {
  return regionIn(fieldOf(layers, name, unit).get(layers[0].name));
}

/**
 * A run of a tensor's first axis.
 * @param count at most
 */
export function channelsOf<T extends Variable>(
  { shape: [all, ...rest], values }: T,
  first: number,
  count: number,
): Pick<T, "shape" | "values"> {
  const kept = Math.min(count, all - first);
  const run = sizeOf(rest);
  return { shape: [kept, ...rest], values: values.subarray(first * run, (first + kept) * run) };
}

/** One filter, one map or one unit. */
export const channelOf = <T extends Variable>(tensor: T, index: number) => ({
  ...channelsOf(tensor, index, 1),
  shape: tensor.shape.slice(1),
});

/**
 * What each kernel of a filter makes of its own channel: a convolution with a group for each.
 * @param inputs the channels that the filter reads
 */
export function partialsOf({ layer, y }: Step, inputs: Variable, kernels: Variable) {
  const [groups, ...size] = kernels.shape;
  const shape = [groups, ...y.shape.slice(1)];
  const partials = { shape, values: new Float64Array(sizeOf(shape)) };
  const apart = { ...layer, shape, groups, weight_shape: [groups, 1, ...size] };
  forwardAlone({ layer: apart, sources: [inputs], x: inputs, y: partials, weight: kernels });
  return partials;
}

/**
 * How one filter makes its map. A dense unit's arrays have the shape that its input once had.
 * @param narrowing the sum is still of every channel
 */
export function filterMapsOf(
  layers: Layer[],
  step: Step,
  index: number,
  { max_channels: most = Infinity, max_size: side }: { max_channels?: number; max_size?: number },
): FilterMaps {
  const { layer, x, y, weight: filters, bias } = step;
  const filter = channelOf(filters as Tensor, index);
  const [[firstChannel]] = stepBack(layers, layer, [[index], [0], [0]])[0].indices;
  const isDense = y.shape.length === 1;
  const weight = isDense ? unflattened(layers, layer, filter.values) : filter;
  const inputs = isDense
    ? unflattened(layers, layer, x.values)
    : channelsOf(x, firstChannel, weight.shape[0]);
  const partials = isDense
    ? { ...weight, values: weight.values.map((each, i) => each * inputs.values[i] + 0) }
    : partialsOf(step, inputs, weight);
  const result = channelOf(y as Tensor, index);
  const run = result.values.length;
  const total = result.values.map((_value, at) =>
    sum(
      Array.from(
        { length: partials.values.length / run },
        (_each, i) => partials.values[i * run + at],
      ),
    ),
  );
  const reduced = ({ shape, values }: Variable) =>
    thumbnail({ shape, values: Float32Array.from(values) }, side);
  return {
    firstChannel,
    inputs: reduced(channelsOf(inputs, 0, most)),
    weight: copyOf(channelsOf(weight, 0, most)),
    partials: reduced(channelsOf(partials, 0, most)),
    sum: reduced({ shape: result.shape, values: total }),
    bias: { shape: [], values: Float32Array.of(bias?.values[index] ?? 0) },
    result: reduced(result),
  };
}

/** A number for each unit that a layer reads, as maps if those were flattened. */
function unflattened(layers: Layer[], layer: Layer, values: Variable["values"]): Tensor {
  const source = layers.find((one) => one.name === layer.sources[0]) as Layer;
  if (source.kind === "flatten") return unflattened(layers, source, values);
  const stored = new Float32Array(values.length);
  values.forEach((value, at) => {
    stored[originOf(layer, source.shape, at)] = value;
  });
  return { shape: isMaps(source) ? source.shape : [values.length], values: stored };
}
