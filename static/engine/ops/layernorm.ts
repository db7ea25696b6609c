/** Layer norm and group norm. Each set of values gets a mean of 0 and a spread of 1, and then a scale and a shift. */

import { sizeOf, sum } from "../../common/arrays.ts";
import type { Numbers } from "../kernels/heap.ts";
import { placesOf } from "../reads.ts";
import { origins } from "./reshape.ts";
import type { Layer, Operation } from "./types.ts";

export const layernorm: Operation = {
  forward({ layer, x, y, weight, bias }) {
    for (const cells of setsOf(layer)) {
      const { standard } = standardised(layer, x.values, cells);
      cells.forEach((at, i) => {
        const own = learnedAt(layer, at, i);
        y.values[at] = standard[i] * (weight?.values[own] ?? 1) + (bias?.values[own] ?? 0);
      });
    }
  },

  /** A value also moves its set's mean and deviation, which takes two terms off its gradient. */
  backward({ layer, x, y, weight, bias }) {
    for (const cells of setsOf(layer)) {
      if (!cells.some((at) => y.grad[at])) continue;
      const { standard, deviation } = standardised(layer, x.values, cells);
      const grads = cells.map(
        (at, i) => y.grad[at] * (weight?.values[learnedAt(layer, at, i)] ?? 1),
      );
      const byMean = sum(grads) / cells.length;
      const bySpread = sum(grads.map((grad, i) => grad * standard[i])) / cells.length;
      cells.forEach((at, i) => {
        x.grad[at] += (grads[i] - byMean - standard[i] * bySpread) / deviation;
        if (weight?.grad) weight.grad[learnedAt(layer, at, i)] += y.grad[at] * standard[i];
        if (bias?.grad) bias.grad[learnedAt(layer, at, i)] += y.grad[at];
      });
    }
  },

  terms({ layer, x, weight, bias }, unit) {
    const indices = unit.map((index) => [index]);
    const at = Number(placesOf(indices, layer.shape)[0]);
    const cells = setsOf(layer).find((set) => set.includes(at)) ?? [];
    const { mean, deviation } = standardised(layer, x.values, cells);
    const own = cells.indexOf(at);
    const learned = learnedAt(layer, at, own);
    const scale = weight?.values[learned] ?? 1;
    return { own, mean, deviation, scale, shift: bias?.values[learned] ?? 0 };
  },
};

function standardised(
  { epsilon }: Layer,
  values: Numbers,
  cells: number[],
): { mean: number; deviation: number; standard: number[] } {
  const mean = sum(cells.map((at) => values[at])) / cells.length;
  const centred = cells.map((at) => values[at] - mean);
  const deviation = Math.sqrt(sum(centred.map((value) => value ** 2)) / cells.length + epsilon);
  return { mean, deviation, standard: centred.map((value) => value / deviation) };
}

/** Group norm learns by channel, and layer norm by place in the set. */
const learnedAt = ({ kind, shape }: Layer, at: number, place: number): number =>
  kind === "groupnorm" ? Math.floor((at * shape[0]) / sizeOf(shape)) : place;

const knownSets: WeakMap<Layer, number[][]> = new WeakMap();

/** The places of the values that are normalised together. */
function setsOf(layer: Layer) {
  const known = knownSets.get(layer);
  if (known) return known;
  const { shape, reads } = layer;
  const strides = shape.map((_size, axis) => sizeOf(shape.slice(axis + 1)));
  const own = reads[0].map(({ axis, every }, i) =>
    typeof axis === "number" ? (every ?? 1) : shape[i],
  );
  const starts = origins({
    shape: shape.map((size, axis) => size / own[axis]),
    offset: 0,
    strides: strides.map((stride, axis) => stride * own[axis]),
  });
  const sets = starts.map((offset) => origins({ shape: own, offset, strides }));
  knownSets.set(layer, sets);
  return sets;
}
