/** A window that slides over one map while another fills in, with the arithmetic between them. */

import { batch, computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { argmax } from "../common/arrays.ts";
import { reducedMotion } from "../common/motion.ts";
import { _ } from "../common/text.ts";
import type { Load } from "./loader.ts";
import { numberedMap, oneCell, operator, placeIn, total } from "./map-row.ts";
import { mapView } from "./map-view.ts";
import { type Paintable, type Plane, sidesOf } from "./paint.ts";
import { Playback } from "./playback.ts";
import { roundingNote } from "./working.ts";

/** What one cell of the result read. `sum` says how its value follows from that. */
type WindowSum = { rows: number[]; columns: number[]; patch: Plane; kernel?: Plane; sum: string };

export interface SlidingMaps {
  captions: { source: string; result: string; kernel?: string };
  source: Paintable;
  result: Plane;
  windowAt: (place: number[]) => WindowSum | Promise<WindowSum>;
  /** The cell to rest on; by default, the largest. */
  rest?: number;
}

const PLAY_MS = 7000;
/** A wider window has no room for three decimals. */
const FINE_COLUMNS = 3;

export class Sliding {
  #playback = new Playback();
  /** The cell that the user, or the playing, has chosen. */
  #at = signal<number | null>(null);
  /** Whether the result is made only up to that cell, as it is while it plays or is paused. */
  #isMaking = signal(false);
  #maps;
  #shown;

  constructor(load: Load, maps: () => SlidingMaps | undefined) {
    this.#maps = computed(maps);
    const chosen = () =>
      this.#maps.value && {
        ...this.#maps.value,
        at: this.#at.value,
        isMaking: this.#isMaking.value,
      };
    this.#shown = load(chosen, async ({ at: wanted, isMaking, ...maps }) => {
      const { result, windowAt, rest = argmax(result.values) } = maps;
      const at = Math.min(wanted ?? rest, result.values.length - 1);
      const place = placeIn(result.columns, at);
      const values = isMaking
        ? Float64Array.from(result.values).fill(Number.NaN, at + 1)
        : result.values;
      try {
        return { ...maps, ...(await windowAt(place)), result: { ...result, values }, at, place };
      } catch (error) {
        this.#playback.pause();
        throw error;
      }
    });
  }

  view() {
    if (!this.#shown.value) return null;
    const { captions, source, result, at, place, rows, columns, patch, kernel, sum } =
      this.#shown.value;
    const isLone = result.values.length === 1;
    // A result that is one of the window's own numbers must be printed as that one is.
    const isFine = !kernel && patch.columns <= FINE_COLUMNS;
    return html`
      <div class="map-row sliding">
        ${mapView(source, {
          caption: captions.source,
          hasLegend: true,
          marked: [rows, columns],
          pointing: { choose: this.#chooserOn(source, result), isSkipped: true },
        })}
        <div class="arithmetic">
          ${numberedMap(patch, { caption: _("Window"), isFine })}
          ${kernel && numberedMap(kernel, { caption: captions.kernel ?? _("× the filter") })}
          <div class="outcome">
            ${total(sum, result.values[at])}${roundingNote("numbers")}
            ${isLone ? null : this.#playback.button(() => this.#play())}
          </div>
        </div>
        ${operator("→")}
        ${mapView(result, {
          caption: captions.result,
          className: isLone ? "lone" : "",
          hasLegend: true,
          marked: oneCell(place),
          pointing: { choose: this.#chooserOn(result, result) },
        })}
      </div>`;
  }

  /** Starts by itself, unless the user has asked for less motion. */
  start() {
    if (!reducedMotion.matches) this.#play();
  }

  /** Ends the playing, and shows the whole map. */
  stop() {
    if (this.#isMaking.peek()) this.#choose(null);
  }

  #play() {
    const cells = () => this.#maps.peek()?.result.values.length ?? 1;
    const done = this.#isMaking.peek() ? (this.#at.peek() ?? 0) / cells() : 0;
    this.#moveTo(Math.round(done * cells()), true);
    this.#playback.play((1 - done) * PLAY_MS, (share) => {
      const isLone = this.#maps.peek() && cells() === 1;
      if (share === 1 || isLone) this.#choose(null);
      else this.#at.value = Math.floor((done + share * (1 - done)) * cells());
    });
  }

  /** Pointing at either map chooses the nearest cell, for a window that lies evenly about it. */
  #chooserOn(map: Paintable, result: Plane) {
    const [from, to] = [map, result].map(sidesOf);
    const along = (at: number, axis: number) => Math.floor(((at + 0.5) * to[axis]) / from[axis]);
    return (row: number, column: number, isHover: boolean) => {
      // A mouse that only passes over leaves a map that is being made alone.
      if (isHover && this.#isMaking.peek()) return;
      this.#choose(along(row, 0) * result.columns + along(column, 1));
    };
  }

  #choose(at: number | null) {
    this.#playback.pause();
    this.#moveTo(at, false);
  }

  #moveTo(at: number | null, isMaking: boolean) {
    batch(() => {
      this.#at.value = at;
      this.#isMaking.value = isMaking;
    });
  }
}
