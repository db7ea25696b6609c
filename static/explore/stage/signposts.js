/** What stands between and above the columns: the stages' titles, and a tab for each hidden minor layer. */

import { make } from "../../common/dom.js";
import { _ } from "../../common/text.js";
import { stagesOf } from "../stages.js";
import { stretch } from "./bands.js";

/** @import {Layer} from "../../engine/engine.js" */
/** @import {Folds} from "../folds.js" */
/** @import {Span} from "../stages.js" */
/** @import {VisibleLayer} from "../visible-layers.js" */
/** @import {Wiring} from "../wiring.js" */

/** A title has two lines, and the longer takes about this share of it. */
const LONGER_LINE = 0.6;

export class Signposts {
  /** @type {(Span & {element: HTMLElement})[]} */
  #titles = [];
  /** @type {{element: HTMLElement, after: number}[]} */
  #tabs = [];
  #wiring;
  #minor;
  #unhide;

  /**
   * @param {Wiring} wiring
   * @param {Folds} folds
   * @param {(layer: Layer) => void} unhide
   */
  constructor(wiring, folds, unhide) {
    this.#wiring = wiring;
    this.#minor = folds.minor.map((name) => wiring.layer(name));
    this.#unhide = unhide;
  }

  /** @param {VisibleLayer[][]} columns none, for no signposts */
  arrange(columns) {
    this.#titles = stagesOf(this.#wiring, columns).map((span) => ({
      ...span,
      element: make("p", "stage-title", span.title),
    }));
    /** @param {string} name */
    const columnOf = (name) => columns.findIndex((own) => own.some((one) => one.name === name));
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

  /** @param {number} column */
  before(column) {
    return this.#titles.filter(({ first }) => first === column).map(({ element }) => element);
  }

  /** @param {number} column */
  after(column) {
    return this.#tabs.filter(({ after }) => after === column).map(({ element }) => element);
  }

  /**
   * The width that a column needs for its part of a title.
   * @param {number} column
   */
  leastWidth(column) {
    const own = this.#titles.find(({ first, last }) => first <= column && column <= last);
    if (!own) return 0;
    const [word, line] = ["min-content", "max-content"].map((width) => {
      own.element.style.setProperty("--width", width);
      return own.element.offsetWidth;
    });
    return word && (2 + Math.max(word, LONGER_LINE * line)) / (own.last + 1 - own.first);
  }

  /** @param {number} gap between columns */
  tabsWidth(gap) {
    return this.#tabs.reduce((total, { element }) => {
      const margins = 2 * Number.parseFloat(getComputedStyle(element).marginLeft);
      return total + (element.offsetWidth && element.offsetWidth + margins + gap);
    }, 0);
  }

  /** @param {HTMLElement[]} columns side by side */
  stretchOver(columns) {
    for (const [at, { style }] of columns.entries()) style.minWidth = `${this.leastWidth(at)}px`;
    for (const { element, first, last } of this.#titles)
      stretch(element, columns[first], columns[last]);
  }
}
