/** A tab's output grids. With the answers hidden, they are for the class to fill in and check. */

import { make, setText } from "../../common/dom.js";
import { Refusal, reasonFor } from "../../common/errors.js";
import { _, dimensions } from "../../common/text.js";
import { isSeveral, pastedText, readMatrix, readNumber } from "../../input/typed.js";
import { shapeOf } from "../nested.js";
import { exact } from "../numbers.js";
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
  /** @type {Map<Grid, string>} under which its answers are saved */
  #keys = new Map();
  /** @type {Map<Grid, number[][]>} */
  #truths = new Map();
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
    this.#keys.set(grid, plane + lane);
    return grid;
  }

  /**
   * @param {Grid} grid
   * @param {number[][]} values
   * @param {Look} look
   */
  show(grid, values, look) {
    // Colours alone would show nothing of a grid that is to be filled in.
    grid.show(
      values,
      look.isHidden ? { ...look, kind: "answer", room: Infinity } : { ...look, kind: "pick" },
    );
    this.checker.hidden = !look.isHidden;
    if (!look.isHidden) return grid;
    const typed = this.#context.answers[this.#keys.get(grid) ?? ""] ?? {};
    for (const [place, text] of Object.entries(typed)) {
      const field = grid.cellAt(place.split(",").map(Number));
      if (field instanceof HTMLInputElement && field.value !== text) field.value = text;
    }
    if (JSON.stringify(this.#truths.get(grid)) === JSON.stringify(values)) return grid;
    this.#truths.set(grid, values);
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
    listenForPointing(grid.element, this.#context, cellOf);
    grid.element.addEventListener("input", ({ target }) => {
      this.#note(grid, /** @type {HTMLInputElement} */ (target));
      this.#context.answered();
    });
    grid.element.addEventListener("paste", (event) => {
      const [text, place] = [pastedText(event.clipboardData), grid.placeOf(event.target)];
      if (!(event.target instanceof HTMLInputElement) || !place || !isSeveral(text)) return;
      event.preventDefault();
      this.#paste(grid, place, text).catch((error) => this.#context.tell(reasonFor(error)));
    });
    return grid;
  }

  /**
   * @param {Grid} grid
   * @param {HTMLInputElement} field
   */
  #note(grid, field) {
    const [{ answers }, key] = [this.#context, this.#keys.get(grid) ?? ""];
    answers[key] = { ...answers[key], [String(grid.placeOf(field))]: field.value };
    judge(field, null);
  }

  /**
   * A block as large as the grid fills it; a smaller one starts at the cell that it is pasted into.
   * @param {Grid} grid
   * @param {number[]} place
   * @param {string} text
   */
  async #paste(grid, place, text) {
    const { matrix, notes } = await readMatrix(text);
    /** @type {number[][]} */
    const rows = Array.isArray(matrix[0]) ? matrix : [matrix];
    const [given, wanted] = [shapeOf(rows), shapeOf(this.#truths.get(grid))];
    const [top, left] = String(given) === String(wanted) ? [0, 0] : place;
    if (given.length > 2 || !grid.cellAt([top + given[0] - 1, left + given[1] - 1])) {
      const sizes = { given: dimensions(given), wanted: dimensions(wanted) };
      throw new Refusal(
        _("That is %(given)s numbers, which do not fit there in a %(wanted)s grid.", sizes),
      );
    }
    for (const [y, row] of rows.entries()) {
      for (const [x, value] of row.entries()) {
        const field = /** @type {HTMLInputElement} */ (grid.cellAt([top + y, left + x]));
        field.value = exact(value);
        this.#note(grid, field);
      }
    }
    this.#context.answered();
    this.#context.tell(notes.join(" "));
  }

  async #check() {
    const problem = await this.#context.problem();
    if (problem)
      throw new Refusal(_("There is nothing to check yet. %(reason)s", { reason: problem }));
    const cells = [...this.#truths].flatMap(([grid, rows]) =>
      grid.element.isConnected
        ? rows.flat().map((truth, i) => ({ cell: grid.cells[i], truth }))
        : [],
    );
    let [right, unread] = [0, ""];
    for (const { cell, truth } of cells) {
      const text = /** @type {HTMLInputElement} */ (cell).value?.trim();
      if (!text) continue;
      const guess = await readNumber(text).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        unread ||= _("%(label)s: %(reason)s", {
          label: cell.ariaLabel ?? "",
          reason: error.message,
        });
        return Number.NaN;
      });
      const isRight = Math.abs(guess - truth) <= TOLERANCE;
      judge(cell, isRight);
      right += Number(isRight);
    }
    const score = _("%(right)s of %(all)s right.", { right, all: cells.length });
    setText(this.#score, `${score} ${unread}`.trim());
  }
}

/**
 * Pointing previews a cell's working; a click or the keyboard makes it stay.
 * @param {HTMLElement} element
 * @param {Context<any>} context
 * @param {(event: Event) => Cell | null} cellOf
 */
export function listenForPointing(element, context, cellOf) {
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
