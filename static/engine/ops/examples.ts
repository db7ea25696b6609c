/** Lets a rule that is written for one example take a batch. */

import { sizeOf } from "../../common/arrays.ts";
import type { Operation, Step, Variable } from "./types.ts";

export const batchOf = ({ shape, values }: Variable): number => values.length / sizeOf(shape);

export const perExample = (rule: Operation): Operation => ({
  ...rule,
  forward(step, scratch) {
    for (const own of examplesOf(step)) rule.forward(own, scratch);
  },
  backward(step, scratch) {
    for (const own of examplesOf(step)) rule.backward(own, scratch);
  },
});

function* examplesOf<V extends Variable>(step: Step<V>): Generator<Step<V>> {
  for (let example = 0; example < batchOf(step.y); example++) {
    const [y, ...sources] = [step.y, ...step.sources].map((whole) => {
      const ends = [example, example + 1].map((end) => end * sizeOf(whole.shape));
      return {
        ...whole,
        values: whole.values.subarray(...ends),
        grad: whole.grad?.subarray(...ends),
      };
    });
    yield { ...step, sources, x: sources[0], y };
  }
}
