/** ReLU keeps what is positive. Backwards it is a gate, open where the value got through. */

import { addGated, setClamped } from "../kernels/cells.ts";
import type { Operation } from "./types.ts";

export const relu: Operation = {
  forward: ({ x, y }) => setClamped(y.values, x.values, 0, Infinity),
  backward: ({ x, y }) => addGated(x.grad, y.grad, y.values, 0, Infinity),
};
