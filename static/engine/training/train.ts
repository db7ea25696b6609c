/** The training loop. */

import { argmax, clamp, sizeOf, split, sum, type Tensor, upTo } from "../../common/arrays.ts";
import type { Accuracy } from "../api.d.ts";
import type { Job } from "../jobs.ts";
import { addScaled } from "../kernels/cells.ts";
import { crossEntropy } from "../network/loss.ts";
import { layerOf, type Network } from "../network/network.ts";
import { backward, forward, load, outputOf, type Parameter, type Pass } from "../network/pass.ts";
import { tally } from "../network/samples.ts";
import { motionOf } from "../pictures/input.ts";
import { warp } from "../pictures/raster.ts";
import type { Example, Examples } from "./examples.ts";
import { OPTIMISERS } from "./optimisers.ts";
import { projected } from "./projection.ts";
import { permutation, randomFor, STREAMS, within } from "./random.ts";
import { FROZEN, networkIn, type Run, seenBy } from "./run.ts";
import type { Settings } from "./settings.ts";
import { DeadUnits, measured, type Statistics } from "./statistics.ts";

/** What the held-out examples show. `axes` and `points` are the last hidden layer's projection. */
export type Evaluation = Accuracy & {
  loss: number;
  axes: Float32Array[];
  points: number[][];
  labels: number[];
  /** By layer, the share of its filters or units that fire for none of them. */
  dead: Record<string, number>;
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
  const { batch, layers } = trainFor(run, examples.training, milliseconds);
  if (!layers) return { run, batch };
  const evaluation = yield* evaluate(run, examples.heldOut, axes);
  addPoint(run, layers, evaluation);
  return { run, batch, evaluation };
}

/**
 * The weights stay on the heap from step to step. So this does not yield, since another job would take it.
 * @returns the last batch, and if a point is due, the layers' statistics
 */
function trainFor(run: Run, examples: Example[], milliseconds: number) {
  const { settings } = run;
  const end = performance.now() + milliseconds;
  const network = networkIn(run, true);
  const pool = settings.data === "own" ? examples : examples.slice(0, settings.count);
  const next = batchesOf(pool, settings, network);
  const keys = Object.values(network.uses).flatMap(Object.values);
  const learning = keys.filter((key) => !settings.frozen || !FROZEN.includes(key));
  const pass = load(network, settings.batch, OPTIMISERS[settings.optimiser].memory);
  const copies = learning.flatMap((key) => {
    const own = [run.parameters.get(key)?.values, ...(run.memory.get(key) ?? [])];
    const { values, memory } = parameterOf(pass, key);
    return [values, ...memory].map((onHeap, i) => ({ onHeap, stored: own[i] as Float32Array }));
  });
  for (const { onHeap, stored } of copies) onHeap.set(stored);
  for (;;) {
    const batch = next(run.steps);
    const layers = step(run, network, learning, batch);
    if (!layers && !run.hasDiverged && performance.now() < end) continue;
    for (const { onHeap, stored } of copies) stored.set(onHeap);
    noteDropped(pass, batch[0]);
    return { batch, layers };
  }
}

const parameterOf = ({ parameters }: Pass, key: string) => parameters.get(key) as Parameter;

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

/**
 * Forwards and backwards for the whole batch, and then one update with the mean gradient.
 * @param learning the keys of the parameters that learn
 * @returns the layers' statistics, if a point is due
 */
