/** A lesson's figures as slides: in Present or a frame, one of them is shown alone. */

import { effect } from "@preact/signals-core";
import { argmax } from "../../common/arrays.ts";
import { find, isTyping } from "../../common/dom.ts";
import { coveredHeight, isFromLink } from "../../components/input/landing.ts";
import type { Store } from "../../state/store.ts";
import { displayIs } from "../../state/switches.ts";
import { LAST, type State } from "./fields.ts";

/** A presenter's clicker sends the page keys, or the arrows. */
const KEYS: Record<string, number> = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

export class Deck {
  names;
  #figures;
  #store;

  constructor(figures: HTMLElement[], store: Store<State>) {
    this.#figures = figures;
    this.#store = store;
    this.names = figures.map(({ dataset }) => dataset.figure ?? "");
    effect(() => {
      for (const [i, figure] of figures.entries())
        figure.toggleAttribute("data-subject", i === this.#place);
    });
    find("#earlier-figure", HTMLElement).addEventListener("click", () => this.#move(-1));
    find("#later-figure", HTMLElement).addEventListener("click", () => this.#move(1));
    addEventListener("keydown", (event) => {
      const { key, target, altKey, defaultPrevented } = event;
      const isOwn = key.startsWith("Arrow") && target instanceof HTMLInputElement;
      if (!displayIs("slide") || displayIs("embedded") || !(key in KEYS)) return;
      if (altKey || defaultPrevented || isOwn || isTyping(event)) return;
      event.preventDefault();
      this.#move(KEYS[key]);
    });
  }

  /** Shows what the address says. */
  arrive(state: State) {
    const isNew = state.figure !== this.#store.state.figure;
    this.#store.update(state);
    if (isNew && isFromLink()) this.scrollToFigure();
  }

  /** Its height is not known until it has loaded, so it goes to the top. */
  scrollToFigure() {
    if (!this.#store.state.figure) return;
    scrollBy({ top: this.#figures[this.#place].getBoundingClientRect().top - coveredHeight() });
  }

  /** On a page that scrolls, the reader's figure is the one that fills most of the screen. */
  chooseNearest() {
    const seen = this.#figures.map((figure) => {
      const { top, bottom } = figure.getBoundingClientRect();
      return Math.min(bottom, innerHeight) - Math.max(top, 0);
    });
    const nearest = argmax(seen);
    if (seen[nearest] > 0) this.#store.update({ figure: this.names[nearest] }, "fallback");
  }

  get #place() {
    const name = this.#store.get("figure") ?? "";
    return name === LAST ? this.names.length - 1 : Math.max(0, this.names.indexOf(name));
  }

  /** Past either end lies another lesson. */
  #move(by: number) {
    const name = this.names[this.#place + by];
    const lesson = document.querySelector(by > 0 ? "[rel=next]" : "[rel=prev]");
    if (name) {
      this.#store.update({ figure: name }, "step");
    } else if (lesson instanceof HTMLAnchorElement) {
      if (by < 0) lesson.hash = `figure=${LAST}&${lesson.hash.slice(1)}`;
      lesson.click();
    }
  }
}
