/** A leaky ReLU whose slopes are learned. A slope's gradient comes from the values below zero. */

import { placesOf } from "../reads.ts";
import { placeIn } from "./multiply.ts";
import type { Operation, Step, Variable } from "./types.ts";

export const prelu: Operation = {
  forward(step) {
    const { x, y } = step;
    const { shape, values } = slopesOf(step);
    x.values.forEach((value, at) => {
      y.values[at] = value > 0 ? value : value * values[placeIn(shape, y.shape, at)];
    });
  },

  backward(step) {
    const { x, y } = step;
    const { shape, values, grad } = slopesOf(step);
    x.values.forEach((value, at) => {
      const own = placeIn(shape, y.shape, at);
      x.grad[at] += y.grad[at] * (value > 0 ? 1 : values[own]);
      if (grad) grad[own] += y.grad[at] * Math.min(0, value);
    });
  },

  terms(step, unit) {
    const { shape, values } = slopesOf(step);
    const own = unit.map((index, axis) => [index % shape[axis]]);
    return { slope: values[Number(placesOf(own, shape)[0])] };
  },
};

/** With as many axes as the layer has. */
const slopesOf = ({ layer, weight }: Step): Variable => ({
  ...(weight as Variable),
  shape: layer.shape.map((_size, axis) => layer.weight_shape[axis] ?? 1),
});
