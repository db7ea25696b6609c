/** One line about what is under the pointer: a layer's sentence, or a unit's value. */

import { html } from "lit";
import { _, decimal, dimensions, threeFigures } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import type { Layer } from "../../../engine/engine.ts";
import { placeOnGrid } from "../../../engine/maps.ts";
import type { ActivationCache } from "../activations.ts";
import { captionOf, channelOf, placeOf } from "../captions.ts";
import type { Group } from "../folds.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Unit } from "../wiring.ts";
import type { StageParts } from "./types.ts";

/** @param byWeight whether a unit's edges are coloured by their weights */
export function caption(
  { wiring, activations, visibleLayers }: StageParts,
  about: Selection,
  layer: Layer & { fold?: Group },
  byWeight: boolean,
) {
  const { level } = about;
  const say = { layer: () => captionOf(layer), filter: channelOf, unit: placeOf }[level];
  const edges = { scale: activations.signed, limit: activations.weights.limit(layer) };
  const hasEdges = byWeight && level === "unit" && hasFilters(layer);
  const visible = visibleLayers.layers.find(({ name }) => name === layer.name);
  const values = visible && !visible.isPhoto && shadeOf(activations.of(visible), visible, about);
  const whole = wiring.layer(layer.name);
  return html`
    <b translate="no">${(level === "layer" && layer.fold?.id) || layer.name}</b>
    ${level === "layer" ? html`<span class="shape">${dimensions(whole.shape)}</span>` : null}
    <span class="text">${say(wiring, about)}</span>
    <span class="value">${level === "unit" ? valueText(activations, about) : ""}</span>
    <span class="legends">
      ${hasEdges ? legend(edges, _("edges"), { weights: true }) : null}
      ${values ? legend(values, _("values"), { values: true }) : null}
    </span>`;
}

/** If each map has a scale of its own, it is that of the unit's map. */
function shadeOf(activations: ActivationCache, visible: VisibleLayer, { at }: Unit) {
  const limits = activations.limits(visible);
  const [channel] = placeOnGrid(visible.whole, at);
  const limit = limits[visible.channels.indexOf(channel)] ?? limits[0];
  return { scale: activations.scale(visible), limit, range: activations.range(visible) };
}

function valueText(activations: ActivationCache, unit: Unit) {
  const shown = activations.of({ name: unit.layer });
  const value = shown.value(unit);
  if (value === undefined) return "";
  return shown === activations ? decimal(value) : threeFigures(value);
}
