/** A titled grid of numbers: to read, to pick from or to type in. */

import { upTo } from "../../../common/arrays.ts";
import { limitOf, type Scale } from "../../../common/colours.ts";
import { ARROWS, make, setText } from "../../../common/dom.ts";
import { marked, short } from "../../../common/numbers.ts";
import { type Paint, paintOf, signedScale } from "../../../common/palette.ts";
import { _, dimensions } from "../../../common/text.ts";
import { Legend } from "../../../components/legend.ts";
import { boxesOf, outline } from "../../../components/marks.ts";
import type { Content } from "../types.ts";

export interface Look {
  title: string;
  kind?: "plain" | "pick" | "edit" | "answer";
  isHidden?: boolean;
  /** With more cells than this along a side, it shows colours alone. */
  room?: number;
  /** The value that gets the strongest colour. */
  limit?: number;
  /** By default, that of values. */
  scale?: Scale;
  /** In place of the colour scale. */
  paint?: (value: number) => Paint;
}

/** Cells around the values: padding, or headings. */
export interface Border {
  before: number[];
  after: number[];
  kind?: string;
  fill?: (row: number, column: number) => Content[];
}

const ROOM = 12;
/** A grid of colours alone is as wide as this many cells with numbers. */
const COMPACT_SIDE = 8;
/** Under numbers, colour is a hint and stays soft. */
const TINT = 0.36;
const TAGS = {
  plain: "span",
  pick: "button",
  edit: "input",
  answer: "input",
} as const;
const BLANK = { background: "", color: "" };

