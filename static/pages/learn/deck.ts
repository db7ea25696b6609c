/** A lesson's figures as slides: in Present or a frame, one of them is shown alone. */

import { argmax } from "../../common/arrays.ts";
import { find, isTyping } from "../../common/dom.ts";
import { coveredHeight, isFromLink } from "../../components/input/landing.ts";
import { displayIs } from "../../state/switches.ts";

/** A presenter's clicker sends the page keys, or the arrows. */
const KEYS: Record<string, number> = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };
/** In a link, this stands for a lesson's last figure. */
export const LAST = "last";

export class Deck {
  names;
  /** The figure that the link names. */
  linked: string | null = null;
  #figures;
  #changed;

  constructor(figures: HTMLElement[], changed: () => void) {
    this.#figures = figures;
    this.#changed = changed;
    this.names = figures.map(({ dataset }) => dataset.figure ?? "");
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

  restore(name: string | null) {
    const isNew = name !== this.linked;
    this.linked = name;
    for (const [i, figure] of this.#figures.entries())
      figure.toggleAttribute("data-subject", i === this.#place);
    if (name && isNew && isFromLink()) this.scrollToFigure();
  }

  /** Its height is not known until it has loaded, so it goes to the top. */
  scrollToFigure() {
    scrollBy({ top: this.#figures[this.#place].getBoundingClientRect().top - coveredHeight() });
  }

  /** On a page that scrolls, the reader's figure is the one that fills most of the screen. */
  chooseNearest() {
    const seen = this.#figures.map((figure) => {
      const { top, bottom } = figure.getBoundingClientRect();
      return Math.min(bottom, innerHeight) - Math.max(top, 0);
    });
    if (seen[argmax(seen)] > 0) this.linked = this.names[argmax(seen)];
    this.restore(this.linked);
  }

  get #place() {
    return this.linked === LAST
      ? this.names.length - 1
      : Math.max(0, this.names.indexOf(this.linked ?? ""));
  }

  /** Past either end lies another lesson. */
  #move(by: number) {
    const name = this.names[this.#place + by];
    const lesson = document.querySelector(by > 0 ? "[rel=next]" : "[rel=prev]");
    if (name) {
      this.restore(name);
      this.#changed();
    } else if (lesson instanceof HTMLAnchorElement) {
      if (by < 0) lesson.hash = `figure=${LAST}&${lesson.hash.slice(1)}`;
      lesson.click();
    }
  }
}
