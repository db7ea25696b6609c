/** Many numbers for each example, as two: the directions in which the examples differ most. */

import { randomFor, within } from "./random.ts";

const ROUNDS = 12;

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

function addTo(target: Float32Array, other: Float32Array, times: number) {
  for (let i = 0; i < target.length; i++) target[i] += times * other[i];
}

/**
 * The first two principal components, by power iteration.
 * @param start an earlier result's axes, so that the picture does not flip
 */
export function projected(
  vectors: Float32Array[],
  start: Float32Array[] = [],
): { axes: Float32Array[]; points: number[][] } {
  const mean = new Float32Array(vectors[0].length);
  for (const vector of vectors) addTo(mean, vector, 1 / vectors.length);
  const centred = vectors.map((vector) => vector.map((value, i) => value - mean[i]));
  const axes: Float32Array[] = [];
  for (const rank of [0, 1]) {
    const random = randomFor(rank);
    let axis = start[rank]?.some(Boolean) ? start[rank] : mean.map(() => within(random, 1));
    for (let round = 0; round < ROUNDS; round++) {
      const next = new Float32Array(mean.length);
      for (const vector of centred) addTo(next, vector, dot(vector, axis));
      for (const earlier of axes) addTo(next, earlier, -dot(next, earlier));
      const length = Math.sqrt(dot(next, next));
      axis = next.map((value) => value / length || 0);
    }
    axes.push(axis);
  }
  return { axes, points: centred.map((vector) => axes.map((axis) => dot(vector, axis))) };
}
