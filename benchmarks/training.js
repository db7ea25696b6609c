/** Trains the default network in Node: how well it learns, and how fast. `engine.py` runs this. */

import { readFileSync } from "node:fs";
import convnetjs from "convnetjs";
import { heldOutDigits, trainingDigits } from "../static/engine/training/examples.ts";
import { newRun, seenBy } from "../static/engine/training/run.ts";
import { DIGITS } from "../static/engine/training/running.ts";
import { USUAL } from "../static/engine/training/settings.ts";
import { evaluate, train } from "../static/engine/training/train.ts";
import { lenet, volumeOf } from "./convnetjs.js";

const SEEDS = [0, 1, 2];
const MARKS = [5000, 20_000];
const ROUNDS = 7;
const BATCHES = 10;
const [training, heldOut] = [trainingDigits, heldOutDigits].map((read, i) =>
  read(new Uint8Array(readFileSync(process.argv[2 + i])).buffer),
);

function finish(job) {
  for (let state = job.next(); ; state = job.next()) if (state.done) return state.value;
}

/** With nothing held out, no time goes on measuring. */
function trainOn(run, steps) {
  while (run.steps < steps) finish(train(run, { training, heldOut: [] }, { milliseconds: 0 }));
}

const accuracies = SEEDS.map((seed) => {
  const run = newRun({ ...USUAL, seed }, DIGITS);
  return MARKS.map((mark) => {
    trainOn(run, Math.floor(mark / USUAL.batch));
    return [seenBy(run), finish(evaluate(run, heldOut)).correct / heldOut.length];
  });
});

const ours = newRun(USUAL, DIGITS);
// ConvNetJS has no Adam, and is spared the augmentation, so it has a little less to do.
const how = { method: "sgd", momentum: 0.9, learning_rate: USUAL.rate, batch_size: USUAL.batch };
const trainer = new convnetjs.Trainer(lenet(), how);
const volumes = training
  .slice(0, BATCHES * USUAL.batch)
  .map(({ input }) => volumeOf(input().values));

function perSecond(work) {
  const start = performance.now();
  work();
  return (1000 * volumes.length) / (performance.now() - start);
}

const speeds = Array.from({ length: ROUNDS }, () => [
  perSecond(() => trainOn(ours, ours.steps + BATCHES)),
  perSecond(() => volumes.map((volume, i) => trainer.train(volume, training[i].label))),
]);
console.log(JSON.stringify({ accuracies, speeds }));
