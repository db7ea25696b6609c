/** Which parts of an input make one logit, or its lead over another, what it is. */

import { folded, largest, sum, type Tensor, upTo } from "../../common/arrays.ts";
import type { Attribution } from "../api.d.ts";
import type { Job } from "../jobs.ts";
import type { Fitted } from "../pictures/fit.ts";
import { layerOf, type Network } from "./network.ts";
import { backward, type OnHeap, outputOf, passOn } from "./pass.ts";
import { logitsOf, read } from "./reading.ts";

/** As the API's parameters. */
type Question = {
  method: string;
  target: number;
  versus?: number;
  aligned?: string;
  baseline?: string;
  fill?: string;
  layer?: string;
  /** Only the page takes this: Grad-CAM then has its layer's size, and not the input's. */
  coarse?: string;
};

interface Scoring {
  /** Of an input. */
  score: (values: Float32Array) => number;
  /** That layer's values for an input, and the gradient of the score there. */
  gradient: (values: Float32Array, layer: string) => OnHeap;
}

/** A map with nothing above this holds only rounding errors. */
const NOISE = 1e-6;
/** Integrated gradients go on until they add up to within this share of the score's change. */
const TOLERANCE = 0.005;

export function* attribution(
  network: Network,
  input: Fitted,
  question: Question,
): Job<Attribution> {
  const { method, target, versus, aligned, baseline, fill, layer = network.gradcam } = question;
  const mix = network.classes.map((_name, i) => Number(i === target) - Number(i === versus));
  const scoring = scoringOf(network, input, mix);
  const isCoarse = method === "gradcam" && !!question.coarse;
  const { values, ...details } =
    method === "gradcam"
      ? gradCam(network, scoring, input, layer, isCoarse ? null : aligned === "true")
      : method === "occlusion"
        ? yield* occlusion(scoring, input, filled(input, fill), network.heavy)
        : yield* integratedGradients(scoring, input, filled(input, baseline), network.heavy);
  return {
    ...details,
    method,
    target,
    versus: versus ?? null,
    score: scoring.score(input.values),
    empty: largest(values.map(Math.abs)) < NOISE,
    prediction: read(network, input).prediction,
    values: folded(values, (isCoarse ? layerOf(network, layer) : input).shape.slice(1)),
  };
}

/**
 * @param mix 1 for the target's logit, and −1 for that of the class it is set against
 */
function scoringOf(network: Network, input: Tensor, mix: number[]): Scoring {
  // The pass that read the input itself may still be on the heap.
  const passFor = (values: Float32Array) =>
    passOn(network, values === input.values ? input : { shape: input.shape, values });
  return {
    score: (values) => sum(logitsOf(passFor(values)).map((logit, i) => logit * mix[i])),
    gradient(values, layer) {
      const pass = passFor(values);
      const isLone = outputOf(pass, network.logits).values.length === 1;
      backward(pass, network.logits, isLone ? [(mix[1] - mix[0]) / 2] : mix, { first: layer });
      return outputOf(pass, layer);
    },
  };
}

/** An input of one value, or of one for each channel. */
function filled({ shape, values }: Tensor, text = "0") {
  const levels = text.split(",").map(Number);
  return values.map((_value, at) => levels[Math.floor(at / (shape[1] * shape[2])) % levels.length]);
}

/**
 * Selvaraju and others (2017): each map times its mean gradient, summed, without negatives.
 * @param isAligned whether each cell goes over its receptive field, or the map is stretched; null
 * leaves the map at its own size
 */
