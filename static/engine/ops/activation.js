/** Activations: one formula, applied to each value alone. Its slope scales the gradient. */

import { clamp } from "../../common/arrays.js";

/** @typedef {(x: number, given: Record<string, number>) => number} Formula */

/** @param {number} x */
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** @type {Record<string, [value: Formula, slope: Formula]>} by torch's name */
export const FORMULAS = {
  tanh: [Math.tanh, (x) => 1 - Math.tanh(x) ** 2],
  sigmoid: [sigmoid, (x) => sigmoid(x) * sigmoid(-x)],
  silu: [(x) => x * sigmoid(x), (x) => sigmoid(x) * (1 + x * sigmoid(-x))],
  gelu: [(x) => x * areaBelow(x), (x) => areaBelow(x) + x * bell(x)],
  leaky_relu: [
    (x, given) => (x > 0 ? x : given.negative_slope * x),
    (x, given) => (x > 0 ? 1 : given.negative_slope),
  ],
  elu: [
    (x, { alpha }) => (x > 0 ? x : alpha * Math.expm1(x)),
    (x, { alpha }) => (x > 0 ? 1 : alpha * Math.exp(x)),
  ],
  relu6: [(x) => clamp(x, 0, 6), (x) => (x > 0 && x < 6 ? 1 : 0)],
  hardtanh: [
    (x, given) => clamp(x, given.min_val, given.max_val),
    (x, given) => (x > given.min_val && x < given.max_val ? 1 : 0),
  ],
  hardswish: [
    (x) => (x * clamp(x + 3, 0, 6)) / 6,
    (x) => (Math.abs(x) < 3 ? x / 3 + 0.5 : Number(x > 0)),
  ],
  hardsigmoid: [(x) => clamp(x + 3, 0, 6) / 6, (x) => (Math.abs(x) < 3 ? 1 / 6 : 0)],
};

/** @type {import("./ops.js").Operation} */
export const activation = {
  forward({ layer, x, y }) {
    const [value] = FORMULAS[layer.function];
    for (let i = 0; i < y.values.length; i++) y.values[i] = value(x.values[i], layer.arguments);
  },

  backward({ layer, x, y }) {
    const [, slope] = FORMULAS[layer.function];
    for (let i = 0; i < y.grad.length; i++)
      x.grad[i] += y.grad[i] * slope(x.values[i], layer.arguments);
  },

  terms: ({ layer }) => ({ formula: layer.formula }),
};

/** @param {number} x */
const bell = (x) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);

/**
 * The area under the bell curve up to x, to within 1e-7 (Abramowitz and Stegun, 26.2.17).
 * @param {number} x
 */
function areaBelow(x) {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series =
    0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429)));
  const tail = bell(x) * t * series;
  return x > 0 ? 1 - tail : tail;
}
