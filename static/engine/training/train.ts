/** The training loop. */

import { argmax, clamp, sizeOf, type Tensor, upTo } from "../../common/arrays.ts";
import type { Accuracy } from "../api.d.ts";
import type { Job } from "../jobs.ts";
import { backpropagate, crossEntropy, withGradients } from "../network/loss.ts";
import { forward, layerOf, type Network, outputOf } from "../network/network.ts";
import { tally } from "../network/samples.ts";
import { motionOf } from "../pictures/input.ts";
import { warp } from "../pictures/raster.ts";
import type { Example, Examples } from "./examples.ts";
import { OPTIMISERS } from "./optimisers.ts";
import { projected } from "./projection.ts";
import { permutation, randomFor, STREAMS, within } from "./random.ts";
import { FROZEN, isOver, networkIn, type Run, seenBy } from "./run.ts";
import type { Settings } from "./settings.ts";

/** What the held-out examples show. `axes` and `points` are the last hidden layer's projection. */
export type Evaluation = Accuracy & {
  loss: number;
  axes: Float32Array[];
  points: number[][];
  labels: number[];
};

/** What a dropout layer read of a batch's first example. Its mask is 0 where it dropped a value. */
export type Dropped = { name: string; values: Float32Array; mask: Float32Array };

/** An example as the network saw it. */
export type Shown = { input: Tensor; label: number; isRight?: boolean; dropped?: Dropped[] };

/** How far augmentation may move an example: in pixels, in degrees, and as a share of its size. */
const AUGMENTATION = { shift: 2, turn: 12, scale: 0.12 };
/** A rate that slows is half as large after this many examples, and a third after twice as many. */
const HALVING = 5000;
/** A batch with a loss above this has diverged for good. A guess among ten classes has 2.3. */
const HOPELESS = 1e6;
/** A loss has shot up if it is this many times a guess's. That of a few examples varies more by chance. */
const SURGE = { many: 1.25, few: 3 };
const MOST_PROJECTED = 500;

/**
 * Trains `run` in place, for one batch at least, until the time is up or its curves get a point.
 */
export function* train(
  run: Run,
  examples: Examples,
  { milliseconds, axes }: { milliseconds: number; axes?: Float32Array[] },
): Job<{ run: Run; batch: Shown[]; evaluation?: Evaluation }> {
  const { settings } = run;
  const network = withGradients(networkIn(run, true), settings.frozen ? FROZEN : []);
  const pool =
    settings.data === "own" ? examples.training : examples.training.slice(0, settings.count);
  const next = batchesOf(pool, settings, network);
  const end = performance.now() + milliseconds;
  for (;;) {
    const before = seenBy(run);
    const batch = next(run.steps);
    yield* step(run, network, batch);
    if (run.hasDiverged) return { run, batch };
    if (isOver(run) || isPointDue(before, seenBy(run))) {
      const evaluation = yield* evaluate(run, examples.heldOut, axes);
      addPoint(run, evaluation);
      return { run, batch, evaluation };
    }
    if (performance.now() >= end) return { run, batch };
  }
}

/** The batch of any step. Each pass over the examples takes them in a new order. */
function batchesOf(
  pool: Example[],
  { seed, batch, augment }: Settings,
  network: Network,
): (step: number) => Shown[] {
  let epoch = -1;
  let order = upTo(0);
  return (step) =>
    upTo(batch).map((i) => {
      const number = step * batch + i;
      if (epoch !== Math.floor(number / pool.length)) {
        epoch = Math.floor(number / pool.length);
        order = permutation(randomFor(seed, STREAMS.order, epoch), pool.length);
      }
      const { input, label } = pool[order[number % pool.length]];
      if (!augment) return { input: input(), label };
      const random = randomFor(seed, STREAMS.augmentation, number);
      const { shift, turn, scale } = AUGMENTATION;
      const [dx, dy, rotate, grown] = [shift, shift, turn, scale].map((most) =>
        within(random, most),
      );
      return {
        input: warp(input(), motionOf(network, { dx, dy, rotate, scale: 1 + grown })),
        label,
      };
    });
}

