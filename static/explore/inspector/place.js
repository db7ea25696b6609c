/**
 * Where the inspector goes, so that it covers no map: beside the network on a wide page, and
 * otherwise below the layer that it is about.
 */

import { find } from "../../common/dom.js";

/** @import {Stage} from "../stage/stage.js" */
/** @import {Gesture, Selection} from "../store.js" */

/** The style sheets lay the layers side by side from this size up. */
const wide = matchMedia("(width >= 1240px) and (height >= 560px)");
/** Pixels of the screen's height. What the inspector leaves shows where the edges come from. */
const ROOM = { inspector: 440, source: 170 };

export class Place {
  #network = find(".network", HTMLElement);
  #board = find(".board", HTMLElement);
  #element;
  #stage;
  /** @type {Selection | null} */
  #selection = null;

  /**
   * @param {HTMLElement} element
   * @param {Stage} stage
   */
  constructor(element, stage) {
    this.#element = element;
    this.#stage = stage;
    wide.addEventListener("change", () => this.#move());
  }

  /**
   * @param {Selection} selection
   * @param {boolean} isElsewhere whether its layer or the view is another than before
   * @param {Gesture} [gesture]
   */
  follow(selection, isElsewhere, gesture) {
    this.#selection = selection;
    if (wide.matches || gesture === "play") return void this.#move();
    this.#stage.settle(); // Layers that were hidden or resized must be in place first.
    const anchor = this.#move();
    if (!isElsewhere || !anchor) return;
    // On a phone the pad stays at the top of the screen, and the layer goes just below it.
    const covered =
      getComputedStyle(this.#board).position === "sticky" ? this.#board.offsetHeight : 0;
    const { top, height } = anchor.getBoundingClientRect();
    const spare = innerHeight - covered - height - ROOM.inspector;
    scrollBy({ top: top - covered - Math.max(0, Math.min(spare, ROOM.source)) });
  }

  #move() {
    if (!this.#selection) return null;
    const anchor = wide.matches ? this.#network : this.#stage.anchorFor(this.#selection.layer);
    if (anchor.nextElementSibling !== this.#element) {
      const focused = this.#element.querySelector(":focus");
      anchor.after(this.#element);
      if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
      this.#stage.remeasure();
    }
    return anchor;
  }
}
