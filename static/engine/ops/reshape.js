/** Values in another shape or order, or a part of them. Each gradient goes back where its value came from. */

import { upTo } from "../../common/arrays.js";

/** @type {import("./ops.js").Operation} */
export const reshape = {
  forward({ layer, x, y }) {
    y.values.set(origins(layer).map((from) => x.values[from]));
  },

  backward({ layer, x, y }) {
    origins(layer).forEach((from, at) => {
      x.grad[from] += y.grad[at];
    });
  },
};

/**
 * For each value, where the source stores it.
 * @param {{shape: number[], offset: number, strides: number[]}} layer
 */
export function origins({ shape, offset, strides }) {
  let places = [offset];
  shape.forEach((size, axis) => {
    const steps = upTo(size).map((index) => index * strides[axis]);
    places = places.flatMap((at) => steps.map((step) => at + step));
  });
  return places;
}
