/** A fixed scale and shift, for all the channels or for each. */

import type { Operation } from "./types.ts";

export const rescale: Operation = {
  forward({ layer: { scales, shifts }, x, y }) {
    const run = y.values.length / scales.length;
    for (let i = 0; i < y.values.length; i++) {
      const channel = Math.floor(i / run);
      y.values[i] = x.values[i] * scales[channel] + shifts[channel];
    }
  },

  backward({ layer: { scales }, x, y }) {
    const run = y.values.length / scales.length;
    for (let i = 0; i < y.grad.length; i++) x.grad[i] += y.grad[i] * scales[Math.floor(i / run)];
  },

  terms: ({ layer: { scales, shifts } }, [channel]) => ({
    scale: scales[channel % scales.length],
    shift: shifts[channel % shifts.length],
  }),
};
