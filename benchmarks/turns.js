/** What the benchmarks in Node share: timing by turns, the product's peak, and a profile. */

import { readFileSync } from "node:fs";
import { SINGLES } from "../static/engine/kernels/heap.ts";
import { matrix, setProduct } from "../static/engine/kernels/matrices.ts";
import { OPERATIONS } from "../static/engine/ops/ops.ts";

const ROUNDS = 9;
const TURN_MS = 400;

export const fileAt = (index) => new Uint8Array(readFileSync(process.argv[2 + index])).buffer;

export const given = () => JSON.parse(readFileSync(0, "utf8"));

/** Milliseconds for one example. A work that takes several returns their number. */
async function timed(work) {
  const start = performance.now();
  let count = 0;
  while (performance.now() - start < TURN_MS) {
    const result = work();
    if (result instanceof Promise) await result;
    count += typeof result === "number" ? result : 1;
  }
  return (performance.now() - start) / count;
}

/** By name, a time for each round. `before` is called with the name, outside the time. */
export async function byTurns(works, before) {
  const times = Object.fromEntries(Object.keys(works).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, work] of Object.entries(works)) {
      await before?.(name);
      times[name].push(await timed(work));
    }
  }
  return times;
}

/** The share of the work's time that each kind of layer takes. Its timers slow the work a little. */
export async function profile(work) {
  const spent = {};
  for (const [kind, rule] of Object.entries(OPERATIONS)) {
    for (const [way, run] of Object.entries({ forward: rule.forward, backward: rule.backward })) {
      rule[way] = (step, scratch) => {
        const start = performance.now();
        run(step, scratch);
        const name = step.layer.groups > 1 ? "depthwise" : kind;
        spent[name] = (spent[name] ?? 0) + performance.now() - start;
      };
    }
  }
  const start = performance.now();
  for (let round = 0; round < 3; round++) await timed(work);
  const whole = performance.now() - start;
  return Object.fromEntries(Object.entries(spent).map(([name, time]) => [name, time / whole]));
}

/** Multiply-adds a millisecond, on matrices that fit in the first cache. This takes the heap, so call it last. */
export async function peak() {
  const shapes = [
    [32, 32],
    [32, 128],
    [128, 32],
  ];
  const [c, a, b] = SINGLES.allocate(shapes.map(([rows, columns]) => rows * columns)).map(
    (values, i) => matrix(values.fill(1), { rows: shapes[i][0], columns: shapes[i][1] }),
  );
  const { times } = await byTurns({ times: () => setProduct(c, a, b) });
  return (32 * 128 * 32) / Math.min(...times);
}
