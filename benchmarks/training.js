/** Trains the default network in Node: how well it learns, and how fast. `engine.py` runs this. */

import convnetjs from "convnetjs";
import { heldOutDigits, trainingDigits } from "../static/engine/training/examples.ts";
import { newRun, seenBy } from "../static/engine/training/run.ts";
import { DIGITS } from "../static/engine/training/running.ts";
import { USUAL } from "../static/engine/training/settings.ts";
import { evaluate, train } from "../static/engine/training/train.ts";
import { lenet, volumeOf } from "./convnetjs.js";
import { byTurns, fileAt, peak, profile } from "./turns.js";

const SEEDS = [0, 1, 2];
const MARKS = [5000, 20_000];
const [training, heldOut] = [trainingDigits, heldOutDigits].map((read, i) => read(fileAt(i)));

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

// ConvNetJS has no Adam, and is spared the augmentation, so it has a little less to do.
const how = { method: "sgd", momentum: 0.9, learning_rate: USUAL.rate, batch_size: USUAL.batch };
const trainer = new convnetjs.Trainer(lenet(), how);
const volumes = training.slice(0, USUAL.batch).map(({ input }) => volumeOf(input().values));
const ours = newRun({ ...USUAL, length: Infinity }, DIGITS);

/** As long as the page's, and with the copying that it takes. */
function stretch() {
  const before = seenBy(ours);
  finish(train(ours, { training, heldOut: [] }, { milliseconds: 150 }));
  return seenBy(ours) - before;
}

const times = await byTurns({
  convscope: stretch,
  ConvNetJS: () => volumes.map((volume, i) => trainer.train(volume, training[i].label)).length,
});
const shares = await profile(stretch);
console.log(JSON.stringify({ accuracies, times, shares, peak: await peak() }));
