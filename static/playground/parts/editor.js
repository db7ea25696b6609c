/** One array of a sheet's document, as grids to type in, paste into and drop on. */

import { make } from "../../common/dom.js";
import { Refusal, reasonFor } from "../../common/http.js";
import { _, dimensions } from "../../common/text.js";
import { partAt, replaced, resized, shapeOf, valuesOf, written } from "../nested.js";
import { exact } from "../numbers.js";
import { requireRoom } from "../rules.js";
import { readMatrix } from "../server.js";
import { Grid } from "./grid.js";
import { plainNumber, readNumber, textOf } from "./reading.js";
import { editAsText } from "./text-dialog.js";

/** @import {Context} from "../types.js" */
/** @import {Look} from "./grid.js" */

/** A fraction takes effect once the typing has paused this long. */
const PAUSE_MS = 400;

export class Editor {
  /** @type {Map<string, Grid>} */
  #grids = new Map();
  #context;
  #key;
  #change;
  #read;
  #timer = 0;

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
   * @param {number[]} [cell] where a lone number goes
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
    const button = make("button", "as-text", _("Text"));
    button.title = _("Paste or copy this grid as text");
    button.addEventListener("click", () =>
      this.#asText(plane, written(partAt(this.#array, plane))),
    );
    grid.caption.append(button);
    /** @param {EventTarget | null} target */
    const cellOf = (target) => grid.placeOf(target)?.slice(this.#isLine ? 1 : 0);

    /** @type {(event: Event, isDone: boolean) => void} */
    const typed = (event, isDone) => {
      const [{ target }, cell] = [event, cellOf(event.target)];
      if (!cell || !(target instanceof HTMLInputElement)) return;
      clearTimeout(this.#timer);
      const type = () => this.#type(grid, target, [...plane, ...cell], isDone);
      if (event instanceof InputEvent && event.isComposing) return;
      if (isDone || plainNumber(target.value) !== null) type();
      else if (target.value.trim()) this.#timer = setTimeout(type, PAUSE_MS);
    };
    element.addEventListener("input", (event) => typed(event, false));
    element.addEventListener("compositionend", (event) => typed(event, false));
    element.addEventListener("focusout", (event) => typed(event, true));
    element.addEventListener("keydown", (event) => {
      const [{ target, key }, cell] = [event, cellOf(event.target)];
      if (!cell || !(target instanceof HTMLInputElement) || event.isComposing) return;
      if (key === "Escape") target.value = exact(partAt(this.#array, [...plane, ...cell]));
      if (key === "Escape" || key === "Enter") typed(event, true);
    });
    element.addEventListener("paste", (event) => {
      const transfer = event.clipboardData;
      if (!transfer) return;
      event.stopPropagation();
      if (plainNumber(transfer.getData("text/plain")) !== null) return;
      event.preventDefault();
      this.receive(transfer, plane, cellOf(event.target));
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
   * @param {Grid} grid
   * @param {HTMLInputElement} field
   * @param {number[]} place
   * @param {boolean} isDone whether text that is no number is now a mistake
   */
  async #type(grid, field, place, isDone) {
    const text = field.value;
    const [row, column] = grid.placeOf(field) ?? [];
    const isCurrent = () => field.isConnected && field.value === text;
    const wasValid = field.validity.valid;
    try {
      const before = partAt(this.#array, place);
      const known = text === exact(before) ? before : plainNumber(text.trim() || "0");
      // Until it has been read, the text must not be written over.
      if (isDone && known === null) field.setCustomValidity(" ");
      const value = known ?? (await readNumber(text));
      if (!isCurrent()) return;
      field.setCustomValidity("");
      const array = replaced(this.#array, place, value);
      this.#context.update(
        value === before ? {} : this.#change(array),
        `type ${this.#key} ${place}`,
      );
    } catch (error) {
      if (!isCurrent() || (!isDone && wasValid)) return;
      const about = { title: grid.title, row, column, reason: reasonFor(error) };
      field.setCustomValidity(_("%(title)s, row %(row)s, column %(column)s: %(reason)s", about));
      this.#context.tell("");
    }
  }

  /**
   * A matrix with fewer axes than the array replaces its own part, and gives the rest its size.
   * @param {string} text
   * @param {number[]} plane
   * @param {number[]} [cell]
   */
  async #take(text, plane, cell) {
    const { matrix, notes } = await readMatrix(text);
    const [values, shape] = [valuesOf(matrix), shapeOf(this.#array)];
    const isOneLine = shapeOf(matrix).includes(values.length);
    const part = this.#isLine && isOneLine ? values : Array.isArray(matrix[0]) ? matrix : [matrix];
    const own = shapeOf(part);
    const outer = shape.length - own.length;
    if (outer < 0) {
      const words = this.#isLine
        ? _("That is %(shape)s, and this grid takes one row.", { shape: dimensions(own) })
        : _("That is %(shape)s, and this grid takes %(axes)s axes at most.", {
            shape: dimensions(own),
            axes: shape.length,
          });
      throw new Refusal(words);
    }
    const wanted = [...shape.slice(0, outer), ...own];
    const place = [...plane, 0, 0].slice(0, outer);
    requireRoom(wanted);
    const array =
      cell && values.length === 1
        ? replaced(this.#array, [...plane, ...cell], values[0])
        : replaced(resized(this.#array, wanted), place, part);
    const grid = this.#grids.get(plane.join());
    const focused = grid?.cells.findIndex((each) => each.matches(":focus")) ?? -1;
    // Leaving a cell reads its text once more, so that must come first.
    grid?.cells[focused]?.blur();
    for (const field of grid?.element.querySelectorAll("input") ?? []) field.setCustomValidity("");
    this.#context.update(this.#change(array));
    if (focused >= 0) (grid?.cells[focused] ?? grid?.cells[0])?.focus();
    if (notes.length) this.#context.tell(notes.join(" "));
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
