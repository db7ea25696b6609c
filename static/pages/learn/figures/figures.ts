import { requireSimd } from "../../../engine/kernels/heap.ts";
import type { Start } from "../live-figure.ts";
import { adversarial } from "./adversarial.ts";
import { flipped, flow, shared } from "./backward.ts";
import { blemish } from "./blemish.ts";
import { cells } from "./cells.ts";
import { history, landmark } from "./history.ts";
import { kernels } from "./kernels.ts";
import { residual, slide, training, unit } from "./layers.ts";
import { descent, loss } from "./loss.ts";
import { field, pipeline } from "./maps.ts";
import { meet } from "./meet.ts";
import { reach } from "./reach.ts";
import { comparison, overfitting } from "./runs.ts";
import { scarcity } from "./scarcity.ts";
import { scores } from "./scores.ts";
import { shift } from "./shift.ts";
import { stride } from "./stride.ts";
import { throws } from "./throws.ts";
import { transfer } from "./transfer.ts";

/** No server can stand in for the kernels here, so a browser that lacks them is told at the start. */
const computedHere =
  (start: Start): Start =>
  (parts) => {
    requireSimd();
    return start(parts);
  };

/** By the name that a lesson's template gives. */
export const FIGURES: Record<string, Start> = {
  adversarial,
  batchnorm: comparison("batchnorm"),
  blemish: computedHere(blemish),
  cells,
  descent,
  dropout: comparison("dropout"),
  field,
  flipped: computedHere(flipped),
  flow,
  // The lesson's template has all of this one.
  hierarchy: () => ({}),
  history,
  initialisation: comparison("initialisation"),
  landmark,
  reach,
  kernels: computedHere(kernels),
  loss,
  meet: computedHere(meet),
  overfitting,
  pipeline,
  residual,
  scarcity,
  scores,
  shared,
  shift,
  skips: comparison("skips"),
  slide,
  stride: computedHere(stride),
  throws: computedHere(throws),
  training,
  transfer: computedHere(transfer),
  unit,
};
