/** The arithmetic behind one number, written out: its grids, its terms and the lines of its sum. */

import { html } from "lit";
import { _, decimal } from "../common/text.ts";
import type { Content } from "./view.ts";

/** A name and its figure, or a row of the caller's own, such as a button that holds an `entry`. */
export type Line = [label: string, figure: number | string] | Exclude<Content, readonly Content[]>;

export const entry = (label: string, figure: string) => html`<span>${label}</span><b>${figure}</b>`;

/** The lines of a sum. The last is its result. */
export function ledger(lines: Line[], write: (value: number) => string = decimal) {
  const rows = lines.map((line) => {
    if (!Array.isArray(line)) return line;
    const [label, figure] = line;
    return html`<div>${entry(label, typeof figure === "number" ? write(figure) : figure)}</div>`;
  });
  return html`<div class="ledger">${rows}</div>`;
}

/** Terms with a plus between them, and a line for each row of the window. */
export function sumOfTerms(rows: string[][], lead = "") {
  const line = (row: string[], y: number) =>
    row.map((term, x) => html`<span>${x || y ? "+ " : lead}${term}</span> `);
  return html`<p class="sum">${rows.map((row, y) => html`<span>${line(row, y)}</span>`)}</p>`;
}

/** A sign and what follows it, which wrap to the next line together. */
export const signed = (sign: string, content: Content) =>
  html`<div class="signed-part">
    <span class="sign" aria-hidden="true">${sign}</span>${content}
  </div>`;

/** Such as a patch, its kernel, their products and the ledger, side by side as far as they fit. */
export const equation = (parts: Content[]) => html`<div class="equation">${parts}</div>`;

/** @param rounded the terms of a sum, numbers that are not added up, or only the long numbers */
export function roundingNote(rounded: "sum" | "numbers" | "long" = "sum") {
  const words = {
    sum: _("These numbers are rounded, so they may not add up exactly as printed."),
    numbers: _("Numbers are rounded."),
    long: _("Long numbers are rounded here, but not in the arithmetic."),
  };
  return html`<p class="note">${words[rounded]}</p>`;
}
