/** The logarithm of softmax: each score, less the logarithm of the sum of the exponentials. */

import { largest, sum } from "../../common/arrays.ts";
import { exponentials, softmax } from "./softmax.ts";
import type { Operation } from "./types.ts";

export const logsoftmax: Operation = {
  forward({ x, y }) {
    const logOfTotal = largest(x.values) + Math.log(sum(exponentials(x.values)));
    for (let i = 0; i < y.values.length; i++) y.values[i] = x.values[i] - logOfTotal;
  },

  backward({ x, y }) {
    const total = sum([...y.grad]);
    for (let i = 0; i < y.grad.length; i++) x.grad[i] += y.grad[i] - Math.exp(y.values[i]) * total;
  },

  terms: softmax.terms,
};
