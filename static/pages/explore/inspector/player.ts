/** Slides the selection across its map, cell by cell, as the kernel does. */

import { sizeOf } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { isMaps } from "../../../engine/reads.ts";
import { showPlaying } from "../../../state/switches.ts";
import type { Store } from "../store.ts";
import type { Wiring } from "../wiring.ts";

/** A map takes about `whole` to cross, within these limits for one step. */
const PACE_MS = { whole: 25_000, least: 50, most: 600 };

export class Player {
  #button = find("#play", HTMLButtonElement);
  #store;
  #wiring;
  #isReady;
  #changed;
  #timer = 0;

  /** @param isReady whether the last step's working has been shown */
  constructor(
    store: Store,
    wiring: Wiring,
    isReady: () => boolean,
    changed: (isPlaying: boolean) => void,
  ) {
    this.#store = store;
    this.#wiring = wiring;
    this.#isReady = isReady;
    this.#changed = changed;
    this.#button.addEventListener("click", () => this.toggle());
    store.catchUp(({ selection }, before, gesture) => {
      if (selection !== before.selection && gesture !== "play") this.stop();
      this.#button.hidden = !this.#cells();
    });
    document.addEventListener("visibilitychange", () => this.stop());
    addEventListener("popstate", () => this.stop());
  }

  get isPlaying() {
    return this.#timer !== 0;
  }

  toggle() {
    const { selection } = this.#store.state;
    const cells = this.#cells();
    if (this.isPlaying) return this.stop();
    if (!selection || !cells) return;
    // From a filter, or from the end, it starts at the top left.
    const done = selection.at % cells;
    const at = selection.level === "unit" && done < cells - 1 ? selection.at : selection.at - done;
    this.#store.select({ ...selection, at, level: "unit" });
    const pace = Math.min(PACE_MS.most, Math.max(PACE_MS.least, PACE_MS.whole / cells));
    this.#show(setInterval(() => this.#step(cells), pace));
  }

  stop() {
    if (!this.isPlaying) return;
    clearInterval(this.#timer);
    this.#show(0);
  }

  #step(cells: number) {
    const { selection } = this.#store.state;
    if (!selection || (selection.at + 1) % cells === 0) this.stop();
    else if (this.#isReady()) this.#store.select({ ...selection, at: selection.at + 1 }, "play");
  }

  /** The number of cells in the selected map, or 0 if there is none. */
  #cells() {
    const { selection } = this.#store.state;
    const layer = selection && this.#wiring.layer(selection.layer);
    return layer && isMaps(layer) ? sizeOf(layer.shape.slice(1)) : 0;
  }

  #show(timer: number) {
    this.#timer = timer;
    showPlaying(this.isPlaying);
    find("#slide", HTMLElement).ariaPressed = String(this.isPlaying);
    this.#changed(this.isPlaying);
  }
}
