/** The product of two layers. The gradient of each factor is scaled by the other. */

import type { Operation } from "./types.ts";

export const multiply: Operation = {
  forward({ sources: [a, b], y }) {
    for (let at = 0; at < y.values.length; at++) {
      const i = placeIn(a.shape, y.shape, at);
      const j = placeIn(b.shape, y.shape, at);
      y.values[at] = a.values[i] * b.values[j];
    }
  },

  backward({ sources: [a, b], y }) {
    for (let at = 0; at < y.values.length; at++) {
      const i = placeIn(a.shape, y.shape, at);
      const j = placeIn(b.shape, y.shape, at);
      a.grad[i] += y.grad[at] * b.values[j];
      b.grad[j] += y.grad[at] * a.values[i];
    }
  },
};

/**
 * The value of a factor that the product reads at `at`. An axis of size 1 is used for every index.
 * @param factor its shape
 * @param product its shape
 */
export function placeIn(factor: number[], product: number[], at: number) {
  let place = 0;
  let step = 1;
  for (let axis = product.length - 1; axis >= 0; axis--) {
    place += (at % factor[axis]) * step;
    step *= factor[axis];
    at = Math.floor(at / product[axis]);
  }
  return place;
}
