/** The same pixels in a fixed random `order`, so that neighbours are neighbours no more. */

import type { Operation } from "./types.ts";

export const shuffle: Operation = {
  forward({ layer: { order }, x, y }) {
    for (let i = 0; i < order.length; i++) y.values[i] = x.values[order[i]];
  },

  backward({ layer: { order }, x, y }) {
    for (let i = 0; i < order.length; i++) x.grad[order[i]] += y.grad[i];
  },
};
