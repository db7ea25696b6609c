/**
 * Where the inspector goes, so that it covers no map: beside the network on a wide page, and
 * otherwise below the layer that it is about.
 */

import { find } from "../../../common/dom.ts";
import { coveredHeight } from "../../../components/input/landing.ts";
import type { Gesture } from "../../../state/store.ts";
import { displayIs } from "../../../state/switches.ts";
import type { Stage } from "../stage/stage.ts";
import type { Selection } from "../store.ts";

/** Pixels of the screen's height. What the inspector leaves shows where the edges come from. */
const ROOM = { inspector: 440, source: 170, margin: 36 };

export class Placement {
  #network = find(".network", HTMLElement);
  #element;
  #stage;
  #selection: Selection | null = null;

  constructor(element: HTMLElement, stage: Stage) {
    this.#element = element;
    this.#stage = stage;
    addEventListener("displaychange", () => {
      if (this.#selection && !element.hidden) this.moveTo(this.#selection, true);
    });
  }

  /** @param isElsewhere whether its layer or the view is another than before */
  moveTo(selection: Selection, isElsewhere: boolean, gesture?: Gesture) {
    this.#selection = selection;
    this.#move(); // Left beside the network, it would squeeze the layers as they are arranged.
    if (displayIs("across") || gesture === "play") return;
    this.#stage.flush(); // Layers that were hidden or resized must be in place first.
    const anchor = this.#move();
    if (!isElsewhere || !anchor) return;
    const { top, height } = anchor.getBoundingClientRect();
    const spare = innerHeight - coveredHeight() - height - ROOM.inspector;
    // Short of room, the layer gives up what lies above the selected map, if one is selected.
    const plane = this.#stage.surface.locate(selection)?.spot.matrix.f ?? 0;
    const above = this.#stage.cursor.getBoundingClientRect().top + plane - top - ROOM.margin;
    const yielded = selection.level === "layer" ? 0 : Math.max(0, above);
    const lead = spare > 0 ? Math.min(spare, ROOM.source) : Math.max(spare, -yielded);
    scrollBy({ top: top - coveredHeight() - lead });
  }

  /** For one who is following terms, the whole working matters more than the layer above it. */
  favourWorking() {
    const [body, result] = [".body", ".ledger"].map((part) =>
      this.#element.querySelector(part)?.getBoundingClientRect(),
    );
    if (displayIs("across") || !body || !result) return;
    const hidden = result.bottom + ROOM.margin - innerHeight;
    scrollBy({ top: Math.max(0, Math.min(body.top - coveredHeight(), hidden)) });
  }

  #move() {
    if (!this.#selection) return null;
    const anchor = displayIs("across")
      ? this.#network
      : this.#stage.anchorFor(this.#selection.layer);
    if (anchor.nextElementSibling !== this.#element) {
      const focused = this.#element.querySelector(":focus");
      anchor.after(this.#element);
      if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
      this.#stage.remeasure();
    }
    return anchor;
  }
}
