/** Shapes, ranges and sums. */

/** @param {number[]} shape */
export const sizeOf = (shape) => shape.reduce((product, size) => product * size, 1);

/** @param {number} length */
export const upTo = (length) => Array.from({ length }, (_value, i) => i);

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
