/** Softmax turns scores into probabilities: each one's exponential, as a share of them all. */

import { largest, sum } from "../../common/arrays.ts";
import type { Operation } from "./types.ts";

export const softmax: Operation = {
  forward({ x, y }) {
    y.values.set(shares(x.values));
  },

  // Raising one score raises its own share, and takes from every share.
  backward({ x, y }) {
    const average = sum(Array.from(y.values, (share, i) => share * y.grad[i]));
    for (let i = 0; i < y.grad.length; i++) x.grad[i] += y.values[i] * (y.grad[i] - average);
  },

  terms: ({ x }) => ({ exponentials: exponentials(x.values) }),
};

export function shares(scores: ArrayLike<number>) {
  const parts = exponentials(scores);
  const total = sum(parts);
  return parts.map((part) => part / total);
}

/** Taking the largest score from all of them changes no share, and nothing can then overflow. */
export function exponentials(scores: ArrayLike<number>) {
  const most = largest(scores);
  return Array.from(scores).map((score) => Math.exp(score - most));
}
