/** The way back: which units read a unit, and how fast each of them changes with it. */

import { sizeOf, sum, upTo } from "../../common/arrays.ts";
import { backwardAlone } from "../ops/alone.ts";
import type { Layer, Step } from "../ops/types.ts";
import { placesOf, reached } from "../reads.ts";

/** What one layer hands back to a unit that it read: each reader's gradient times its slope. */
export interface Terms {
  layer: string;
  /** Of the readers. −1 is a place under a kernel where there is none. */
  indices: number[][];
  /** Where each is stored. */
  places: (number | null)[];
  grads: number[];
  slopes: number[];
  products: number[];
  total: number;
}

/** Past this many steps, a sum is given without its terms. */
const MOST_WORK = 50_000_000;

/**
 * The units of `layer` that read a unit of one of its sources. Under a convolution they lie as a
 * window, whose first cell met the unit with the kernel's last weight.
 */
export function readersOf(
  { kind, shape, reads, taps }: Layer,
  source: number,
  unit: number[],
): number[][] {
  const readers = shape.map(upTo);
  for (const [i, reach] of reads[source].entries()) {
    const { axis } = reach;
    if (typeof axis !== "number") continue;
    const isReader = (at: number) =>
      reached(
        reach,
        shape.map(() => [at]),
        Infinity,
      ).includes(unit[i]);
    readers[axis] = readers[axis].filter(isReader);
  }
  if (kind !== "conv") return readers;
  const window = [taps.rows, taps.columns].map((all, axis) =>
    all[0].map((_tap, i) => all.findIndex((own) => own[i] === unit[1 + axis])).reverse(),
  );
  return [readers[0], ...window];
}

/**
 * For a convolution or a dense layer, the slopes are weights: those of the flipped kernel.
 * @param channel of the source
 */
export function weightsOn(
  { weight_shape: [, depth, ...size] }: Pick<Layer, "weight_shape">,
  weights: ArrayLike<number>,
  filters: number[],
  channel: number,
) {
  const area = sizeOf(size);
  return filters.flatMap((filter) =>
    upTo(area).map((i) => weights[(filter * depth + (channel % depth) + 1) * area - 1 - i]),
  );
}

/**
 * @param step whose `y` has its `grad`
 * @param unit of that source
 */
export function termsBack(step: Step, source: number, unit: number[]): Terms {
  const { layer, y, weight } = step;
  const indices = readersOf(layer, source, unit);
  const places = placesOf(indices, layer.shape);
  const [at] = placesOf(
    unit.map((index) => [index]),
    step.sources[source].shape,
  );
  /** What the layer's own backward rule gives the unit. */
  const through = (grad: ArrayLike<number>) => {
    const sources = step.sources.map((one) => ({
      ...one,
      grad: new Float64Array(one.values.length),
    }));
    backwardAlone({ ...step, sources, x: sources[0], y: { ...y, grad } as Step["y"] });
    return sources[source].grad[Number(at)];
  };
  const isWeighted = weight && ["conv", "linear"].includes(layer.kind);
  if (!isWeighted && places.length * y.values.length > MOST_WORK) {
    const none = { places: [], grads: [], slopes: [], products: [] };
    return { layer: layer.name, indices, ...none, total: through(y.grad ?? []) };
  }
  const slopes = isWeighted
    ? weightsOn(layer, weight.values, indices[0], unit[0])
    : places.map((place) => through(new Float32Array(y.values.length).with(Number(place), 1)));
  const grads = places.map((place) => (place === null ? 0 : (y.grad?.[place] ?? 0)));
  const products = grads.map((grad, i) => grad * slopes[i] + 0);
  return { layer: layer.name, indices, places, grads, slopes, products, total: sum(products) };
}

/**
 * What one weight of a kernel met at each place of the output. Padding counts as 0.
 * @param map the one that its kernel slides over, H×W
 * @param place the weight's row and column
 */
export function metBy(
  { taps }: Layer,
  { shape, values }: { shape: number[]; values: ArrayLike<number> },
  [row, column]: number[],
) {
  const indices = [taps.rows.map((own) => own[row]), taps.columns.map((own) => own[column])];
  const inputs = placesOf(indices, shape).map((at) => (at === null ? 0 : values[at]));
  return { indices, inputs };
}
