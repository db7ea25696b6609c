/** What each tab of the inspector shows. To add to one, see docs/adding-a-panel.md. */

import { decimal } from "../../../common/text.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { Context, Explanation, Panel, Section } from "./context.ts";
import { convFilter } from "./sections/conv-filter.ts";
import { denseWeights } from "./sections/dense-weights.ts";
import { featureMap } from "./sections/feature-map.ts";
import { attentionHeads } from "./sections/heads.ts";
import { layerSummary } from "./sections/layer-summary.ts";
import { attention } from "./workings/attention.ts";
import { conv, transposed } from "./workings/conv.ts";
import { linear, matmul } from "./workings/linear.ts";
import { mean } from "./workings/mean.ts";
import { norm, responseNorm } from "./workings/norm.ts";
import { pool, upsample } from "./workings/resampling.ts";
import { softmax } from "./workings/softmax.ts";
import { onward, receptiveField, stepByStep } from "./workings/usual.ts";

/** From the top of each tab down. */
const SECTIONS: Record<"layer" | "filter", Section[]> = {
  layer: [layerSummary],
  filter: [convFilter, denseWeights, featureMap],
};

/** The Unit tab. A kind that is not listed is explained step by step. */
const WORKINGS: Partial<Record<Layer["kind"], Explanation>> = {
  attention,
  batchnorm: norm,
  conv,
  groupnorm: norm,
  layernorm: norm,
  linear,
  logsoftmax: softmax,
  matmul,
  mean,
  pool,
  responsenorm: responseNorm,
  softmax,
  transposed_conv: transposed,
  upsample,
};

export async function panelFor(context: Context): Promise<Panel> {
  const { engine, wiring, layer, selection, input } = context;
  if (selection.level === "unit") {
    const working = await engine.working(layer.name, wiring.indicesOf(selection), input);
    const parts = [WORKINGS[layer.kind] ?? stepByStep, onward, receptiveField];
    const view = () => parts.map((part) => part(context, working));
    return { view, value: working.value, written: decimal(working.value) };
  }
  // The heads take the whole room of both tabs.
  const hasHeads = layer.kind === "attention" && layer.tokens;
  const sections = hasHeads ? [attentionHeads] : SECTIONS[selection.level];
  const views = await Promise.all(sections.map((section) => section(context)));
  return { view: () => views.map((view) => view?.()) };
}
