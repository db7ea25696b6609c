/** Dropout, in training: each value is scaled by its cell of a `mask`, which is 0 for some. */

import type { Operation } from "./types.ts";

export const dropout: Operation = {
  forward({ layer: { mask }, x, y }) {
    for (let i = 0; i < mask.length; i++) y.values[i] = x.values[i] * mask[i];
  },

  backward({ layer: { mask }, x, y }) {
    for (let i = 0; i < mask.length; i++) x.grad[i] += y.grad[i] * mask[i];
  },
};
