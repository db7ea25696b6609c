/** One array of a tab's document, as grids to type in, paste into and drop on. */

import { make } from "../../../common/dom.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { _, dimensions } from "../../../common/text.ts";
import { plainNumber, readMatrix } from "../../../components/input/typed.ts";
import { textOf } from "../../../components/read-file.ts";
import {
  partAt,
  replaced,
  resized,
  shapeOf,
  valuesOf,
  written,
} from "../../../engine/playground/nested.ts";
import { requireRoom } from "../../../engine/playground/rules.ts";
import type { Context } from "../types.ts";
import { Grid, type Look } from "./grid.ts";
import { editAsText } from "./text-dialog.ts";
import { listenForTyping } from "./typing.ts";

export class Editor {
  #grids: Map<string, Grid> = new Map();
  #context;
  #key;
  #change;
  #read;

  /**
   * @param key the field of the document
   * @param change all that changes with it
   * @param read the field in the shape in which it is shown
   */
  constructor(
    context: Context<any>,
    key: string,
    change: (array: any[]) => object = (array) => ({ [key]: array }),
    read: (field: any[]) => any[] = (field) => field,
  ) {
    this.#read = read;
    this.#context = context;
    this.#key = key;
    this.#change = change;
  }

  get #array(): any[] {
    return this.#read(this.#context.doc()[this.#key]);
  }

  /**
   * The grid of one plane.
   * @param plane its place among the leading axes
   */
  at(plane: number[] = []) {
    const grid = this.#grids.get(plane.join()) ?? this.#make(plane);
    this.#grids.set(plane.join(), grid);
    return grid;
  }

  show(look: Look, plane: number[] = []) {
    const values = partAt(this.#array, plane);
    return this.at(plane).show(this.#isLine ? [values] : values, { ...look, kind: "edit" });
  }

  /**
   * What cannot be used opens as text, beside the reason.
   * @param cell where a lone number or row goes
   */
  async receive(transfer: DataTransfer, plane: number[] = [], cell?: number[]) {
    const text = await textOf(transfer).catch((error) => this.#context.tell(reasonFor(error)));
    if (!text) return;
    await this.#take(text, plane, cell).catch((error) =>
      this.#asText(plane, text, reasonFor(error)),
    );
  }

  get #isLine() {
    return shapeOf(this.#array).length === 1;
  }

  #make(plane: number[]) {
    const grid = new Grid();
    const { element } = grid;
    const button = make("button", "as-text unpictured", _("Text"));
    button.title = _("Paste or copy this grid as text");
    button.addEventListener("click", () =>
      this.#asText(plane, written(partAt(this.#array, plane))),
    );
    grid.caption.append(button);
    const placeOf = (cell: number[]) => [...plane, ...cell.slice(this.#isLine ? 1 : 0)];
    listenForTyping(grid, {
      get: (cell) => partAt(this.#array, placeOf(cell)),
      set: (cell, value) => {
        const place = placeOf(cell);
        const isSame = value === partAt(this.#array, place);
        const change = isSame ? {} : this.#change(replaced(this.#array, place, value));
        this.#context.update(change, `type ${this.#key} ${place}`);
      },
    });
    element.addEventListener("paste", (event) => {
      const transfer = event.clipboardData;
      if (!transfer) return;
      event.stopPropagation();
      // One number goes into its cell as if it were typed, with a decimal point or a comma.
      const text = transfer.getData("text/plain").replace(/(?<=\d),(?=\d)/, ".");
      if (plainNumber(text) !== null) return;
      event.preventDefault();
      this.receive(transfer, plane, grid.placeOf(event.target)?.slice(this.#isLine ? 1 : 0));
    });
    element.addEventListener("drop", (event) => {
      if (!event.dataTransfer || event.dataTransfer.files[0]?.type.startsWith("image/")) return;
      event.preventDefault();
      event.stopPropagation();
      this.receive(event.dataTransfer, plane);
    });
    return grid;
  }

  async #take(text: string, plane: number[], cell?: number[]) {
    const { matrix, notes } = await readMatrix(text);
    const grid = this.at(plane);
    const focused = grid.cells.find((each) => each.matches(":focus"));
    // Leaving a cell reads its text once more, so that must come first.
    focused?.blur();
    const values = valuesOf(matrix);
    const isRow =
      shapeOf(matrix).at(-1) === values.length && values.length === shapeOf(this.#array).at(-1);
    let array: any[];
    if (cell && values.length === 1) {
      array = replaced(this.#array, [...plane, ...cell], values[0]);
      if (focused instanceof HTMLInputElement) focused.setCustomValidity("");
    } else if (cell && isRow && grid.cells.length > values.length) {
      array = replaced(this.#array, [...plane, cell[0]], values);
      notes.push(
        _("That filled row %(row)s. To replace the whole grid with one row, use its Text button.", {
          row: cell[0],
        }),
      );
      grid.forgetMistakes(cell[0]);
    } else {
      array = this.#holding(matrix, plane);
      grid.forgetMistakes();
    }
    this.#context.update(this.#change(array));
    if (focused) (focused.isConnected ? focused : grid.cells[0]).focus();
    this.#context.tell(notes.join(" "));
  }

  /** A matrix with fewer axes than the array replaces its own part, and gives the rest its size. */
  #holding(matrix: any[], plane: number[]) {
    const [values, shape] = [valuesOf(matrix), shapeOf(this.#array)];
    const isOneLine = shapeOf(matrix).includes(values.length);
    const part = this.#isLine && isOneLine ? values : Array.isArray(matrix[0]) ? matrix : [matrix];
    const own = shapeOf(part);
    const outer = shape.length - own.length;
    if (outer < 0) {
      const about = { shape: dimensions(own), axes: shape.length };
      throw new Refusal(
        this.#isLine
          ? _("That is %(shape)s, and this grid takes one row.", about)
          : _("That is %(shape)s, and this grid takes %(axes)s axes at most.", about),
      );
    }
    const wanted = [...shape.slice(0, outer), ...own];
    requireRoom(wanted);
    return replaced(resized(this.#array, wanted), plane.slice(0, outer), part);
  }

  #asText(plane: number[], text: string, problem?: string) {
    const title = this.#grids.get(plane.join())?.title ?? _("Input");
    editAsText(title, text, (mended) => this.#take(mended, plane), problem);
  }
}
