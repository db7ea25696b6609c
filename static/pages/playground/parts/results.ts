/** A tab's output grids. With the answers hidden, they are for the class to fill in and check. */

import { make, setText } from "../../../common/dom.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { exact } from "../../../common/numbers.ts";
import { _, dimensions } from "../../../common/text.ts";
import { isSeveral, pastedText, readMatrix, readNumber } from "../../../components/input/typed.ts";
import { shapeOf } from "../../../engine/playground/nested.ts";
import type { Cell } from "../../../state/playground-link.ts";
import type { Context } from "../types.ts";
import { Grid, type Look } from "./grid.ts";

/** An answer to two decimals is right. */
const TOLERANCE = 0.005 + 1e-9;

export class Results {
  #score = make("span", "score");
  #button = make("button", "button main", _("Check"));
  checker = make("div", "checker", this.#button, this.#score);
  #grids: Map<string, Grid> = new Map();
  /** Under which its answers are saved. */
  #keys: Map<Grid, string> = new Map();
  #truths: Map<Grid, number[][]> = new Map();
  #context;

  constructor(context: Context<any>) {
    this.#context = context;
    this.checker.hidden = true;
    this.#score.role = "status";
    this.#button.addEventListener("click", () =>
      this.#check().catch((error) => setText(this.#score, reasonFor(error))),
    );
  }

  /** @param lane tells apart grids that share their cells' places */
  at(plane: number, lane = "") {
    const grid = this.#grids.get(plane + lane) ?? this.#make(plane);
    this.#grids.set(plane + lane, grid);
    this.#keys.set(grid, plane + lane);
    return grid;
  }

  show(grid: Grid, values: number[][], look: Look) {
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

  #make(plane: number) {
    const grid = new Grid();
    const cellOf = ({ target }: Event) => {
      const place = grid.placeOf(target);
      return place && ([plane, ...place] as Cell);
    };
    listenForPointing(grid.element, this.#context, cellOf);
    grid.element.addEventListener("input", ({ target }) => {
      this.#note(grid, target as HTMLInputElement);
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

  #note(grid: Grid, field: HTMLInputElement) {
    const [{ answers }, key] = [this.#context, this.#keys.get(grid) ?? ""];
    answers[key] = { ...answers[key], [String(grid.placeOf(field))]: field.value };
    judge(field, null);
  }

  /**
   * A block as large as the grid fills it; a smaller one starts at the cell that it is pasted into.
   */
  async #paste(grid: Grid, place: number[], text: string) {
    const { matrix, notes } = await readMatrix(text);
    const rows: number[][] = Array.isArray(matrix[0]) ? matrix : [matrix];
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
        const field = grid.cellAt([top + y, left + x]) as HTMLInputElement;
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
      const text = (cell as HTMLInputElement).value?.trim();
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

/** Pointing previews a cell's working; a click or the keyboard makes it stay. */
export function listenForPointing(
  element: HTMLElement,
  context: Context<any>,
  cellOf: (event: Event) => Cell | null,
) {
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

function judge(cell: HTMLElement, isRight: boolean | null) {
  cell.classList.toggle("right", isRight === true);
  cell.ariaInvalid = isRight === false ? "true" : null;
}
