/** Flattening changes only the shape, or as in Keras also the order. Values and gradients pass as they are. */

import { addScaled } from "../kernels/cells.ts";
import { perExample } from "./examples.ts";
import type { Operation } from "./types.ts";

export const flatten: Operation = {
  forward(step, scratch) {
    if (step.layer.channels_last) reordering.forward(step, scratch);
    else step.y.values.set(step.x.values);
  },

  backward(step, scratch) {
    if (step.layer.channels_last) reordering.backward(step, scratch);
    else addScaled(step.x.grad, 1, step.y.grad);
  },
};

const reordering = perExample({
  forward({ layer, x, y }) {
    for (let at = 0; at < y.values.length; at++)
      y.values[at] = x.values[originOf(layer, x.shape, at)];
  },

  backward({ layer, x, y }) {
    for (let at = 0; at < y.grad.length; at++) x.grad[originOf(layer, x.shape, at)] += y.grad[at];
  },
});

/**
 * Where the source stores a unit's value.
 * @param shape that of the source
 */
export const originOf = (layer: { channels_last?: boolean }, shape: number[], at: number) =>
  layer.channels_last ? (at % shape[0]) * shape[1] * shape[2] + Math.floor(at / shape[0]) : at;
