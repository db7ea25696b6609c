/** Several layers made into one, cell by cell. Each rule has a value, and a slope for each source. */

import { sum } from "../../common/arrays.ts";
import { placeIn } from "./multiply.ts";
import type { Operation, Step } from "./types.ts";

const product = (xs: number[]) => xs.reduce((a, b) => a * b, 1);

/** Equal winners share the gradient. */
const winning = (xs: number[], i: number, y: number): number =>
  Number(xs[i] === y) / xs.filter((x) => x === y).length;

const RULES: Record<string, [value: (xs: number[]) => number, slope: typeof winning]> = {
  sum: [sum, () => 1],
  average: [(xs) => sum(xs) / xs.length, (xs) => 1 / xs.length],
  product: [product, (xs, i) => product(xs.toSpliced(i, 1))],
  difference: [([a, b]) => a - b, (_xs, i) => (i ? -1 : 1)],
  quotient: [([a, b]) => a / b, ([a, b], i) => (i ? -a / b ** 2 : 1 / b)],
  maximum: [(xs) => Math.max(...xs), winning],
  minimum: [(xs) => Math.min(...xs), winning],
};

export const merge: Operation = {
  forward(step) {
    const { layer, y } = step;
    const [value] = RULES[layer.rule];
    for (let at = 0; at < y.values.length; at++) y.values[at] = value(inputsAt(step, at));
  },

  backward(step) {
    const { layer, sources, y } = step;
    const [, slope] = RULES[layer.rule];
    for (let at = 0; at < y.values.length; at++) {
      const inputs = inputsAt(step, at);
      sources.forEach((x, i) => {
        x.grad[placeIn(x.shape, y.shape, at)] += y.grad[at] * slope(inputs, i, y.values[at]);
      });
    }
  },
};

const inputsAt = ({ sources, y }: Step, at: number): number[] =>
  sources.map((x) => x.values[placeIn(x.shape, y.shape, at)]);
