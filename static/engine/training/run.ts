/** A run of training. It is plain data, so it can be paused, stored, and sent to a worker. */

import { upTo } from "../../common/arrays.ts";
import { fashionClasses } from "../fashion.ts";
import type { Network } from "../network/network.ts";
import type { Variable } from "../ops/types.ts";
import type { LayerCurves, Statistic } from "../watched.ts";
import { firstWeights, networkOf } from "./build.ts";
import type { OwnClass } from "./examples.ts";
import { OPTIMISERS } from "./optimisers.ts";
import type { Settings } from "./settings.ts";

type Score = { loss: number; accuracy: number };
/** Of the curves. `layers` has those with weights, in order, as they were in the last batch. */
export type Point = {
  seen: number;
  training: Score;
  heldOut: Score | null;
  layers?: Record<string, Record<Statistic, number | null>>;
};

export interface Run {
  settings: Settings;
  /** Those of MNIST and of Fashion-MNIST are numbered, and have no `drawings`. */
  classes: OwnClass[];
  /** With batch norm's running statistics, as in PyTorch's state dict. */
  parameters: Map<string, Variable>;
  /** The optimiser's, by parameter. Running statistics have none. */
  memory: Map<string, Float32Array[]>;
  steps: number;
  curve: Point[];
  /** Over the examples since its last point. */
  sums: { loss: number; right: number; count: number };
  /** The highest loss of any batch. */
  worst: number;
  hasDiverged: boolean;
}

export const FROZEN = ["conv1.weight", "conv1.bias", "conv2.weight", "conv2.bias"];

export const seenBy = ({ steps, settings }: Run) => steps * settings.batch;

export const isOver = (run: Run) => run.hasDiverged || seenBy(run) >= run.settings.length;

/** The points that have the layers' statistics, as a curve for each layer. `steps` counts examples. */
export function layerCurvesOf({ curve }: Run): { steps: number[]; layers: LayerCurves[] } {
  const points = curve.filter(({ layers }) => layers);
  const layers = Object.keys(points[0]?.layers ?? {}).map((name) => {
    const of = (statistic: Statistic) =>
      points.map((point) => point.layers?.[name]?.[statistic] ?? null);
    return {
      name,
      spread: of("spread"),
      dead: of("dead"),
      gradient: of("gradient"),
      update: of("update"),
    };
  });
  return { steps: points.map(({ seen }) => seen), layers };
}

/** As it answers, or as it trains. */
export const networkIn = (
  { settings, classes, parameters }: Pick<Run, "settings" | "classes" | "parameters">,
  isTraining = false,
): Network =>
  networkOf(
    { ...settings, isTraining },
    settings.data === "fashion" ? fashionClasses() : classes.map(({ name }) => name),
    parameters,
  );

/** @param lenet its parameters, if they are to be frozen */
export function newRun(
  settings: Settings,
  classes: OwnClass[],
  lenet?: Map<string, Variable>,
): Run {
  const network = networkIn({ settings, classes, parameters: new Map() });
  const parameters = firstWeights(network, settings);
  for (const [key, own] of lenet ?? []) if (FROZEN.includes(key)) parameters.set(key, own);
  const memory = new Map();
  for (const key of Object.values(network.uses).flatMap(Object.values)) {
    const { length } = (parameters.get(key) as Variable).values;
    memory.set(
      key,
      upTo(OPTIMISERS[settings.optimiser].memory).map(() => new Float32Array(length)),
    );
  }
  const sums = { loss: 0, right: 0, count: 0 };
  return {
    settings,
    classes,
    parameters,
    memory,
    steps: 0,
    curve: [],
    sums,
    worst: 0,
    hasDiverged: false,
  };
}
