/** Training as the pages ask for it: a short stretch at a time, in the worker. */

import { upTo } from "../../common/arrays.ts";
import { download } from "../../common/http.ts";
import { inWorker } from "../jobs.ts";
import { readNetwork } from "../network/network.ts";
import { networkFileOf, site } from "../site.ts";
import type { OwnClass } from "./examples.ts";
import { newRun, type Run } from "./run.ts";
import type { Settings } from "./settings.ts";
import type { Evaluation, Shown } from "./train.ts";

export const DIGITS: OwnClass[] = upTo(10).map((digit) => ({ name: String(digit), drawings: [] }));

const filesFor = ({ settings }: Run) =>
  settings.data === "fashion" ? site.fashion : { training: site.training, heldOut: site.digits };

export async function runOf(settings: Settings, classes: OwnClass[]): Promise<Run> {
  const lenet = settings.frozen ? readNetwork(await download(networkFileOf("lenet"))) : null;
  return newRun(settings, classes, lenet?.parameters);
}

/** `run` stays as it is, so a stretch that is abandoned changes nothing. */
export const trained = (
  run: Run,
  how: { milliseconds: number; axes?: Float32Array[] },
  signal: AbortSignal,
): Promise<{ run: Run; batch: Shown[]; evaluation?: Evaluation }> =>
  inWorker("train", [run, filesFor(run), how], { signal, report() {} });

export const evaluated = (
  run: Run,
  axes: Float32Array[] | undefined,
  signal: AbortSignal,
): Promise<Evaluation | undefined> =>
  inWorker("evaluate", [run, filesFor(run), axes], { signal, report() {} });
