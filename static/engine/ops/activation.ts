/** Activations: one formula, applied to each value alone. Its slope scales the gradient. */

import { clamp } from "../../common/arrays.ts";
import { addGated, setClamped } from "../kernels/cells.ts";
import type { Operation } from "./types.ts";

type Formula = (x: number, given: Record<string, number>) => number;

const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));

const softplus = (x: number) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

/** Its sigmoid is nearly the area under the bell curve. */
const cubic = (x: number) => 1.5957691 * (x + 0.044715 * x ** 3);

/** By torch's name. */
export const FORMULAS: Record<string, [value: Formula, slope: Formula]> = {
  tanh: [Math.tanh, (x) => 1 - Math.tanh(x) ** 2],
  sigmoid: [sigmoid, (x) => sigmoid(x) * sigmoid(-x)],
  silu: [(x) => x * sigmoid(x), (x) => sigmoid(x) * (1 + x * sigmoid(-x))],
  gelu: [
    (x, { approximate }) => x * (approximate ? sigmoid(cubic(x)) : areaBelow(x)),
    (x, { approximate }) =>
      approximate
        ? sigmoid(cubic(x)) * (1 + x * sigmoid(-cubic(x)) * 1.5957691 * (1 + 0.134145 * x * x))
        : areaBelow(x) + x * bell(x),
  ],
  leaky_relu: [
    (x, given) => (x > 0 ? x : given.negative_slope * x),
    (x, given) => (x > 0 ? 1 : given.negative_slope),
  ],
  elu: [
    (x, { alpha }) => (x > 0 ? x : alpha * Math.expm1(x)),
    (x, { alpha }) => (x > 0 ? 1 : alpha * Math.exp(x)),
  ],
  hardswish: [
    (x) => (x * clamp(x + 3, 0, 6)) / 6,
    (x) => (Math.abs(x) < 3 ? x / 3 + 0.5 : Number(x > 0)),
  ],
  hardsigmoid: [(x) => clamp(x + 3, 0, 6) / 6, (x) => (Math.abs(x) < 3 ? 1 / 6 : 0)],
  hard_sigmoid: [
    (x, { alpha, beta }) => clamp(alpha * x + beta, 0, 1),
    (x, { alpha, beta }) => (Math.abs(alpha * x + beta - 0.5) <= 0.5 ? alpha : 0),
  ],
  clipped_relu: [
    (x, { negative_slope: slope, max_value: most, threshold }) =>
      x > threshold ? Math.min(x, most) : slope * (x - threshold),
    (x, given) => (x > given.threshold ? Number(x <= given.max_value) : given.negative_slope),
  ],
  selu: [
    (x) => (x > 0 ? 1.050701 * x : 1.758099 * Math.expm1(x)),
    (x) => (x > 0 ? 1.050701 : 1.758099 * Math.exp(x)),
  ],
  celu: [
    (x, { alpha }) => (x > 0 ? x : alpha * Math.expm1(x / alpha)),
    (x, { alpha }) => (x > 0 ? 1 : Math.exp(x / alpha)),
  ],
  softplus: [(x, { beta }) => softplus(beta * x) / beta, (x, { beta }) => sigmoid(beta * x)],
  softsign: [(x) => x / (1 + Math.abs(x)), (x) => (1 + Math.abs(x)) ** -2],
  mish: [
    (x) => x * Math.tanh(softplus(x)),
    (x) => Math.tanh(softplus(x)) + (x * sigmoid(x)) / Math.cosh(softplus(x)) ** 2,
  ],
  step: [(x, { threshold }) => Number(x > threshold), () => 0],
  pow: [(x, { exponent }) => x ** exponent, (x, { exponent }) => exponent * x ** (exponent - 1)],
  exp: [Math.exp, Math.exp],
  log: [Math.log, (x) => 1 / x],
  sqrt: [Math.sqrt, (x) => 0.5 / Math.sqrt(x)],
  abs: [Math.abs, Math.sign],
  erf: [(x) => 2 * areaBelow(Math.SQRT2 * x) - 1, (x) => Math.sqrt(8) * bell(Math.SQRT2 * x)],
};

/** These only keep a value between two ends, as ReLU does. */
export const CLAMPS: Record<string, (given: Record<string, number>) => [number, number]> = {
  relu6: () => [0, 6],
  hardtanh: (given) => [given.min_val, given.max_val],
};

export const activation: Operation = {
  forward({ layer: { function: name, arguments: given }, x, y }) {
    if (CLAMPS[name]) return setClamped(y.values, x.values, ...CLAMPS[name](given));
    const [value] = FORMULAS[name];
    for (let i = 0; i < y.values.length; i++) y.values[i] = value(x.values[i], given);
  },

  backward({ layer: { function: name, arguments: given }, x, y }) {
    if (CLAMPS[name]) return addGated(x.grad, y.grad, x.values, ...CLAMPS[name](given));
    const [, slope] = FORMULAS[name];
    for (let i = 0; i < y.grad.length; i++) x.grad[i] += y.grad[i] * slope(x.values[i], given);
  },

  terms: ({ layer }) => ({ formula: layer.formula }),
};

const bell = (x: number) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);

/** The area under the bell curve up to x, to within 1e-7 (Abramowitz and Stegun, 26.2.17). */
function areaBelow(x: number) {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series =
    0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429)));
  const tail = bell(x) * t * series;
  return x > 0 ? 1 - tail : tail;
}
