/** A dense layer: each unit is a weighted sum of every number in its source, plus a bias. */

import { sizeOf } from "../../common/arrays.ts";
import type { Numbers } from "../kernels/heap.ts";
import { addProduct, matrix, setProduct, transposed } from "../kernels/matrices.ts";
import type { Operation, Step, Variable } from "./types.ts";

/** Inputs and outputs have a row for each example, and the weights have one for each unit. */
export const linear: Operation = {
  forward(step) {
    const { x, y, bias } = step;
    const weight = step.weight as Variable;
    setProduct(rows(y, y.values), rows(x, x.values), transposed(units(weight, weight.values)));
    if (!bias) return;
    for (let i = 0; i < y.values.length; i++) y.values[i] += bias.values[i % y.shape[0]];
  },

  // In each product, an input's gradient is scaled by its weight, and the weight's by its input.
  backward(step) {
    const { x, y, bias } = step;
    const weight = step.weight as Variable;
    const grads = rows(y, y.grad);
    if (!x.isFixed) addProduct(rows(x, x.grad), grads, units(weight, weight.values));
    if (weight.grad) addProduct(units(weight, weight.grad), transposed(grads), rows(x, x.values));
    if (!bias?.grad) return;
    for (let i = 0; i < y.grad.length; i++) bias.grad[i % y.shape[0]] += y.grad[i];
  },

  terms: (step, [unit], inputs) => productsOf(step, unit, inputs),
};

/** A source may have any shape, such as that of maps of one cell. */
function rows({ shape }: Variable, numbers: Numbers) {
  const columns = sizeOf(shape);
  return matrix(numbers, { rows: numbers.length / columns, columns });
}

const units = ({ shape }: Variable, numbers: Numbers) =>
  matrix(numbers, { rows: shape[0], columns: numbers.length / shape[0] });

/** The terms of one weighted sum. Padding counts as 0. */
export function productsOf({ weight, bias }: Step, filter: number, read: (number | null)[]) {
  const inputs = read.map((value) => value ?? 0);
  const own = inputs.map((_value, i) => weight?.values[filter * inputs.length + i] ?? 0);
  const products = inputs.map((value, i) => value * own[i] + 0); // Adding 0 turns −0 into 0.
  return { inputs, weight: own, bias: bias?.values[filter] ?? 0, products };
}
