/** A button over each open group of layers, which names it and folds it. */

import { html } from "lit";
import { _ } from "../../../common/text.ts";
import { styles } from "../../../components/view.ts";
import type { Folds, Group } from "../folds.ts";
import type { VisibleLayer } from "../visible-layers.ts";

/** It spans the columns from `first` to `last`, in a lane where it covers no other. */
export type Band = { group: Group; first: number; last: number; lane: number };

export function bandsOf(folds: Folds, columns: VisibleLayer[][], open: string[]) {
  const bands: Band[] = [];
  for (const group of folds.groups.filter(({ id }) => open.includes(id))) {
    const isIn = ({ whole, fold }: VisibleLayer) =>
      group.members.includes(whole) && !(fold && fold.depth < group.depth);
    const spanned = columns.flatMap((column, at) => (column.some(isIn) ? [at] : []));
    // A band spans whole columns, so it cannot mark a branch. What the branch holds has its own.
    const isBranch = spanned.some((at) => !columns[at].every(isIn)) && folds.holdsGroups(group);
    if (!spanned.length || isBranch || folds.isMost(group)) continue;
    const first = spanned[0];
    const last = spanned[spanned.length - 1];
    const crossed = bands.filter((other) => other.first <= last && first <= other.last);
    const lane = Math.max(-1, ...crossed.map((other) => other.lane)) + 1;
    bands.push({ group, first, last, lane });
  }
  return bands;
}

export const bandButton = ({ group: { id }, lane }: Band, fold: () => void) => html`
  <button class="band" translate="no" aria-expanded="true" data-group=${id}
    title=${_("Fold %(name)s", { name: id })} ${styles({ "--lane": lane })} @click=${fold}
  ><span>${id}</span></button>`;

export const bandIn = (host: Element, { id }: Group) =>
  host.querySelector<HTMLElement>(`.band[data-group="${CSS.escape(id)}"]`);

/** A layer's name without the part that the band above it gives. */
export function shortName({ whole, fold, name }: VisibleLayer, bands: Band[]) {
  const above = bands.findLast(
    ({ group }) => group.members.includes(whole) && group.depth < (fold?.depth ?? Infinity),
  )?.group;
  const full = fold?.id ?? name;
  const rest = above && full.startsWith(`${above.id}.`) ? full.slice(above.id.length + 1) : full;
  if (!/^\d+$/.test(rest)) return rest;
  // A bare index says too little.
  return fold ? full.split(".").slice(-2).join(".") : `${rest} ${whole.function ?? whole.kind}`;
}
