/** One array of a tab's document, as grids to type in, paste into and drop on. */

import { html } from "lit";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { _, dimensions } from "../../../common/text.ts";
import { plainNumber, readMatrix } from "../../../components/input/typed.ts";
import { KernelEditor } from "../../../components/kernel-editor.ts";
import { type Place, placeOf } from "../../../components/number-grid.ts";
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
import { gridOf, type Look } from "./grid.ts";
import { editAsText } from "./text-dialog.ts";

interface Options<Doc> {
  /** The array in the shape in which it is shown. */
  read?: (doc: Doc) => any[];
  /** All that changes with it. */
  change?: (array: any[], doc: Doc) => Partial<Doc>;
}

/**
 * @param key the field of the document
 * @param plane the grid's place among the array's leading axes
 */
export const editorOf = <Doc>(
  context: Context<Doc>,
  key: string,
  plane: number[] = [],
  options: Options<Doc> = {},
) => context.keep(nameOf(key, plane), () => new Editor(context, key, plane, options));

/** The name under which an explanation gives a grid its outlines. */
export const nameOf = (key: string, plane: number[]) => [key, ...plane].join(" ");

class Editor<Doc> {
  #title = _("Input");
  #cells;
  #context;
  #name;
  #plane;
  #read;
  #change;

  constructor(context: Context<Doc>, key: string, plane: number[], options: Options<Doc>) {
    this.#context = context;
    this.#name = nameOf(key, plane);
    this.#plane = plane;
    this.#read = options.read ?? ((doc: any): any[] => doc[key]);
    this.#change = options.change ?? ((array: any[]) => ({ [key]: array }) as Partial<Doc>);
    this.#cells = new KernelEditor({
      get: (place) => this.#pathTo(place).reduce((part: any, at) => part?.[at], this.#array),
      set: (place, value) =>
        this.#update(
          replaced(this.#array, this.#pathTo(place), value),
          `type ${this.#name} ${place}`,
        ),
    });
    context.addInput(this);
  }

  get mistake() {
    const draft = this.#cells.mistake;
    if (!draft) return "";
    const [row, column] = draft.place;
    const about = { title: this.#title, row, column, reason: draft.mistake };
    return _("%(title)s, row %(row)s, column %(column)s: %(reason)s", about);
  }

  finished() {
    return this.#cells.finished();
  }

  forget() {
    this.#cells.forget();
  }

  grid(look: Look) {
    const values = partAt(this.#array, this.#plane);
    this.#title = look.title;
    return gridOf(this.#isLine ? [values] : values, {
      ...look,
      marks: () => this.#context.marksOf(this.#name),
      cells: (numbers) => this.#cells.view(numbers),
      on: { paste: (event) => this.#paste(event), drop: (event) => this.#drop(event) },
      tool: html`<button class="as-text unpictured" title=${_("Paste or copy this grid as text")}
        @click=${() => this.#asText(written(values))}>${_("Text")}</button>`,
    });
  }

  /**
   * What cannot be used opens as text, beside the reason.
   * @param place where a lone number or row goes
   */
  async receive(transfer: DataTransfer, place?: Place | null) {
    const text = await textOf(transfer).catch((error) => this.#context.tell(reasonFor(error)));
    if (text) await this.#take(text, place).catch((error) => this.#asText(text, reasonFor(error)));
  }

  get #array() {
    return this.#read(this.#context.doc());
  }

  get #isLine() {
    return shapeOf(this.#array).length === 1;
  }

  #pathTo(place: Place) {
    return [...this.#plane, ...place.slice(this.#isLine ? 1 : 0)];
  }

  #update(array: any[], gesture?: string) {
    this.#context.update(this.#change(array, this.#context.doc()), gesture);
  }

  #paste(event: ClipboardEvent) {
    const transfer = event.clipboardData;
    if (!transfer) return;
    event.stopPropagation();
    // One number goes into its cell as if it were typed, with a decimal point or a comma.
    const text = transfer.getData("text/plain").replace(/(?<=\d),(?=\d)/, ".");
    if (plainNumber(text) !== null) return;
    event.preventDefault();
    this.receive(transfer, placeOf(event.target));
  }

  #drop(event: DragEvent) {
    if (!event.dataTransfer || event.dataTransfer.files[0]?.type.startsWith("image/")) return;
    event.preventDefault();
    event.stopPropagation();
    this.receive(event.dataTransfer);
  }

  async #take(text: string, place?: Place | null) {
    const { matrix, notes } = await readMatrix(text);
    const values = valuesOf(matrix);
    const focused = document.querySelector<HTMLElement>(".edit > :focus");
    const first = focused?.parentElement?.querySelector("input");
    const [columns, rows = 1] = shapeOf(this.#array).toReversed();
    const isRow = shapeOf(matrix).at(-1) === values.length && values.length === columns;
    if (place && values.length === 1) {
      this.#update(replaced(this.#array, this.#pathTo(place), values[0]));
      this.#cells.forget((other) => String(other) === String(place));
    } else if (place && isRow && rows > 1) {
      const [row] = place;
      this.#update(replaced(this.#array, [...this.#plane, row], values));
      this.#cells.forget(([other]) => other === row);
      notes.push(
        _("That filled row %(row)s. To replace the whole grid with one row, use its Text button.", {
          row,
        }),
      );
    } else {
      this.#update(this.#holding(matrix));
      this.#cells.forget();
    }
    // The cell is entered anew, since it may have another number or place by now, or be gone.
    focused?.blur();
    (focused?.isConnected ? focused : first)?.focus();
    this.#context.tell(notes.join(" "));
  }

  /** A matrix with fewer axes than the array replaces its own part, and gives the rest its size. */
  #holding(matrix: any[]) {
    const values = valuesOf(matrix);
    const shape = shapeOf(this.#array);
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
    return replaced(resized(this.#array, wanted), this.#plane.slice(0, outer), part);
  }

  #asText(text: string, problem?: string) {
    editAsText(this.#title, text, (mended) => this.#take(mended), problem);
  }
}
