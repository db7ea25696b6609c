/** A confusion matrix. A count of mistakes opens the examples that were misread. */

import { signal } from "@preact/signals-core";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { until } from "lit/directives/until.js";
import { ranking, sum, upTo } from "../common/arrays.ts";
import { find } from "../common/dom.ts";
import { _ } from "../common/text.ts";
import type { Accuracy, Misreading } from "../engine/api.d.ts";
import type { Engine } from "../engine/engine.ts";
import { type Content, styles } from "./view.ts";

const MOST_CLASSES = 12;

interface Options {
  /** The row and column of the cell that is open. */
  opened: (number | null)[];
  /** For a count of mistakes. */
  press: (row: number, column: number) => void;
  /** Whether the counts are out of date. */
  isStale?: boolean;
}

/** The counts alone. Of many classes, it keeps those that are most often confused. */
export function confusionTable(
  { confusion, pairs }: Pick<Accuracy, "confusion" | "pairs">,
  classes: string[],
  { opened, press, isStale = false }: Options,
) {
  const filled = pairs ?? pairsIn(confusion);
  const shown = classes.length > MOST_CLASSES ? mostConfused(filled) : upTo(classes.length);
  const heading = (index: number, scope: string) =>
    html`<th scope=${scope} title=${classes[index]} translate="no"><span>${classes[index]}</span></th>`;
  const button = (row: number, column: number, count: number) => {
    const words = _("%(label)s read as %(read)s: %(count)s", {
      label: classes[row],
      read: classes[column],
      count,
    });
    return html`<button title=${words} aria-label=${words} data-cell="${row},${column}"
      aria-pressed=${row === opened[0] && column === opened[1]}
      @click=${() => press(row, column)}>${count}</button>`;
  };
  const rows = shown.map((row) => {
    const counts = new Map(filled.flatMap(([own, to, n]) => (own === row ? [[to, n]] : [])));
    const total = sum([...counts.values()]);
    const cells = shown.map((column) => {
      const count = counts.get(column) ?? 0;
      const content = count && row !== column ? button(row, column, count) : count || null;
      return html`<td class=${row === column ? "right" : ""}
        ${styles({ "--share": `${100 * Math.sqrt(count / total || 0)}%` })}>${content}</td>`;
    });
    return html`<tr>${heading(row, "row")}${cells}</tr>`;
  });
  const letters = Math.max(...shown.map((index) => classes[index].length));
  return html`
    <table id="confusion" class="confusion ${letters * shown.length > 40 ? "worded" : ""}" aria-busy=${isStale}>
      <caption class="note">
        ${_("Rows: the true class. Columns: what was read.")}
        ${shown.length < classes.length ? _("These are the classes that are most often confused.") : null}
      </caption>
      <thead><tr><td></td>${shown.map((index) => heading(index, "col"))}</tr></thead>
      <tbody>${rows}</tbody>
    </table>`;
}

/** The row, column and count of each filled cell. */
const pairsIn = (confusion: number[][]): number[][] =>
  confusion.flatMap((counts, row) => counts.flatMap((n, column) => (n ? [[row, column, n]] : [])));

function mostConfused(pairs: number[][]) {
  const mistakes = pairs.map(([row, column, count]) => (row === column ? 0 : count));
  const worst = ranking(mistakes).flatMap((place) => pairs[place].slice(0, 2));
  return [...new Set(worst)].slice(0, MOST_CLASSES).sort((a, b) => a - b);
}

/** The counts, and below them the mistakes of one cell, which stays open as training changes them. */
export class Confusion {
  #opened = signal<number[]>([]);
  #faceOf;
  #choose;

  /**
   * @param faceOf its picture
   * @param choose puts it on the pad
   */
  constructor(faceOf: (mistake: Misreading) => Content, choose: (mistake: Misreading) => void) {
    this.#faceOf = faceOf;
    this.#choose = choose;
  }

  close() {
    this.#opened.value = [];
  }

  view({ correct, total, misread, ...counts }: Accuracy, classes: string[], isStale = false) {
    const opened = this.#opened.value;
    const [label, read] = opened.map((index) => classes[index]);
    const mistakes = misread.filter((one) => one.label === label && one.read === read);
    const words = mistakes.length
      ? _("%(label)s, misread as %(read)s. Press one to put it on the pad.", { label, read })
      : _("%(correct)s of %(total)s are correct. Press a count of mistakes to see them.", {
          correct,
          total,
        });
    const press = (...cell: number[]) => {
      this.#opened.value = cell;
      find("#misread", HTMLElement).scrollIntoView({ block: "nearest" });
    };
    const buttons = mistakes.map(
      (mistake) => html`<button aria-label=${_("Sample %(label)s", { label })}
        @click=${() => this.#choose(mistake)}>${this.#faceOf(mistake)}</button>`,
    );
    return html`
      ${confusionTable(counts, classes, { opened, press, isStale })}
      <p id="misread-about">${isStale ? null : words}</p>
      <div id="misread" class="misread">${buttons}</div>`;
  }
}

export const sampleFace = (engine: Engine, { sample }: { sample: string }) =>
  html`<img loading="lazy" alt="" src=${guard([sample], () => until(engine.sampleUrl(sample), nothing))}>`;
