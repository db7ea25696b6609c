/** A button over each open group of layers, which names it and folds it. */

import { make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import type { Folds, Group } from "../folds.ts";
import type { VisibleLayer } from "../visible-layers.ts";

export class Bands {
  shown: { button: HTMLElement; first: number; last: number; lane: number }[] = [];
  #folds;
  #buttons;

  constructor(folds: Folds, fold: (group: Group) => void) {
    this.#folds = folds;
    this.#buttons = new Map(
      folds.groups.map((group) => {
        const button = make("button", "band", make("span", "", group.id));
        button.translate = false;
        button.ariaExpanded = "true";
        button.title = _("Fold %(name)s", { name: group.id });
        button.addEventListener("click", () => fold(group));
        return [group, button];
      }),
    );
  }

  buttonOf(group: Group) {
    return this.#buttons.get(group);
  }

  /** Works out the columns that each spans, and a lane in which it covers no other. */
  arrange(columns: VisibleLayer[][], open: string[]) {
    this.shown = [];
    for (const [group, button] of this.#buttons) {
      const isIn = ({ whole, fold }: VisibleLayer) =>
        group.members.includes(whole) && !(fold && fold.depth < group.depth);
      const spanned = columns.flatMap((column, at) => (column.some(isIn) ? [at] : []));
      // A band spans whole columns, so it cannot mark a branch. What the branch holds has its own.
      const isBranch =
        spanned.some((at) => !columns[at].every(isIn)) && this.#folds.holdsGroups(group);
      if (!open.includes(group.id) || !spanned.length || isBranch || this.#folds.isMost(group))
        continue;
      const [first, last] = [spanned[0], spanned[spanned.length - 1]];
      const crossed = this.shown.filter((other) => other.first <= last && first <= other.last);
      const lane = Math.max(-1, ...crossed.map((other) => other.lane)) + 1;
      this.shown.push({ button, first, last, lane });
    }
  }

  /** A layer's name without the part that the band above it gives. */
  shortName({ whole, fold, name }: VisibleLayer) {
    const above = this.#folds
      .holding(whole)
      .filter((group) => this.shown.some(({ button }) => button === this.buttonOf(group)))
      .findLast(({ depth }) => depth < (fold?.depth ?? Infinity));
    const full = fold?.id ?? name;
    const rest = above && full.startsWith(`${above.id}.`) ? full.slice(above.id.length + 1) : full;
    // A bare index says too little.
    return /^\d+$/.test(rest)
      ? fold
        ? full.split(".").slice(-2).join(".")
        : `${rest} ${whole.function ?? whole.kind}`
      : rest;
  }

  /** @param columns side by side */
  stretchOver(columns: HTMLElement[]) {
    for (const { button, first, last, lane } of this.shown) {
      button.style.setProperty("--lane", String(lane));
      stretch(button, columns[first], columns[last]);
    }
  }
}

export function stretch(
  { style }: HTMLElement,
  { offsetLeft: left }: HTMLElement,
  last: HTMLElement,
) {
  style.setProperty("--left", `${left}px`);
  style.setProperty("--width", `${last.offsetLeft + last.offsetWidth - left}px`);
}
