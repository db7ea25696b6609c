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

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
