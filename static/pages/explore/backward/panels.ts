/** What each tab of the inspector shows while the layers show gradients. */

import { sizeOf } from "../../../common/arrays.ts";
import { _, counted, dimensions, share, threeFigures } from "../../../common/text.ts";
import { note } from "../../../components/notice.ts";
import type { Question } from "../../../engine/network/gradient-working.ts";
import type { Context, Panel } from "../inspector/context.ts";
import { facts, sentence } from "../inspector/pieces.ts";
import { isSmall } from "../weights.ts";
import { Gradients } from "./derived.ts";
import { filterPanel } from "./filter-panel.ts";
import { ruleOfLayer } from "./rules.ts";
import { unitPanel } from "./unit-panel.ts";

const PANELS = { layer: layerPanel, filter: filterPanel, unit: unitPanel };

/** @returns null unless the selected layer shows its gradient */
export function gradientPanelFor(context: Context): Promise<Panel> | null {
  const { activations, layer, selection } = context;
  if (!(activations.derived instanceof Gradients)) return null;
  const { question } = activations.derived;
  const hasGradient = question.layers.some(({ name }) => name === layer.name);
  return hasGradient ? PANELS[selection.level](context, question) : null;
}

async function layerPanel({ layer }: Context, { engine, input, label, layers }: Question) {
  const query = { label, layers: layer.name, with_weights: String(isSmall(layer)) };
  const { tensors } = await engine.gradients(input, query);
  const [values, weights] = ["", ".weight"].map((part) => tensors.get(layer.name + part)?.values);
  const length = (own?: Float32Array) =>
    own && threeFigures(Math.sqrt(own.reduce((total, value) => total + value * value, 0)));
  const readers = layers.filter(({ sources }) => sources.includes(layer.name));
  const view = () => [
    sentence(_("A unit’s gradient says how fast the loss would rise if that unit did.")),
    readers.map((reader) => note(ruleOfLayer(reader))),
    facts([
      [_("Shape"), dimensions(layer.shape)],
      [_("Units"), counted(sizeOf(layer.shape))],
      [_("Units with a gradient"), values && share(values.filter(Boolean).length / values.length)],
      [_("Length of the units’ gradient"), length(values)],
      [_("Length of the weights’ gradient"), length(weights)],
    ]),
  ];
  return { view };
}