function gradCam(
  { fields }: Network,
  { gradient }: Scoring,
  input: Tensor,
  layer: string,
  isAligned: boolean | null,
) {
  const { shape, values, grad } = gradient(input.values, layer);
  const area = shape[1] * shape[2];
  const totals = new Float64Array(area);
  for (let start = 0; start < values.length; start += area) {
    let weight = 0;
    for (let at = 0; at < area; at++) weight += grad[start + at] / area;
    for (let at = 0; at < area; at++) totals[at] += weight * values[start + at];
  }
  const coarse = Array.from(totals, (total) => Math.max(0, total));
  if (isAligned === null) return { layer, values: coarse };
  const field = isAligned && fields[layer];
  // For each pixel of an axis, its share of each cell: linear between the cells' middles.
  const [down, across] = [0, 1].map((axis) => {
    const cells = shape[1 + axis];
    const pixels = input.shape[1 + axis];
    return upTo(pixels).map((pixel) => {
      const place = field
        ? (pixel + field.padding[axis] - (field.size[axis] - 1) / 2) / field.stride[axis]
        : Math.min(Math.max(((pixel + 0.5) * cells) / pixels - 0.5, 0), cells - 1);
      return upTo(cells).map((cell) => Math.max(0, 1 - Math.abs(place - cell)));
    });
  });
  const dot = (a: number[], b: number[]): number => sum(a.map((value, i) => value * b[i]));
  const rows = folded(coarse, shape.slice(1));
  const widened = across.map((shares) => rows.map((row) => dot(row, shares)));
  return { layer, values: down.flatMap((shares) => widened.map((column) => dot(column, shares))) };
}

/**
 * Sundararajan, Taly and Yan (2017): the mean gradient on the way from a baseline, times that way.
 * Each further round cuts every stretch of the way in three, whose middle one keeps its point.
 */
function* integratedGradients(
  { score, gradient }: Scoring,
  input: Tensor,
  baseline: Float32Array,
  isHeavy: boolean,
): Job<{ values: number[]; points: number; baseline_score: number }> {
  const [first, rounds] = isHeavy ? [64, 1] : [128, 3];
  const way = input.values.map((value, i) => value - baseline[i]);
  const start = score(baseline);
  const area = input.shape[1] * input.shape[2];
  const change = score(input.values) - start;
  const total = new Float64Array(area);
  for (let round = 0; ; round++) {
    const points = first * 3 ** round;
    for (let point = 0; point < points; point++) {
      if (round && point % 3 === 1) continue;
      const share = Math.fround((point + 0.5) / points);
      const { grad } = gradient(
        baseline.map((value, i) => value + share * way[i]),
        "input",
      );
      for (let i = 0; i < way.length; i++) total[i % area] += way[i] * grad[i];
      yield (round + (point + 1) / points) / rounds;
    }
    const values = Array.from(total, (value) => value / points);
    const addsUp = Math.abs(sum(values) - change) <= TOLERANCE * Math.abs(change);
    if (addsUp || round === rounds - 1) return { values, points, baseline_score: start };
  }
}

/**
 * Zeiler and Fergus (2014): the mean fall in the score, over the squares that cover a pixel.
 * @param cover what a square shows in place of the input
 */
function* occlusion(
  { score }: Scoring,
  { shape, values }: Tensor,
  cover: Float32Array,
  isHeavy: boolean,
): Job<{ values: number[]; size: number; stride: number }> {
  const [channels, rows, columns] = shape;
  const size = Math.ceil(Math.max(rows, columns) / (isHeavy ? 5 : 8));
  const stride = Math.ceil(size / 2);
  const [down, across] = [rows, columns].map((side) => {
    const last = Math.max(0, side - size);
    const starts = [...upTo(Math.ceil(last / stride)).map((i) => i * stride), last];
    return starts.map((start) => upTo(Math.min(size, side)).map((i) => start + i));
  });
  const squares = down.flatMap((ys) =>
    across.map((xs) => ys.flatMap((y) => xs.map((x) => y * columns + x))),
  );
  const whole = score(values);
  const [falls, counts] = [0, 0].map(() => new Float64Array(rows * columns));
  for (const [index, square] of squares.entries()) {
    const cells = upTo(channels).flatMap((channel) =>
      square.map((at) => channel * rows * columns + at),
    );
    const covered = values.slice();
    for (const at of cells) covered[at] = cover[at];
    const differs = cells.some((at) => Math.abs(values[at] - cover[at]) > 1e-6);
    const fall = differs ? whole - score(covered) : 0;
    for (const at of square) [falls[at], counts[at]] = [falls[at] + fall, counts[at] + 1];
    yield (index + 1) / squares.length;
  }
  return { values: Array.from(falls, (fall, at) => fall / counts[at]), size, stride };
}
