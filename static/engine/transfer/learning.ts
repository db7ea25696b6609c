/** Two runs on the same photos: a new last layer on MobileNet's features, and LeNet from scratch. */

import { ranking, split, type Tensor, upTo } from "../../common/arrays.ts";
import { inWorker } from "../jobs.ts";
import { forward, outputOf } from "../network/pass.ts";
import { shares } from "../ops/softmax.ts";
import { isOver, networkIn, newRun, type Run } from "../training/run.ts";
import { type Settings, USUAL } from "../training/settings.ts";
import { type Features, LAST, SMALL_SIDE } from "./features.ts";

export type Labelled = { features: Features; label: number; isHeldOut: boolean };
/** `usual` is each feature's mean over the training photos, which the last layer's run subtracts. */
export type Learned = { transfer: Run; scratch: Run; usual: Float32Array };

const STRETCH_MS = 150;
const BOTH: Settings = { ...USUAL, data: "own", augment: false, length: 5000 };
/** From zeros, a weight is only what the photos have made it. So its size shows how much its feature counts. */
const TRANSFER: Settings = {
  ...BOTH,
  input: [LAST.count],
  layers: [],
  initialisation: "zeros",
  optimiser: "momentum",
  rate: 0.001,
};
const SCRATCH: Settings = { ...BOTH, input: [3, SMALL_SIDE, SMALL_SIDE], rate: 0.001 };

const centred = ({ means }: Features, usual: Float32Array): Tensor => ({
  shape: [LAST.count],
  values: means.map((mean, i) => mean - usual[i]),
});

/** Yields both runs after each stretch, until they are over. */
export async function* learn(names: string[], photos: Labelled[], signal?: AbortSignal) {
  const training = photos.filter(({ isHeldOut }) => !isHeldOut);
  const usual = new Float32Array(LAST.count).map(
    (_zero, i) => training.reduce((all, one) => all + one.features.means[i], 0) / training.length,
  );
  const classes = names.map((name) => ({ name, drawings: [] }));
  let learned: Learned = {
    transfer: newRun(TRANSFER, classes),
    scratch: newRun(SCRATCH, classes),
    usual,
  };
  for (const key of ["transfer", "scratch"] as const) {
    const examples = photos.map(({ features, ...rest }) => ({
      ...rest,
      input: key === "transfer" ? centred(features, usual) : features.small,
    }));
    while (!isOver(learned[key])) {
      const run = await inWorker("trainOn", [learned[key], examples, STRETCH_MS]);
      signal?.throwIfAborted();
      learned = { ...learned, [key]: run.run };
      yield learned;
    }
  }
}

/** Each class's probability. */
export function answerOf(learned: Learned, key: "transfer" | "scratch", features: Features) {
  const network = networkIn(learned[key]);
  const input = key === "transfer" ? centred(features, learned.usual) : features.small;
  return [...shares([...outputOf(forward(network, input), network.logits).values])];
}

/** The last layer as it reads the features themselves: its bias does the subtracting. */
export function lastLayerOf({ transfer: { parameters }, usual }: Learned) {
  const weight = parameters.get("fc1.weight") as Tensor;
  const { shape, values } = parameters.get("fc1.bias") as Tensor;
  const rows = split(weight.values, shape[0]);
  const moved = values.map((bias, label) =>
    rows[label].reduce((rest, one, i) => rest - one * usual[i], bias),
  );
  return { weight, bias: { shape, values: moved }, rows };
}

/** One feature's map, from 0 to its peak. */
export function mapOf({ maps }: Features, feature: number) {
  const area = LAST.side ** 2;
  const levels = maps.subarray(feature * area, (feature + 1) * area);
  return Float32Array.from(levels, (level) => (level * LAST.peak) / 255);
}

/** A class activation map: the last layer, applied at each place. Its mean is the class's score. */
export function evidenceOf(
  { rows, bias }: ReturnType<typeof lastLayerOf>,
  { maps }: Features,
  label: number,
) {
  const area = LAST.side ** 2;
  return new Float32Array(area).map((_zero, place) => {
    let total = 0;
    for (let i = 0; i < LAST.count; i++) total += rows[label][i] * maps[i * area + place];
    return (total * LAST.peak) / 255 + bias.values[label];
  });
}

/** The features that add most to a class's score over its own photos, the greatest first. */
export function strongestFeatures(learned: Learned, own: Features[], label: number) {
  const weights = lastLayerOf(learned).rows[label];
  const gains = upTo(LAST.count).map((i) =>
    own.reduce(
      (all, { means }) => all + Math.max(0, weights[i]) * (means[i] - learned.usual[i]),
      0,
    ),
  );
  return ranking(gains).filter((i) => gains[i] > 0);
}
