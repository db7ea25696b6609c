/** A network as a few stages, each with a title that a newcomer can read. */

import { kindOf } from "./kinds/kinds.ts";
import type { VisibleLayer } from "./visible-layers.ts";
import type { Wiring } from "./wiring.ts";

/** Of columns. */
export type Span = { title: string; first: number; last: number };

/** A column whose layers have no title of their own, such as a ReLU's, joins the stage before it. */
export function stagesOf(
  { layers }: Wiring,
  columns: Pick<VisibleLayer, "whole" | "fold">[][],
): Span[] {
  const stages: Span[] = [];
  columns.forEach((column, at) => {
    const own = column.flatMap(({ whole, fold }) => fold?.members ?? [whole]);
    const layer = own.find((one) => kindOf(one).title?.(one, false));
    const isFirst = layer === layers.find(({ kind }) => kind === layer?.kind);
    const title = layer && kindOf(layer).title?.(layer, isFirst);
    const latest = stages.at(-1);
    if (title && title !== latest?.title) stages.push({ title, first: at, last: at });
    else if (latest) latest.last = at;
  });
  return stages;
}
