/** What can be chosen for a run: each setting's options, and the ready networks. */

import { isEqual } from "../../common/equal.ts";
import { Refusal } from "../../common/errors.ts";
import { _, counted, wholeShare } from "../../common/text.ts";
import { ACTIVATIONS } from "../stack/activations.ts";
import type { Layer } from "../stack/layers.ts";
import { checkStack, conv, pool } from "../stack/layers.ts";
import { INITIALISATIONS } from "./initialisations.ts";

/** A network that is trained here takes a digit as LeNet does, unless it learns from photos. */
export const INPUT = [1, 32, 32];

export interface Settings {
  /** The shape of what it reads, if that is not `INPUT`. The user cannot choose it. */
  input?: number[];
  /** The stack, without its last layer. */
  layers: Layer[];
  data: "digits" | "fashion" | "own";
  /** How many of the digits or clothes it learns from. */
  count: number;
  optimiser: string;
  rate: number;
  /** Whether the rate falls as the run goes on. */
  slows: boolean;
  batch: number;
  /** The share of units that are switched off. */
  dropout: number;
  decay: number;
  augment: boolean;
  /** Whether the pixels are put in a fixed random order. */
  shuffle: boolean;
  /** Whether it starts with LeNet's convolutions, which do not learn. */
  frozen: boolean;
  seed: number;
  /** It stops after this many examples. */
  length: number;
  /** What takes the place of each ReLU in `layers`. */
  activation: string;
  /** The rule for the first weights. */
  initialisation: string;
}

const RELU: Layer = { kind: "relu" };
const FLATTEN: Layer = { kind: "flatten" };
const BLOCK: Layer = { kind: "residual", kernel: 3 };
const dense = (units: number): Layer[] => [{ kind: "linear", units }, RELU];
const LENET_FILTERS = [conv(6, 5), RELU, pool(2), conv(16, 5), RELU, pool(2)];

/** Links hold these ids, so their layers may not change. */
export const NETWORKS: Record<string, { title: string; layers: Layer[]; frozen?: boolean }> = {
  dense: { title: _("Dense"), layers: [FLATTEN, ...dense(64)] },
  tiny: { title: _("Tiny CNN"), layers: [conv(8, 5), RELU, pool(4)] },
  lenet: { title: _("LeNet"), layers: [...LENET_FILTERS, FLATTEN, ...dense(120), ...dense(84)] },
  residual: { title: _("Small residual"), layers: [conv(8, 5, 2), RELU, pool(2), BLOCK, BLOCK] },
  frozen: {
    title: _("LeNet’s frozen filters"),
    layers: [...LENET_FILTERS, FLATTEN, ...dense(32)],
    frozen: true,
  },
};

export const networkSettings = (id: string) => ({
  layers: NETWORKS[id].layers,
  frozen: !!NETWORKS[id].frozen,
});

/** A link leaves these out, so they may not change. */
export const USUAL: Settings = {
  ...networkSettings("lenet"),
  data: "digits",
  count: 5000,
  optimiser: "adam",
  rate: 0.01,
  slows: true,
  batch: 32,
  dropout: 0,
  decay: 0,
  augment: true,
  shuffle: false,
  seed: 0,
  length: 20_000,
  activation: "relu",
  initialisation: "lecun",
};

export type Choice = Exclude<keyof Settings, "input" | "layers" | "frozen" | "seed">;
const named =
  (words: Record<string, string>): ((value: any) => string) =>
  (value) =>
    words[value];
const FLAG = [false, true];

export const CHOICES: Record<
  Choice,
  { label: string; options: any[]; format?: (value: any) => string }
> = {
  data: {
    label: _("Data"),
    options: ["digits", "fashion", "own"],
    format: named({
      digits: _("MNIST digits"),
      fashion: "Fashion-MNIST",
      own: _("My own classes"),
    }),
  },
  count: { label: _("Digits"), options: [10, 30, 100, 300, 1000, 5000], format: counted },
  activation: {
    label: _("Activation"),
    options: Object.keys(ACTIVATIONS),
    format: (id) => ACTIVATIONS[id].name,
  },
  initialisation: {
    label: _("Initialisation"),
    options: Object.keys(INITIALISATIONS),
    format: (id) => INITIALISATIONS[id].name,
  },
  optimiser: {
    label: _("Optimiser"),
    options: ["sgd", "momentum", "adam"],
    format: named({ sgd: _("SGD"), momentum: _("Momentum"), adam: _("Adam") }),
  },
  rate: {
    label: _("Rate"),
    options: [0.00001, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10],
  },
  batch: { label: _("Batch"), options: [1, 4, 8, 16, 32, 64, 128] },
  dropout: { label: _("Dropout"), options: [0, 0.1, 0.25, 0.5], format: wholeShare },
  decay: { label: _("Weight decay"), options: [0, 0.0001, 0.001, 0.01, 0.1] },
  length: {
    label: _("Stop after"),
    options: [2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000, 1_000_000],
    format: counted,
  },
  slows: { label: _("Learning-rate decay"), options: FLAG },
  augment: { label: _("Augmentation"), options: FLAG },
  shuffle: { label: _("Shuffled pixels"), options: FLAG },
};

export const choices = Object.entries(CHOICES) as [Choice, (typeof CHOICES)[Choice]][];
export const labelOf = (key: Choice, { data }: Settings) =>
  key === "count" && data === "fashion" ? _("Pictures") : CHOICES[key].label;

export const SEEDS = { least: 0, most: 999_999 };

/** The id of the ready network that it is, if it is one. */
export const networkId = ({ layers, frozen }: Settings) =>
  Object.keys(NETWORKS).find((id) => isEqual(networkSettings(id), { layers, frozen }));

/** The settings in which two differ. */
export const differences = (a: Settings, b: Settings): (keyof Settings)[] =>
  (Object.keys(USUAL) as (keyof Settings)[]).filter((key) => !isEqual(a[key], b[key]));

export function requireFrozenFirst({ layers, frozen, activation }: Settings) {
  if (frozen && activation !== "relu")
    throw new Refusal(
      _("LeNet’s frozen filters were trained with ReLU. Choose ReLU, or another network."),
    );
  if (!frozen || isEqual(layers.slice(0, LENET_FILTERS.length), LENET_FILTERS)) return;
  throw new Refusal(
    _(
      "LeNet’s frozen filters need its first six layers as they are. Change them back, or choose another network.",
    ),
  );
}

/** Throws unless they are settings that this page offers. */
export function checked(given: any): Settings {
  checkStack({ input: INPUT, layers: given.layers });
  const isSound =
    choices.every(([key, { options }]) => options.includes(given[key])) &&
    FLAG.includes(given.frozen) &&
    !given.input &&
    isSeed(given.seed);
  if (!isSound) throw new RangeError("Not settings");
  return given;
}

export const isSeed = (seed: number) =>
  Number.isInteger(seed) && seed >= SEEDS.least && seed <= SEEDS.most;
