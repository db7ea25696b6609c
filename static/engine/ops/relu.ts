/** ReLU keeps what is positive. Backwards it is a gate, open where the value got through. */

import type { Operation } from "./types.ts";

export const relu: Operation = {
  forward({ x, y }) {
    for (let i = 0; i < y.values.length; i++) y.values[i] = Math.max(0, x.values[i]);
  },

  backward({ x, y }) {
    for (let i = 0; i < y.values.length; i++) if (y.values[i] > 0) x.grad[i] += y.grad[i];
  },
};