/** Forwards and backwards for each example, and then one update with the mean gradient. */
export function* step(run: Run, network: Network, batch: Shown[]): Job<void> {
  const { optimiser, slows, decay, dropout, seed } = run.settings;
  const rate = run.settings.rate / (slows ? 1 + seenBy(run) / HALVING : 1);
  const random = randomFor(seed, STREAMS.dropout, run.steps);
  const learns = (name: string) => network.parameters.get(`${name}.weight`)?.grad;
  const fixed = network.layers.slice(
    0,
    network.layers.findIndex(({ name }) => learns(name)),
  );
  let loss = 0;
  for (const [i, example] of batch.entries()) {
    for (const layer of network.layers) {
      if (layer.function !== "dropout") continue;
      // What is kept is scaled up, so that the next layer's sums keep their size.
      layer.mask = new Float32Array(sizeOf(layer.shape)).map(
        () => Number(random() >= dropout) / (1 - dropout),
      );
    }
    const values = forward(network, example.input);
    const logits = outputOf(values, network.logits).values;
    for (const { name } of fixed) Object.assign(outputOf(values, name), { isFixed: true });
    loss += logits.every(Number.isFinite)
      ? backpropagate(network, values, example.label)
      : Infinity;
    example.isRight = argmax(logits) === example.label;
    yield i / batch.length;
  }
  run.hasDiverged = loss / batch.length > HOPELESS;
  if (run.hasDiverged) return;
  run.steps++;
  run.worst = Math.max(run.worst, loss / batch.length);
  run.sums.loss += loss;
  run.sums.right += batch.filter(({ isRight }) => isRight).length;
  run.sums.count += batch.length;
  for (const [key, { values, grad }] of network.parameters) {
    if (!grad) continue;
    for (let i = 0; i < grad.length; i++) grad[i] = grad[i] / batch.length + decay * values[i];
    OPTIMISERS[optimiser].update(values, grad, run.memory.get(key) ?? [], rate, run.steps);
    grad.fill(0);
  }
}

/**
 * Measuring takes as long as learning from some hundreds of examples, so points grow further apart.
 */
function isPointDue(before: number, seen: number): boolean {
  const gap = 320 * 2 ** clamp(Math.floor(Math.log2(before / 640)), 0, before < 20_480 ? 3 : 5);
  return Math.floor(seen / gap) > Math.floor(before / gap);
}

/** A run has also diverged if its loss has shot up, and it has been left guessing. */
function addPoint(run: Run, evaluation?: Evaluation) {
  const { loss, right, count } = run.sums;
  const heldOut = evaluation
    ? { loss: evaluation.loss, accuracy: evaluation.correct / evaluation.total }
    : null;
  run.curve.push({
    seen: seenBy(run),
    training: { loss: loss / count, accuracy: right / count },
    heldOut,
  });
  run.sums = { loss: 0, right: 0, count: 0 };
  const classes = run.classes.length;
  const isGuessing = run.curve
    .slice(-3)
    .every(({ training }) => training.accuracy < 1 / classes + 0.08);
  run.hasDiverged =
    isGuessing &&
    run.steps >= 60 &&
    run.worst > SURGE[run.settings.batch < 16 ? "few" : "many"] * Math.log(classes);
}

/**
 * Nothing, if no example is held out or the network's values overflow.
 * @param axes those of the last projection
 */
export function* evaluate(
  run: Run,
  heldOut: Example[],
  axes?: Float32Array[],
): Job<Evaluation | undefined> {
  if (!heldOut.length) return;
  const network = networkIn(run);
  const { classes } = network;
  const [hidden] = layerOf(network, network.logits).sources;
  const answers = [];
  const vectors = [];
  let loss = 0;
  for (const { id, label, input } of heldOut) {
    const values = forward(network, input());
    const logits = [...outputOf(values, network.logits).values];
    if (!logits.every(Number.isFinite)) return;
    loss += crossEntropy(logits, label).loss / heldOut.length;
    answers.push({ sample: id, label: classes[label], read: classes[argmax(logits)] });
    if (vectors.length < MOST_PROJECTED) vectors.push(outputOf(values, hidden).values);
    yield answers.length / heldOut.length;
  }
  const labels = heldOut.slice(0, vectors.length).map(({ label }) => label);
  return { ...tally(classes, answers), ...projected(vectors, axes), loss, labels };
}
