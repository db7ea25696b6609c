/** What stands between and above the columns: the stages' titles, and a tab for each hidden minor layer. */

import { make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { Folds } from "../folds.ts";
import { type Span, stagesOf } from "../stages.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Wiring } from "../wiring.ts";
import { stretch } from "./bands.ts";

/** A title has two lines, and the longer takes about this share of it. */
const LONGER_LINE = 0.6;

export class Signposts {
  #titles: (Span & { element: HTMLElement })[] = [];
  #tabs: { element: HTMLElement; after: number }[] = [];
  #wiring;
  #minor;
  #unhide;

  constructor(wiring: Wiring, folds: Folds, unhide: (layer: Layer) => void) {
    this.#wiring = wiring;
    this.#minor = folds.minor.map((name) => wiring.layer(name));
    this.#unhide = unhide;
  }

  /** @param columns none, for no signposts */
  arrange(columns: VisibleLayer[][]) {
    this.#titles = stagesOf(this.#wiring, columns).map((span) => ({
      ...span,
      element: make("p", "stage-title", span.title),
    }));
    const columnOf = (name: string) =>
      columns.findIndex((own) => own.some((one) => one.name === name));
    this.#tabs = this.#minor.flatMap((layer) => {
      const after = columnOf(layer.sources[0]);
      if (after < 0 || columnOf(layer.name) >= 0) return [];
      const element = make("button", "minor", make("span", "", layer.name));
      element.translate = false;
      element.title = element.ariaLabel = _("Show %(name)s", { name: layer.name });
      element.addEventListener("click", () => this.#unhide(layer));
      return [{ element, after }];
    });
  }

  before(column: number) {
    return this.#titles.filter(({ first }) => first === column).map(({ element }) => element);
  }

  after(column: number) {
    return this.#tabs.filter(({ after }) => after === column).map(({ element }) => element);
  }

  /** The width that a column needs for its part of a title. */
  leastWidth(column: number) {
    const own = this.#titles.find(({ first, last }) => first <= column && column <= last);
    if (!own) return 0;
    const [word, line] = ["min-content", "max-content"].map((width) => {
      own.element.style.setProperty("--width", width);
      return own.element.offsetWidth;
    });
    return word && (2 + Math.max(word, LONGER_LINE * line)) / (own.last + 1 - own.first);
  }

  /** @param gap between columns */
  tabsWidth(gap: number) {
    return this.#tabs.reduce((total, { element }) => {
      const margins = 2 * Number.parseFloat(getComputedStyle(element).marginLeft);
      return total + (element.offsetWidth && element.offsetWidth + margins + gap);
    }, 0);
  }

  /** @param columns side by side */
  stretchOver(columns: HTMLElement[]) {
    for (const [at, { style }] of columns.entries()) style.minWidth = `${this.leastWidth(at)}px`;
    for (const { element, first, last } of this.#titles)
      stretch(element, columns[first], columns[last]);
  }
}