export class Grid {
  /** In reading order. */
  cells: HTMLElement[] = [];
  caption = make("figcaption", "", make("b", ""), make("span", ""));
  #inner = make("div", "cells");
  #frame = make("div", "frame", this.#inner);
  #legend = new Legend("");
  element = make("figure", "grid", this.caption, this.#frame, this.#legend.element);
  /** Its height and width, in cells of the usual size. */
  extent = [0, 0];

  #values: (number | null)[][] = [[]];
  #look: Look = { title: "" };
  #border: Border = { before: [0, 0], after: [0, 0] };
  #built = "";
  /** Kept, with their text, as the grid changes size or kind. */
  #fields: Map<string, HTMLInputElement> = new Map();

  constructor() {
    this.#inner.role = "group";
    this.#inner.addEventListener("keydown", (event) => this.#walk(event));
    this.#inner.addEventListener("focusin", ({ target }) => {
      this.#rove(target);
      if (target instanceof HTMLInputElement) target.select();
    });
  }

  get title() {
    return this.#look.title;
  }

  /** @param values null is padding that takes no part */
  show(values: (number | null)[][], look: Look) {
    this.#values = values;
    this.#look = look;
    const { kind = "plain", title } = look;
    const built = [kind, values.length, values[0].length].join();
    if (built !== this.#built) this.#build(kind);
    this.#built = built;
    this.#inner.ariaLabel = title;
    setText(this.caption.children[0], title);
    setText(this.caption.children[1], dimensions([values.length, values[0].length]));
    this.#measure();
    return this;
  }

  surround(border: Border) {
    this.#border = border;
    const { before, kind = "padding", fill = () => ["0"] } = border;
    const [rows, columns] = this.#padded();
    const ring = upTo(rows * columns).flatMap((i) => {
      const [row, column] = [Math.floor(i / columns) - before[0], (i % columns) - before[1]];
      if (this.#values[row]?.[column] !== undefined) return [];
      return Object.assign(make("span", kind, ...fill(row, column)), { ariaHidden: "true" });
    });
    for (const old of this.#frame.querySelectorAll(":scope > span")) old.remove();
    this.#frame.append(...ring);
    this.#measure();
  }

  /**
   * @param rows those off the grid lie on its border
   * @param winner a place within that window
   */
  mark(rows: number[], columns: number[], winner?: number[]) {
    const won = winner ? boxesOf([rows[winner[0]]], [columns[winner[1]]], "winner") : [];
    outline(this.#frame, [...boxesOf(rows, columns), ...won]);
  }

  markEach(places: number[][]) {
    outline(
      this.#frame,
      places.flatMap(([row, column]) => boxesOf([row], [column])),
    );
  }

  /** Makes a cell the one that Tab reaches. */
  favour(row: number, column: number) {
    if (!this.#inner.matches(":focus-within")) this.#rove(this.cellAt([row, column]));
  }

  /** @param row by default, all */
  forgetMistakes(row?: number) {
    for (const [key, field] of this.#fields)
      if (row === undefined || key.split(",")[1] === `${row}`) field.setCustomValidity("");
  }

  cellAt([row, column]: number[]): HTMLElement | undefined {
    const isThere = this.#values[row]?.[column] !== undefined;
    return isThere ? this.cells[row * this.#values[0].length + column] : undefined;
  }

  placeOf(target: EventTarget | null) {
    const index = this.cells.indexOf(target as HTMLElement);
    const columns = this.#values[0].length;
    return index < 0 ? null : [Math.floor(index / columns), index % columns];
  }

  #build(kind: keyof typeof TAGS) {
    const tag = TAGS[kind];
    const typed = { autocomplete: "off", autocapitalize: "off", spellcheck: false, size: 1 };
    this.cells = this.#values.flatMap((values, row) =>
      values.map((_value, column) => {
        const key = [kind, row, column].join();
        const cell = this.#fields.get(key) ?? make(tag, "");
        if (tag !== "span") cell.tabIndex = row || column ? -1 : 0;
        if (cell instanceof HTMLInputElement) this.#fields.set(key, Object.assign(cell, typed));
        return cell;
      }),
    );
    this.#inner.className = `cells ${kind}`;
    this.#inner.replaceChildren(...this.cells);
    this.surround(this.#border);
  }

  #padded() {
    const { before, after } = this.#border;
    return [this.#values.length, this.#values[0].length].map((n, i) => before[i] + n + after[i]);
  }

  #measure() {
    const [rows, columns] = this.#padded();
    const [room, side] = [this.#look.room ?? ROOM, Math.max(rows, columns)];
    const share = side > room ? Math.min(room, COMPACT_SIDE) / side : 1;
    const [above, beside] = this.#border.before;
    const [tall, wide] = [this.#values.length, this.#values[0].length];
    const letters = this.#fill(share < 1);
    this.extent = [rows * share, columns * share];
    this.element.classList.toggle("compact", share < 1);
    for (const [name, n] of Object.entries({
      rows,
      columns,
      above,
      beside,
      tall,
      wide,
      share,
      letters,
    }))
      this.element.style.setProperty(`--${name}`, `${n}`);
  }

  /** @returns the length of the longest text */
  #fill(isCompact: boolean): number {
    const flat = this.#values.flat();
    const { kind, isHidden, limit = limitOf(flat.map(Number)) } = this.#look;
    const { scale = signedScale() } = this.#look;
    const { paint = (value) => paintOf(((isCompact ? 1 : TINT) * value) / limit, scale) } =
      this.#look;
    let letters = 3;
    for (const [i, cell] of this.cells.entries()) {
      const value = flat[i];
      const [row, column] = [Math.floor(i / this.#values[0].length), i % this.#values[0].length];
      const place = _("Row %(row)s, column %(column)s", { row, column });
      const text = value === null ? "" : isHidden ? "?" : short(value);
      letters = Math.max(letters, kind === "answer" ? 5 : text.length);
      Object.assign(cell.style, value === null || isHidden ? BLANK : paint(value));
      cell.classList.toggle("padding", value === null);
      if (cell instanceof HTMLInputElement) {
        cell.ariaLabel = place;
        if (kind === "edit" && cell.validity.valid && !cell.matches(":focus")) cell.value = text;
      } else setText(cell, text);
      if (kind === "pick") cell.ariaLabel = `${place}: ${isHidden ? text : marked(value ?? 0)}`;
    }
    this.#legend.element.hidden = !isCompact || !!isHidden || !!this.#look.paint;
    if (!this.#legend.element.hidden) this.#legend.show(scale, limit, "");
    return letters;
  }

  #walk(event: KeyboardEvent) {
    const { target, key } = event;
    const place = this.placeOf(target);
    if (!place || event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    const isField = target instanceof HTMLInputElement;
    const [down, across] = ARROWS[key] ?? [0, 0];
    let next: HTMLElement | undefined;
    const index = this.cells.indexOf(target as HTMLElement);
    if (isField && key === "Enter") {
      next = this.cells[(index + 1) % this.cells.length];
    } else if (isField && key === "Tab" && !this.element.matches(".compact")) {
      // As in a spreadsheet, until the grid ends.
      next = this.cells[index + (event.shiftKey ? -1 : 1)];
      if (!next) return;
    } else if (key in ARROWS && !event.shiftKey) {
      // Within a number, left and right move the caret.
      const isAtEnd =
        !isField ||
        (across < 0 ? !target.selectionStart : target.selectionEnd === target.value.length);
      if (across && !isAtEnd) return;
      next =
        isField && across
          ? this.cells[index + across]
          : this.cellAt([place[0] + down, place[1] + across]);
    } else return;
    event.preventDefault();
    next?.focus();
  }

  #rove(cell: EventTarget | null | undefined) {
    if (!(cell instanceof HTMLElement) || cell instanceof HTMLSpanElement) return;
    for (const stop of this.#inner.querySelectorAll("[tabindex='0']"))
      stop.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
  }
}
