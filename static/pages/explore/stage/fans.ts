/**
 * Faint lines from each layer to the next, which make the overview one path from the pad to the answer.
 * A row of maps leads to its own row, or to every row if the next layer mixes the maps.
 */

import { upTo } from "../../../common/arrays.ts";
import type { Point } from "../../../common/paths.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Surface } from "./surface.ts";

/** The most lines that start or end at one side of a layer. */
const MOST_ENDS = { maps: 8, list: 6 };
/** In CSS pixels, between a line and its layer. */
const CLEARANCE = 2;

/** @returns an SVG path */
export function fansOf(
  columns: VisibleLayer[][],
  surface: Surface,
  { pad, answer }: { pad: Point | null; answer: Point | null },
) {
  const sides = columns.map(([layer, ...others]) =>
    // Branches have their wires.
    others.length || !surface.planes(layer.name).length ? null : sidesOf(layer, surface),
  );
  const lines = sides.flatMap((own, at) => {
    const before = sides[at - 1];
    if (!own) return [];
    if (!at) return pad ? allPairs([pad], own.left) : [];
    const [layer] = columns[at];
    if (!before || !layer.sources.includes(columns[at - 1][0].name)) return [];
    // A depthwise filter has one kernel.
    const [, kernels = 1] = layer.weight_shape ?? [];
    const mixes = layer.fold || kernels > 1 || before.right.length !== own.left.length;
    if (mixes) return allPairs(before.right, own.left);
    return own.left.map((end, row) => curve(before.right[row], end));
  });
  return [...lines, ...allPairs(sides.at(-1)?.right ?? [], answer ? [answer] : [])].join("");
}

/** The points at which lines meet a layer: one for each row of its maps, or a few along a list. */
function sidesOf(layer: VisibleLayer, surface: Surface) {
  const maps = surface.planes(layer.name);
  const planes = [...maps, ...surface.planes(layer.name, "kernels")];
  const left = Math.min(...planes.map(({ matrix }) => matrix.e));
  const right = Math.max(...planes.map(({ matrix, columns }) => matrix.e + matrix.a * columns));
  const middles = maps.flatMap(({ matrix, rows }) =>
    (isMaps(layer) ? [rows / 2] : upTo(rows).map((row) => row + 0.5)).map((row) =>
      Math.round(matrix.f + matrix.d * row),
    ),
  );
  const all = [...new Set(middles)];
  const count = Math.min(MOST_ENDS[isMaps(layer) ? "maps" : "list"], all.length);
  const some = upTo(count).map((i) => all[Math.floor(((i + 0.5) * all.length) / count)]);
  const at = (x: number) => some.map((y): Point => [Math.round(x), y]);
  return { left: at(left - CLEARANCE), right: at(right + CLEARANCE) };
}

const allPairs = (starts: Point[], ends: Point[]) =>
  starts.flatMap((start) => ends.map((end) => curve(start, end)));

/** It leaves and arrives level. */
function curve(start: Point, end: Point) {
  const middle = (start[0] + end[0]) / 2;
  return `M${start}C${middle},${start[1]} ${middle},${end[1]} ${end}`;
}
