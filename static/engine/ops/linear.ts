/** A dense layer: each unit is a weighted sum of every number in its source, plus a bias. */

import type { Numbers, Operation, Step, Variable } from "./types.ts";

export const linear: Operation = {
  forward({ x, y, weight, bias }) {
    weightedSums((weight as Variable).values, bias?.values, x.values, y.values);
  },

  // In each product, an input's gradient is scaled by its weight, and the weight's by its input.
  backward({ x, y, weight, bias }) {
    const { values: weights, grad: weightGrads } = weight as Variable;
    const { values, grad: grads } = x;
    for (let unit = 0; unit < y.grad.length; unit++) {
      const grad = y.grad[unit];
      const first = unit * values.length;
      if (grad === 0) continue; // After a ReLU, many are.
      if (!x.isFixed) for (let i = 0; i < values.length; i++) grads[i] += grad * weights[first + i];
      if (weightGrads)
        for (let i = 0; i < values.length; i++) weightGrads[first + i] += grad * values[i];
      if (bias?.grad) bias.grad[unit] += grad;
    }
  },

  terms: (step, [unit], inputs) => productsOf(step, unit, inputs),
};

/**
 * For each row of `inputs`: sums[unit, row] = bias[unit] + Σ weight[unit, i] × inputs[row, i].
 * A dense layer has one row, and a convolution has one for each patch.
 * Fetching a number takes longer than multiplying it. So two units and two rows go together, and
 * each number that is fetched is used twice.
 * @param size of a row
 */
export function weightedSums(
  weight: Numbers,
  bias: Numbers | undefined,
  inputs: Numbers,
  sums: Numbers,
  size: number = inputs.length,
) {
  const units = Math.floor(weight.length / size);
  const rows = Math.floor(inputs.length / size);
  for (let a = 0; a < units; a += 2) {
    const b = Math.min(a + 1, units - 1);
    for (let p = 0; p < rows; p += 2) {
      const q = Math.min(p + 1, rows - 1);
      const nextUnit = (b - a) * size;
      const nextRow = (q - p) * size;
      let ap = 0;
      let aq = 0;
      let bp = 0;
      let bq = 0;
      for (let i = p * size, w = a * size, end = i + size; i < end; i++, w++) {
        const weightA = weight[w];
        const weightB = weight[w + nextUnit];
        const inputP = inputs[i];
        const inputQ = inputs[i + nextRow];
        ap += weightA * inputP;
        aq += weightA * inputQ;
        bp += weightB * inputP;
        bq += weightB * inputQ;
      }
      sums[a * rows + p] = ap + (bias ? bias[a] : 0);
      sums[a * rows + q] = aq + (bias ? bias[a] : 0);
      sums[b * rows + p] = bp + (bias ? bias[b] : 0);
      sums[b * rows + q] = bq + (bias ? bias[b] : 0);
    }
  }
}

/** The terms of one weighted sum. Padding counts as 0. */
export function productsOf({ weight, bias }: Step, filter: number, read: (number | null)[]) {
  const inputs = read.map((value) => value ?? 0);
  const own = inputs.map((_value, i) => weight?.values[filter * inputs.length + i] ?? 0);
  const products = inputs.map((value, i) => value * own[i] + 0); // Adding 0 turns −0 into 0.
  return { inputs, weight: own, bias: bias?.values[filter] ?? 0, products };
}
