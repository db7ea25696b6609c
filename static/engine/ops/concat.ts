/** Joining layers along one axis. Each gets back its own part of the gradient. */

import { sizeOf } from "../../common/arrays.ts";
import type { Operation, Step, Variable } from "./types.ts";

export const concat: Operation = {
  forward(step) {
    eachRun(step, (x, from, to, run) => step.y.values.set(x.values.subarray(from, from + run), to));
  },

  backward(step) {
    eachRun(step, (x, from, to, run) => {
      for (let i = 0; i < run; i++) x.grad[from + i] += step.y.grad[to + i];
    });
  },
};

/** The sources take turns, once for each index of the axes before the joined one. */
function eachRun<V extends Variable>(
  { layer, sources, y }: Step<V>,
  visit: (x: V, from: number, to: number, run: number) => void,
) {
  const turns = sizeOf(y.shape.slice(0, layer.axis ?? 0));
  for (let turn = 0, to = 0; turn < turns; turn++) {
    for (const x of sources) {
      const run = x.values.length / turns;
      visit(x, turn * run, to, run);
      to += run;
    }
  }
}
