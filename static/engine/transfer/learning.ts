/** Two runs on the same photos: a new last layer on MobileNet's features, and LeNet from scratch. */

import { argmax, ranking, split, type Tensor, upTo } from "../../common/arrays.ts";
import { inWorker } from "../jobs.ts";
import { forward, outputOf } from "../network/pass.ts";
import { shares } from "../ops/softmax.ts";
import { isOver, networkIn, newRun, type Run } from "../training/run.ts";
import { type Settings, USUAL } from "../training/settings.ts";
import { type Features, LAST, SMALL_SIDE } from "./features.ts";

export type Labelled = { features: Features; label: number; isHeldOut: boolean };
/**
 * `usual` is each feature's mean over the training photos, which the last layer's run subtracts.
 * `means` has the same for each class.
 */
export type Learned = { transfer: Run; scratch: Run; usual: Float32Array; means: Float32Array[] };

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

/** Of each feature, over those of the photos that are not held out. */
function meansOf(photos: Labelled[]) {
  const training = photos.filter(({ isHeldOut }) => !isHeldOut);
  return new Float32Array(LAST.count).map(
    (_zero, i) => training.reduce((all, one) => all + one.features.means[i], 0) / training.length,
  );
}

/** Yields both runs after each stretch, until they are over. */
export async function* learn(names: string[], photos: Labelled[], signal?: AbortSignal) {
  const usual = meansOf(photos);
  const classes = names.map((name) => ({ name, drawings: [] }));
  let learned: Learned = {
    transfer: newRun(TRANSFER, classes),
    scratch: newRun(SCRATCH, classes),
    usual,
    means: names.map((_name, label) => meansOf(photos.filter((one) => one.label === label))),
  };
  for (const key of ["transfer", "scratch"] as const) {
    const examples = photos.map(({ features, ...rest }) => ({
      ...rest,
      input: key === "transfer" ? centred(features, usual) : features.small,
    }));
    while (!isOver(learned[key])) {
      const { run } = await inWorker("trainOn", [learned[key], examples, STRETCH_MS]);
      signal?.throwIfAborted();
      learned = { ...learned, [key]: run };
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
export function lastLayerOf({ transfer: { parameters }, usual, means }: Learned) {
  const weight = parameters.get("fc1.weight") as Tensor;
  const { shape, values } = parameters.get("fc1.bias") as Tensor;
  const rows = split(weight.values, shape[0]);
  const moved = values.map((bias, label) =>
    rows[label].reduce((rest, one, i) => rest - one * usual[i], bias),
  );
  const rivals = rows.map((_row, label) => rivalOf(means, label));
  return { weight, bias: { shape, values: moved }, rows, rivals };
}

/** One feature's map, from 0 to its peak. */
export function mapOf({ maps }: Features, feature: number) {
  const area = LAST.side ** 2;
  const levels = maps.subarray(feature * area, (feature + 1) * area);
  return Float32Array.from(levels, (level) => (level * LAST.peak) / 255);
}

/** The class whose photos are most like this one's, by their features. */
function rivalOf(means: Float32Array[], label: number) {
  const distance = (own: Float32Array) =>
    own.reduce((total, mean, i) => total + (mean - means[label][i]) ** 2, 0);
  return argmax(means.map((own, other) => (other === label ? -Infinity : -distance(own))));
}

/**
 * A class activation map: the last layer, applied at each place. It is of a class against its rival,
 * so an object that both have does not outshine what parts them. Its mean is the gap between their scores.
 */
export function evidenceOf(
  { rows, bias, rivals }: ReturnType<typeof lastLayerOf>,
  { maps }: Features,
  label: number,
) {
  const rival = rivals[label];
  const weights = rows[label].map((weight, i) => weight - rows[rival][i]);
  const area = LAST.side ** 2;
  return new Float32Array(area).map((_zero, place) => {
    let total = 0;
    for (let i = 0; i < LAST.count; i++) total += weights[i] * maps[i * area + place];
    return (total * LAST.peak) / 255 + bias.values[label] - bias.values[rival];
  });
}

/**
 * For each class, the features that put it ahead of every other class, the strongest first. A feature's
 * gain over a rival is the difference of their weights, times that of its means in their training photos.
 */
export function strongestFeatures(learned: Learned) {
  const { rows } = lastLayerOf(learned);
  const { means } = learned;
  return rows.map((weights, label) => {
    const rivals = upTo(rows.length).filter((other) => other !== label);
    const gain = (i: number, rival: number) =>
      Math.max(0, weights[i] - rows[rival][i]) * (means[label][i] - means[rival][i]);
    const gains = upTo(LAST.count).map((i) => Math.min(...rivals.map((rival) => gain(i, rival))));
    return ranking(gains).filter((i) => gains[i] > 0);
  });
}
