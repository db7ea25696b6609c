/** Choosing a channel in which something happens. */

import { argmax, largest, split } from "../../common/arrays.js";

/**
 * The map with the most on both sides of zero, so that a ReLU is seen to keep one and drop the
 * other. Of a list, or of maps that all have one sign, the one with the largest value.
 * @param {Float32Array} values
 * @param {number} count of channels
 */
export function liveliest(values, count) {
  const maps = split(values, count);
  const energy = (/** @type {number} */ sign) =>
    maps.map((map) => map.reduce((total, value) => total + Math.max(0, sign * value) ** 2, 0));
  const [above, below] = [energy(1), energy(-1)];
  // If its corner is high, a map answers to the empty ground, and a ReLU would drop the digit.
  const isOfInk = (/** @type {Float32Array} */ map) => map[0] < largest(map) / 5;
  const both = above.map((own, i) => (isOfInk(maps[i]) ? Math.min(own, 2 * below[i]) : 0));
  return argmax(both.some(Boolean) ? both : maps.map(largest));
}
