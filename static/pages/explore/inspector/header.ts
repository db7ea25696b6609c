/** The inspector's controls: which layer, how closely, and which map, row and column. */

import { computed, signal } from "@preact/signals-core";
import { html, noChange } from "lit";
import { live } from "lit/directives/live.js";
import { sizeOf, upTo } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import { radios } from "../../../components/choices.ts";
import { CROSS, follow, icon, iconButton } from "../../../components/view.ts";
import type { Layer } from "../../../engine/engine.ts";
import { placeOnGrid, queriesOf, shapeAsMaps } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import { hasFilters, kindOf } from "../kinds/kinds.ts";
import type { Moves } from "../moves.ts";
import type { Parts } from "../parts.ts";
import type { Selection } from "../store.ts";
import type { Inspector } from "./inspector.ts";

const SAVE = "M10 3.5V13M6 9l4 4 4-4M3.5 13v3.5h13V13";

type Given = Parts & { moves: Moves; inspector: Inspector; save: () => void };

const hasMaps = (layer: Layer) => isMaps(layer) || !!layer.tokens;

export class Header {
  /** Why a typed number cannot be used. It lasts until the selection moves. */
  #mistake = signal<{ selection: Selection; words: string } | null>(null);
  #hasEarlier = computed(() => !!this.#parts.moves.neighbour(-1));
  #hasLater = computed(() => !!this.#parts.moves.neighbour(1));
  #parts;

  constructor(parts: Given) {
    this.#parts = parts;
  }

  view() {
    const { wiring, store, moves, inspector, save } = this.#parts;
    const selection = store.get("selection");
    if (!selection) return null;
    const layer = wiring.layer(selection.layer);
    const turn = (id: string, label: string, path: string, by: number, isPossible: boolean) =>
      html`<button type="button" id=${id} class="icon-button" aria-label=${label} title=${label}
        aria-disabled=${!isPossible} @click=${() => moves.toLayer(by)}>${icon(path)}</button>`;
    const name = layer.name.split(/(?<=\.)/).map((part) => html`${part}<wbr>`);
    const tabs = radios({
      name: "level",
      label: _("How closely to look"),
      options: { layer: _("Layer"), filter: filterTabOf(layer), unit: _("Unit") },
      chosen: selection.level,
      choose: (level) => store.select({ ...selection, level }),
    });
    return html`
      <div class="title">
        ${turn("earlier", _("Earlier layer"), "M12 5l-5 5 5 5", -1, this.#hasEarlier.value)}
        ${turn("later", _("Later layer"), "M8 5l5 5-5 5", 1, this.#hasLater.value)}
        <h2 id="inspector-name" translate="no">${name}</h2>
        <b id="inspector-value" class="value">${follow(() => inspector.value.value)}</b>
        ${iconButton("export", _("Save, or copy as code"), SAVE, save)}
        ${iconButton("close", _("Close"), CROSS, () => inspector.close())}
      </div>
      ${tabs}
      ${selection.level === "layer" ? null : this.#place(selection, layer)}`;
  }

  #place(selection: Selection, layer: Layer) {
    const { player } = this.#parts.inspector;
    const queries = queriesOf(layer);
    const [map, ...cell] = hasMaps(layer) ? placeOnGrid(layer, selection.at) : [selection.at];
    const [maps, ...sides] = hasMaps(layer) ? shapeAsMaps(layer) : [sizeOf(layer.shape)];
    const indices = [Math.floor(map / queries), ...cell];
    const sizes = [maps / queries, ...sides];
    const mistake = this.#mistake.value?.selection === selection ? this.#mistake.value.words : "";
    const steppers = upTo(selection.level === "unit" ? indices.length : 1).map((axis) =>
      this.#stepper(selection, axis, indices[axis], sizes[axis] - 1, !!mistake),
    );
    const label = player.isPlaying ? _("Pause") : _("Play");
    return html`<div id="place" class="place">
      ${steppers}
      <button type="button" id="play" class="play ${player.isPlaying ? "playing" : ""}"
        aria-label=${label} title=${label} ?hidden=${!player.cells} @click=${() => player.toggle()}>
        ${icon("M7 4.5v11l8.5-5.5z")}${icon("M6.5 5h1.5v10H6.5zM12 5h1.5v10H12z")}
      </button>
      <p id="place-problem" class="problem" role="alert">${mistake}</p>
    </div>`;
  }

  #stepper(selection: Selection, axis: number, index: number, last: number, keepsText: boolean) {
    const { wiring, moves } = this.#parts;
    const layer = wiring.layer(selection.layer);
    const first = queriesOf(layer) > 1 ? _("Head") : hasMaps(layer) ? _("Map") : _("Unit");
    const [name, less, more] = [
      [first, _("Previous"), _("Next")],
      [_("Row"), _("Up"), _("Down")],
      [_("Column"), _("Left"), _("Right")],
    ][axis];
    const type = ({ target }: Event) => {
      const { validity, valueAsNumber } = target as HTMLInputElement;
      const words = _("%(name)s: use a whole number from 0 to %(last)s.", {
        name,
        last: `${last}`,
      });
      if (validity.valid) moves.along(axis, valueAsNumber - index);
      this.#mistake.value = validity.valid ? null : { selection, words };
    };
    const step = (label: string, path: string, by: number) =>
      html`<button type="button" aria-label=${label} tabindex="-1"
        @click=${() => moves.along(axis, by)}>${icon(path)}</button>`;
    return html`<div class="stepper">
      <label for="axis-${axis}">${name}</label>
      ${step(less, "M6 10h8", -1)}
      <input type="number" id="axis-${axis}" min="0" max=${last} inputmode="numeric" required
        autocomplete="off" .value=${keepsText ? noChange : live(String(index))} @change=${type}>
      ${step(more, "M6 10h8M10 6v8", 1)}
    </div>`;
  }
}

function filterTabOf(layer: Layer) {
  if (kindOf(layer).hasKernels) return _("Filter");
  if (hasFilters(layer)) return _("Weights");
  return hasMaps(layer) ? _("Map") : _("Patches");
}
