/** One array of a tab's document, as grids to type in, paste into and drop on. */

import { make } from "../../common/dom.js";
import { Refusal, reasonFor } from "../../common/errors.js";
import { _, dimensions } from "../../common/text.js";
import { plainNumber, readMatrix } from "../../input/typed.js";
import { partAt, replaced, resized, shapeOf, valuesOf, written } from "../nested.js";
import { requireRoom } from "../rules.js";
import { textOf } from "./files.js";
import { Grid } from "./grid.js";
import { editAsText } from "./text-dialog.js";
import { listenForTyping } from "./typing.js";

/** @import {Context} from "../types.js" */
/** @import {Look} from "./grid.js" */

export class Editor {
  /** @type {Map<string, Grid>} */
  #grids = new Map();
  #context;
  #key;
  #change;
  #read;

  /**
   * @param {Context<any>} context
   * @param {string} key the field of the document
   * @param {(array: any[]) => object} [change] all that changes with it
   * @param {(field: any[]) => any[]} [read] the field in the shape in which it is shown
   */
  constructor(context, key, change = (array) => ({ [key]: array }), read = (field) => field) {
    this.#read = read;
    this.#context = context;
    this.#key = key;
    this.#change = change;
  }

  /** @returns {any[]} */
  get #array() {
    return this.#read(this.#context.doc()[this.#key]);
  }

  /**
   * The grid of one plane.
   * @param {number[]} [plane] its place among the leading axes
   */
  at(plane = []) {
    const grid = this.#grids.get(plane.join()) ?? this.#make(plane);
    this.#grids.set(plane.join(), grid);
    return grid;
  }

  /**
   * @param {Look} look
   * @param {number[]} [plane]
   */
  show(look, plane = []) {
    const values = partAt(this.#array, plane);
    return this.at(plane).show(this.#isLine ? [values] : values, { ...look, kind: "edit" });
  }

  /**
   * What cannot be used opens as text, beside the reason.
   * @param {DataTransfer} transfer
   * @param {number[]} [plane]
   * @param {number[]} [cell] where a lone number or row goes
   */
  async receive(transfer, plane = [], cell = undefined) {
    const text = await textOf(transfer).catch((error) => this.#context.tell(reasonFor(error)));
    if (!text) return;
    await this.#take(text, plane, cell).catch((error) =>
      this.#asText(plane, text, reasonFor(error)),
    );
  }

  get #isLine() {
    return shapeOf(this.#array).length === 1;
  }

  /** @param {number[]} plane */
  #make(plane) {
    const grid = new Grid();
    const { element } = grid;
    const button = make("button", "as-text unpictured", _("Text"));
    button.title = _("Paste or copy this grid as text");
    button.addEventListener("click", () =>
      this.#asText(plane, written(partAt(this.#array, plane))),
    );
    grid.caption.append(button);
    /** @param {number[]} cell */
    const placeOf = (cell) => [...plane, ...cell.slice(this.#isLine ? 1 : 0)];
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

  /**
   * @param {string} text
   * @param {number[]} plane
   * @param {number[]} [cell]
   */
  async #take(text, plane, cell) {
    const { matrix, notes } = await readMatrix(text);
    const grid = this.at(plane);
    const focused = grid.cells.find((each) => each.matches(":focus"));
    // Leaving a cell reads its text once more, so that must come first.
    focused?.blur();
    const values = valuesOf(matrix);
    const isRow =
      shapeOf(matrix).at(-1) === values.length && values.length === shapeOf(this.#array).at(-1);
    let array;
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

  /**
   * A matrix with fewer axes than the array replaces its own part, and gives the rest its size.
   * @param {any[]} matrix
   * @param {number[]} plane
   */
  #holding(matrix, plane) {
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

  /**
   * @param {number[]} plane
   * @param {string} text
   * @param {string} [problem]
   */
  #asText(plane, text, problem) {
    const title = this.#grids.get(plane.join())?.title ?? _("Input");
    editAsText(title, text, (mended) => this.#take(mended, plane), problem);
  }
}
