/** Shapes, ranges and sums. */

/** @typedef {{shape: number[], values: Float32Array}} Tensor */

/** @param {number[]} shape */
export const sizeOf = (shape) => shape.reduce((product, size) => product * size, 1);

/** @param {number} length */
export const upTo = (length) => Array.from({ length }, (_value, i) => i);

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Flat values in `shape`.
 * @param {(number | null)[]} values
 * @param {number[]} shape
 * @returns {any[]}
 */
export function folded(values, [length, ...rest]) {
  const run = values.length / length;
  if (!rest.length) return values;
  return upTo(length).map((i) => folded(values.slice(i * run, (i + 1) * run), rest));
}

/**
 * The place of the first of the largest values.
 * @param {ArrayLike<number>} values
 */
export function argmax(values) {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** @param {ArrayLike<number>} values */
export const largest = (values) => values[argmax(values)];

/**
 * The places of the values, from the largest down.
 * @param {ArrayLike<number>} values
 */
export const ranking = (values) => upTo(values.length).sort((a, b) => values[b] - values[a]);

/**
 * The places of the `count` largest values, in their own order.
 * @type {(values: ArrayLike<number>, count: number) => number[]}
 */
export const topPlaces = (values, count) =>
  ranking(values)
    .slice(0, count)
    .sort((a, b) => a - b);

/**
 * Flat values as `count` views of equal length, such as a layer's maps.
 * @type {(values: Float32Array, count: number) => Float32Array[]}
 */
export function split(values, count) {
  const run = values.length / count;
  return upTo(count).map((i) => values.subarray(i * run, (i + 1) * run));
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
