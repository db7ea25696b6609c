/** The stages' titles above the columns, and a tab between them for each hidden minor layer. */

import { html } from "lit";
import { _ } from "../../../common/text.ts";
import type { Span } from "../stages.ts";

/** A title has two lines, and the longer takes about this share of it. */
const LONGER_LINE = 0.6;

export const stageTitle = ({ title, first }: Span) =>
  html`<p class="stage-title" data-first=${first}>${title}</p>`;

export const titleIn = (host: Element, { first }: Span) =>
  host.querySelector(`.stage-title[data-first="${first}"]`) as HTMLElement;

/** How far a title may reach into the gap on each side of its columns. */
export const reachOf = (gap: number) => Math.max(0, gap / 2 - 5);

/** The width that a column needs for its part of a title. */
export function widthForTitle(host: Element, stages: Span[], column: number, gap: number) {
  const stage = stages.find(({ first, last }) => first <= column && column <= last);
  if (!stage) return 0;
  const title = titleIn(host, stage);
  const [word, line] = ["min-content", "max-content"].map((width) => {
    title.style.setProperty("--width", width);
    return title.offsetWidth;
  });
  const gaps = stage.last - stage.first;
  const needed = 2 + Math.max(word, LONGER_LINE * line) - 2 * reachOf(gap) - gaps * gap;
  return word && Math.max(0, needed / (gaps + 1));
}

export function minorTab(name: string, unhide: () => void) {
  const label = _("Show %(name)s", { name });
  return html`
    <button class="minor" translate="no" title=${label} aria-label=${label} @click=${unhide}>
      <span>${name}</span>
    </button>`;
}

/** @param gap between columns */
export function widthOfTabs(host: Element, gap: number) {
  return [...host.querySelectorAll<HTMLElement>(".minor")].reduce((total, tab) => {
    const margins = 2 * Number.parseFloat(getComputedStyle(tab).marginLeft);
    return total + (tab.offsetWidth && tab.offsetWidth + margins + gap);
  }, 0);
}
