/** Values as a grid of coloured numbers: to read, to press or to type in. */

import { html, nothing, type TemplateResult } from "lit";
import { type ChildPart, Directive, type DirectiveResult, directive } from "lit/directive.js";
import type { Scale } from "../common/colours.ts";
import { ARROWS } from "../common/dom.ts";
import type { Paint } from "../common/palette.ts";
import { _, brief } from "../common/text.ts";
import { follow, styles } from "./view.ts";

export type Place = [row: number, column: number];

export interface Numbers {
  /** Row by row. Null is padding that takes no part, and NaN is a cell that is not made yet. */
  values: ArrayLike<number | null>;
  columns: number;
  /** Such as `shaded(shade)`. With none, the cells are plain. */
  paint?: (value: number) => Paint;
  /** By default, `brief`. */
  write?: (value: number) => string;
  label?: string;
  /** Its style sheet has `roomy`, and `on-map` for numbers that lie over a map. */
  className?: string;
  /** What a cell has besides its number. */
  about?: (cell: Cell) => About;
  /** Makes each cell a text field, which must have `tabindex="-1"`. */
  field?: (cell: Cell) => TemplateResult;
  /** The index of the cell that Tab reaches; by default, the first that takes the focus. */
  tabStop?: () => number | undefined;
}

export interface Cell {
  index: number;
  place: Place;
  value: number | null;
  text: string;
  /** Its colours, as in `<input ${colours}>`. */
  colours: DirectiveResult;
}

export interface About {
  title?: string;
  label?: string;
  /** Its style sheet has `padding` and `winner`. */
  className?: string;
  /** Makes it a button. The arrow keys move among the buttons, which are one tab stop. */
  press?: () => void;
  /** Called as the pointer or the focus comes to a button, and as it leaves. */
  point?: (isOver: boolean) => void;
}

/** @param tint under 1, the colours are only a hint */
export const shaded =
  ({ scale, limit }: { scale: Scale; limit: number }, tint = 1) =>
  (value: number): Paint => ({
    background: scale.colour((tint * value) / limit),
    color: scale.textOn((tint * value) / limit),
  });

export const placeName = ([row, column]: number[]) =>
  _("Row %(row)s, column %(column)s", { row, column });

export function numberGrid(numbers: Numbers) {
  const { values, columns, paint, write = brief, label, className = "", about, field } = numbers;
  const cells = Array.from(values, (value, index) => {
    const isEmpty = value === null || Number.isNaN(value);
    const { background, color } = (!isEmpty && paint?.(value)) || {};
    const cell: Cell = {
      index,
      place: [Math.floor(index / columns), index % columns],
      value,
      text: isEmpty ? "" : write(value),
      colours: styles({ "background-color": background, color }),
    };
    return field ? field(cell) : plainCell(cell, about?.(cell) ?? {});
  });
  return html`<div
    class="numbers ${className}"
    role=${label ? "group" : nothing}
    aria-label=${label ?? nothing}
    ${styles({ "--columns": columns })}
    @keydown=${walk}
    @focusin=${enter}
  >${cells}${follow(() => tabStop(numbers.tabStop?.()))}</div>`;
}

function plainCell({ value, text, colours }: Cell, about: About) {
  const { title, label, className = value === null ? "padding" : undefined, press } = about;
  if (!press)
    return html`<span class=${className ?? nothing} title=${title ?? nothing} ${colours}
      >${text}</span>`;
  const [come, leave] = [true, false].map((isOver) => about.point?.bind(null, isOver));
  return html`<button
    tabindex="-1"
    class=${className ?? nothing}
    title=${title ?? nothing}
    aria-label=${label ?? nothing}
    ${colours}
    @click=${press}
    @pointermove=${come}
    @focus=${come}
    @pointerleave=${leave}
    @blur=${leave}
  >${text}</button>`;
}

/** Where an event's target lies in its grid; null if it is no cell. */
export function placeOf(target: EventTarget | null): Place | null {
  const grid = target instanceof HTMLElement ? target.parentElement : null;
  if (!grid?.matches(".numbers")) return null;
  const index = [...grid.children].indexOf(target as HTMLElement);
  return [Math.floor(index / columnsOf(grid)), index % columnsOf(grid)];
}

const columnsOf = (grid: HTMLElement) => Number(grid.style.getPropertyValue("--columns"));

function makeTabStop(cell: Element | null | undefined) {
  if (!cell?.matches("[tabindex='-1']")) return;
  cell.parentElement?.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  cell.setAttribute("tabindex", "0");
}

/** Stands after the cells, and keeps one of them in the tab order. The focused one stays in it. */
const tabStop = directive(
  class extends Directive {
    render(_index?: number) {
      return nothing;
    }

    update({ parentNode }: ChildPart, [index]: [number?]) {
      const grid = parentNode as HTMLElement;
      if (index !== undefined && !grid.matches(":focus-within")) makeTabStop(grid.children[index]);
      if (!grid.querySelector("[tabindex='0']")) makeTabStop(grid.querySelector("[tabindex]"));
      return nothing;
    }
  },
);

function enter({ target }: FocusEvent) {
  makeTabStop(target as Element);
  if (target instanceof HTMLInputElement) target.select();
}

function walk(event: KeyboardEvent) {
  const { target, key } = event;
  const place = placeOf(target);
  if (!place || event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
  const grid = event.currentTarget as HTMLElement;
  const cells = grid.children as HTMLCollectionOf<HTMLElement>;
  const columns = columnsOf(grid);
  const index = place[0] * columns + place[1];
  const isField = target instanceof HTMLInputElement;
  let next: HTMLElement | undefined;
  if (isField && key === "Enter") {
    next = cells[(index + 1) % cells.length];
  } else if (isField && key === "Tab" && !grid.closest(".compact")) {
    // As in a spreadsheet, until the grid ends. A grid of colours alone has too many cells.
    next = cells[index + (event.shiftKey ? -1 : 1)];
    if (!next) return;
  } else if (key in ARROWS && !event.shiftKey) {
    const [down, across] = ARROWS[key];
    // Within a number, left and right move the caret.
    if (isField && across < 0 && target.selectionStart) return;
    if (isField && across > 0 && target.selectionEnd !== target.value.length) return;
    const leavesRow = place[1] + across < 0 || place[1] + across >= columns;
    if (isField || !leavesRow) next = cells[index + down * columns + across];
  } else return;
  event.preventDefault();
  next?.focus();
}
