/** A training loop in Python, as `web/watched.py` reports it. */

import { call, parse } from "../common/http.ts";

/** A number for each step of the report, or null where it is unknown or not finite. */
export type Curve = (number | null)[];
export type Statistic = "spread" | "dead" | "gradient" | "update";
export type LayerCurves = { name: string } & Record<Statistic, Curve>;
export type Values = { shape: number[]; values: number[] };
export type FirstLayer = { name: string; picture: Values; filters: Values; maps: Values | null };

export interface Report {
  steps: number[];
  loss: Curve;
  accuracy: Curve;
  validation_loss: Curve;
  validation_accuracy: Curve;
  /** The number of examples in the sample of the validation set. */
  validated: number;
  layers: LayerCurves[];
  /** The steps whose weights are kept. */
  kept: number[];
  /** At the newest of those. */
  first_layer: FirstLayer | null;
  /** By language. */
  findings: Record<string, string[]>;
  is_over: boolean;
}

export const report = async (): Promise<Report> => parse(await call("watch/report"));

export const firstLayerAt = async (step: number): Promise<FirstLayer | null> =>
  parse(await call(`watch/steps/${step}`));

/** Loads the kept step that is nearest, and gives its address in Explore. */
export const addressNear = async (step: number) =>
  `steps/${parse(await call(`watch/steps/${step}`, {}, true))}/`;
