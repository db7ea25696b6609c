/** One line about what is under the pointer: a layer's sentence, or a unit's value. */

import { html } from "lit";
import { _, decimal, threeFigures } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { ActivationCache } from "../activations.ts";
import { captionOf, channelOf, placeOf } from "../captions.ts";
import type { Group } from "../folds.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { Unit } from "../wiring.ts";
import type { StageParts } from "./types.ts";

/** @param byWeight whether a unit's edges are coloured by their weights */
export function caption(
  { wiring, activations }: StageParts,
  about: Selection,
  layer: Layer & { fold?: Group },
  byWeight: boolean,
) {
  const { level } = about;
  const say = { layer: () => captionOf(layer), filter: channelOf, unit: placeOf }[level];
  const edges = { scale: activations.signed, limit: activations.weights.limit(layer) };
  const hasEdges = byWeight && level === "unit" && hasFilters(layer);
  return html`
    <b translate="no">${(level === "layer" && layer.fold?.id) || layer.name}</b>
    <span class="text">${say(wiring, about)}</span>
    <span class="value">${level === "unit" ? valueText(activations, about) : ""}</span>
    ${hasEdges ? legend(edges, _("edges"), { weights: true }) : null}`;
}

function valueText(activations: ActivationCache, unit: Unit) {
  const shown = activations.of({ name: unit.layer });
  const value = shown.value(unit);
  if (value === undefined) return "";
  return shown === activations ? decimal(value) : threeFigures(value);
}
