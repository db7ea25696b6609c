/** A sheet's output grids. With the answers hidden, they are for the class to fill in and check. */

import { make, setText } from "../../common/dom.js";
import { Refusal, reasonFor } from "../../common/http.js";
import { _ } from "../../common/text.js";
import { readNumber } from "../../common/typed.js";
import { Grid } from "./grid.js";

/** @import {Cell, Context} from "../types.js" */
/** @import {Look} from "./grid.js" */

/** An answer to two decimals is right. */
const TOLERANCE = 0.005 + 1e-9;

export class Results {
  #score = make("span", "score");
  #button = make("button", "button main", _("Check"));
  checker = make("div", "checker", this.#button, this.#score);
  /** @type {Map<string, Grid>} */
  #grids = new Map();
  /** @type {Map<Grid, number[]>} */
  #answers = new Map();
  #context;

  /** @param {Context<any>} context */
  constructor(context) {
    this.#context = context;
    this.checker.hidden = true;
    this.#score.role = "status";
    this.#button.addEventListener("click", () =>
      this.#check().catch((error) => setText(this.#score, reasonFor(error))),
    );
  }

  /**
   * @param {number} plane
   * @param {string} [lane] tells apart grids that share their cells' places
   */
  at(plane, lane = "") {
    const grid = this.#grids.get(plane + lane) ?? this.#make(plane);
    this.#grids.set(plane + lane, grid);
    return grid;
  }

  /**
   * @param {Grid} grid
   * @param {number[][]} values
   * @param {Look} look
   */
  show(grid, values, look) {
    grid.show(values, { ...look, kind: look.isHidden ? "answer" : "pick" });
    const isSame = String(this.#answers.get(grid)) === String(values.flat());
    this.checker.hidden = !look.isHidden;
    if (isSame || !look.isHidden) return grid;
    this.#answers.set(grid, values.flat());
    for (const cell of grid.cells) judge(cell, null);
    setText(this.#score, _("Fill in the outputs, to two decimals."));
    return grid;
  }

  /** @param {number} plane */
  #make(plane) {
    const grid = new Grid();
    /** @param {Event} event */
    const cellOf = ({ target }) => {
      const place = grid.placeOf(target);
      return place && /** @type {Cell} */ ([plane, ...place]);
    };
    follow(grid.element, this.#context, cellOf);
    grid.element.addEventListener("input", ({ target }) =>
      judge(/** @type {HTMLElement} */ (target), null),
    );
    return grid;
  }

  async #check() {
    const cells = [...this.#answers].flatMap(([grid, answers]) =>
      grid.element.isConnected ? grid.cells.map((cell, i) => ({ cell, answer: answers[i] })) : [],
    );
    let right = 0;
    for (const { cell, answer } of cells) {
      const text = /** @type {HTMLInputElement} */ (cell).value?.trim();
      if (!text) continue;
      const guess = await readNumber(text).catch((error) => {
        if (error instanceof Refusal) return Number.NaN;
        throw error;
      });
      const isRight = Math.abs(guess - answer) <= TOLERANCE;
      judge(cell, isRight);
      right += Number(isRight);
    }
    setText(this.#score, _("%(right)s of %(all)s right.", { right, all: cells.length }));
  }
}

/**
 * Pointing previews a cell's working; a click or the keyboard makes it stay.
 * @param {HTMLElement} element
 * @param {Context<any>} context
 * @param {(event: Event) => Cell | null} cellOf
 */
export function follow(element, context, cellOf) {
  for (const type of ["focusin", "click"]) {
    element.addEventListener(type, (event) => {
      const cell = cellOf(event);
      if (cell) context.pick(cell);
    });
  }
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") context.point(cellOf(event));
  });
  element.addEventListener("pointerleave", () => context.point(null));
}

/**
 * @param {HTMLElement} cell
 * @param {boolean | null} isRight
 */
function judge(cell, isRight) {
  cell.classList.toggle("right", isRight === true);
  cell.ariaInvalid = isRight === false ? "true" : null;
}
