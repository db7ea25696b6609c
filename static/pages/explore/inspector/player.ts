/** Slides the selection across its map, cell by cell, as the kernel does. */

import { signal } from "@preact/signals-core";
import { clamp, sizeOf } from "../../../common/arrays.ts";
import { isMaps } from "../../../engine/reads.ts";
import { watch } from "../../../state/store.ts";
import type { Parts } from "../parts.ts";
import type { Choices } from "./context.ts";

/** A map takes about `whole` to cross, within these limits for one step. */
const PACE_MS = { whole: 25_000, least: 50, most: 600 };

export class Player {
  #timer = signal(0);
  #parts;
  #shown;

  /** @param shown gives the choices of the last step's working, once that has been shown */
  constructor(parts: Parts, shown: () => Choices | null) {
    this.#parts = parts;
    this.#shown = shown;
    parts.store.subscribe(({ selection }, before, gesture) => {
      if (selection !== before.selection && gesture !== "play") this.stop();
    });
    watch(
      () => this.isPlaying,
      (isPlaying) => parts.stage.setPlaying(isPlaying),
    );
    document.addEventListener("visibilitychange", () => this.stop());
    addEventListener("popstate", () => this.stop());
  }

  get isPlaying() {
    return this.#timer.value !== 0;
  }

  /** The number of cells in the selected map, or 0 if there is none. */
  get cells() {
    const selection = this.#parts.store.get("selection");
    const layer = selection && this.#parts.wiring.layer(selection.layer);
    return layer && isMaps(layer) ? sizeOf(layer.shape.slice(1)) : 0;
  }

  toggle() {
    const { store } = this.#parts;
    const { selection } = store.state;
    const { cells } = this;
    if (this.isPlaying) return this.stop();
    if (!selection || !cells) return;
    // From a filter, or from the end, it starts at the top left.
    const done = selection.at % cells;
    const at = selection.level === "unit" && done < cells - 1 ? selection.at : selection.at - done;
    store.select({ ...selection, at, level: "unit" });
    const pace = clamp(PACE_MS.whole / cells, PACE_MS.least, PACE_MS.most);
    this.#timer.value = setInterval(() => this.#step(), pace);
  }

  stop() {
    clearInterval(this.#timer.value);
    this.#timer.value = 0;
  }

  #step() {
    const { store } = this.#parts;
    const { selection } = store.state;
    if (!selection || (selection.at + 1) % this.cells === 0) return this.stop();
    const shown = this.#shown();
    // The unit changes with each step; the kernel on show should not.
    if (shown)
      store.select({ ...selection, at: selection.at + 1, kernel: shown.shownKernel }, "play");
  }
}
