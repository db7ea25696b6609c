/** Choosing a channel in which something happens. */

import { argmax, largest, split } from "../../../common/arrays.ts";

/**
 * The map with the most on both sides of zero, so that a ReLU is seen to keep one and drop the
 * other. Of a list, or of maps that all have one sign, the one with the largest value.
 * @param count of channels
 */
export function mostActiveChannel(values: Float32Array, count: number) {
  const maps = split(values, count);
  const energy = (sign: number) =>
    maps.map((map) => map.reduce((total, value) => total + Math.max(0, sign * value) ** 2, 0));
  const above = energy(1);
  const below = energy(-1);
  // If its corner is high, a map answers to the empty ground, and a ReLU would drop the digit.
  const isOfInk = (map: Float32Array) => map[0] < largest(map) / 5;
  const both = above.map((own, i) => (isOfInk(maps[i]) ? Math.min(own, 2 * below[i]) : 0));
  return argmax(both.some(Boolean) ? both : maps.map(largest));
}
