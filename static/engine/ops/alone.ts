/** Runs one layer's rule on ordinary arrays, in float64. They are copied to the heap and back. */

import { DOUBLES } from "../kernels/heap.ts";
import { ruleOf } from "./ops.ts";
import type { Step, Variable } from "./types.ts";

/** Fills in `y.values`. */
export function forwardAlone(step: Step) {
  const { copy, scratch } = onHeap(step);
  ruleOf(step.layer).forward(copy, scratch);
  step.y.values.set(copy.y.values);
}

/** Adds to the `grad` of each source, and of the weights if they have one. */
export function backwardAlone(step: Step) {
  const { copy, scratch } = onHeap(step);
  ruleOf(step.layer).backward(copy as Step<Required<Variable>>, scratch);
  const copies = variablesOf(copy);
  for (const [i, one] of variablesOf(step).entries())
    if (one !== step.y) one?.grad?.set(copies[i]?.grad ?? []);
}

const variablesOf = ({ y, weight, bias, sources }: Step) => [y, weight, bias, ...sources];

function onHeap(step: Step) {
  const { layer, x } = step;
  const variables = variablesOf(step);
  const [scratch, ...arrays] = DOUBLES.allocate([
    ruleOf(layer).room?.(layer, x.shape, 1) ?? 0,
    ...variables.flatMap((one) => [one?.values.length ?? 0, one?.grad?.length ?? 0]),
  ]);
  const [y, weight, bias, ...sources] = variables.map((one, i) => {
    const [values, grad] = arrays.slice(2 * i);
    values.set(one?.values ?? []);
    grad.set(one?.grad ?? []);
    return one && { ...one, values, grad: one.grad && grad };
  });
  return { copy: { layer, sources, x: sources[0], y, weight, bias } as Step, scratch };
}