function step(
  run: Run,
  network: Network,
  learning: string[],
  batch: Shown[],
): Statistics | undefined {
  const { optimiser, slows, decay, length } = run.settings;
  const before = seenBy(run);
  const rate = run.settings.rate / (slows ? 1 + before / HALVING : 1);
  drawMasks(run, network);
  const pass = forward(network, stacked(batch.map(({ input }) => input)));
  const scores = split(outputOf(pass, network.logits).values, batch.length);
  const losses = batch.map((example, i) => {
    example.isRight = argmax(scores[i]) === example.label;
    return crossEntropy([...scores[i]], example.label);
  });
  const loss = sum(losses.map((one) => one.loss)) / batch.length;
  run.hasDiverged = !(loss <= HOPELESS) || !scores.every((own) => own.every(Number.isFinite));
  if (run.hasDiverged) return;
  const grads = losses.flatMap(({ grad }) => grad.map((slope) => slope / batch.length));
  const first = network.layers.find(({ name }) => learning.includes(`${name}.weight`))?.name;
  backward(pass, network.logits, grads, { first, parameters: learning });
  run.steps++;
  run.worst = Math.max(run.worst, loss);
  run.sums.loss += loss * batch.length;
  run.sums.right += batch.filter(({ isRight }) => isRight).length;
  run.sums.count += batch.length;
  const update = () => {
    for (const key of learning) {
      const { values, grad, memory } = parameterOf(pass, key);
      if (decay) addScaled(grad, decay, values);
      OPTIMISERS[optimiser].update(values, grad, memory, rate, run.steps);
    }
  };
  if (seenBy(run) >= length || isPointDue(before, seenBy(run)))
    return measured(pass, learning, update);
  update();
}

function stacked(inputs: Tensor[]): Tensor {
  const [{ shape }] = inputs;
  const values = new Float32Array(inputs.length * sizeOf(shape));
  for (const [i, input] of inputs.entries()) values.set(input.values, i * sizeOf(shape));
  return { shape, values };
}

const dropoutsIn = ({ layers }: Network) => layers.filter((layer) => layer.function === "dropout");

/** What is kept is scaled up, so that the next layer's sums keep their size. */
function drawMasks({ settings: { dropout, seed, batch }, steps }: Run, network: Network) {
  const random = randomFor(seed, STREAMS.dropout, steps);
  const layers = dropoutsIn(network);
  for (const layer of layers) layer.mask ??= new Float32Array(batch * sizeOf(layer.shape));
  for (let example = 0; example < batch; example++) {
    for (const {
      mask,
      shape: [size],
    } of layers) {
      for (let i = example * size; i < (example + 1) * size; i++)
        mask[i] = Number(random() >= dropout) / (1 - dropout);
    }
  }
}

function noteDropped(pass: Pass, first: Shown) {
  first.dropped = dropoutsIn(pass.network).map(({ name, sources, mask, shape: [size] }) => ({
    name,
    values: outputOf(pass, sources[0]).values.slice(0, size),
    mask: mask.slice(0, size),
  }));
}

/**
 * Measuring takes as long as learning from some hundreds of examples, so points grow further apart.
 */
function isPointDue(before: number, seen: number): boolean {
  const gap = 320 * 2 ** clamp(Math.floor(Math.log2(before / 640)), 0, before < 20_480 ? 3 : 5);
  return Math.floor(seen / gap) > Math.floor(before / gap);
}

/** A run has also diverged if its loss has shot up, and it has been left guessing. */
function addPoint(run: Run, layers: Statistics, evaluation?: Evaluation) {
  for (const [name, share] of Object.entries(evaluation?.dead ?? {})) layers[name].dead = share;
  const { loss, right, count } = run.sums;
  const heldOut = evaluation
    ? { loss: evaluation.loss, accuracy: evaluation.correct / evaluation.total }
    : null;
  run.curve.push({
    seen: seenBy(run),
    training: { loss: loss / count, accuracy: right / count },
    heldOut,
    layers,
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
  const dead = new DeadUnits(network);
  let loss = 0;
  for (const { id, label, input } of heldOut) {
    const pass = forward(network, input());
    const logits = [...outputOf(pass, network.logits).values];
    if (!logits.every(Number.isFinite)) return;
    loss += crossEntropy(logits, label).loss / heldOut.length;
    answers.push({ sample: id, label: classes[label], read: classes[argmax(logits)] });
    if (vectors.length < MOST_PROJECTED) vectors.push(outputOf(pass, hidden).values.slice());
    dead.add(pass);
    yield answers.length / heldOut.length;
  }
  const labels = heldOut.slice(0, vectors.length).map(({ label }) => label);
  return {
    ...tally(classes, answers),
    ...projected(vectors, axes),
    loss,
    labels,
    dead: dead.shares(),
  };
}
