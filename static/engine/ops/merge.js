/** Several layers made into one, cell by cell. Each rule has a value, and a slope for each source. */

import { sum } from "../../common/arrays.js";
import { placeIn } from "./multiply.js";

/** @import {Step} from "./ops.js" */

/** @param {number[]} xs */
const product = (xs) => xs.reduce((a, b) => a * b, 1);

/** @type {(xs: number[], i: number, y: number) => number} Equal winners share the gradient. */
const winning = (xs, i, y) => Number(xs[i] === y) / xs.filter((x) => x === y).length;

/** @type {Record<string, [value: (xs: number[]) => number, slope: typeof winning]>} */
const RULES = {
  sum: [sum, () => 1],
  average: [(xs) => sum(xs) / xs.length, (xs) => 1 / xs.length],
  product: [product, (xs, i) => product(xs.toSpliced(i, 1))],
  difference: [([a, b]) => a - b, (_xs, i) => (i ? -1 : 1)],
  quotient: [([a, b]) => a / b, ([a, b], i) => (i ? -a / b ** 2 : 1 / b)],
  maximum: [(xs) => Math.max(...xs), winning],
  minimum: [(xs) => Math.min(...xs), winning],
};

/** @type {import("./ops.js").Operation} */
export const merge = {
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

/** @type {(step: Step, at: number) => number[]} */
const inputsAt = ({ sources, y }, at) =>
  sources.map((x) => x.values[placeIn(x.shape, y.shape, at)]);
