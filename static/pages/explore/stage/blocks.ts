/** The pieces that layouts are made of. Lengths are in device pixels. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import type { Layer } from "../../../engine/engine.ts";
import { hasLongNames } from "../captions.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Wiring } from "../wiring.ts";

/** A grid of values, drawn as cells of `cell` pixels from (x, y). */
export interface Plane {
  /** Which grid of its tensor it is, counting in storage order. */
  index: number;
  x: number;
  y: number;
  rows: number;
  columns: number;
  cell: number;
}

/** One layer's drawing. */
export interface Block {
  width: number;
  height: number;
  maps: Plane[];
  kernels: Plane[];
  /** What is named beside each map, in room left for that. */
  labels?: "classes" | "maps";
  /** Whether the classes run down. */
  upright?: boolean;
  /** Those of `kernels`, unless they are the visible maps' own. */
  filters?: number[];
  /** Whether each of `kernels` is a whole filter, in colour. */
  colours?: boolean;
  /** Whether it is a list whose cells are round. */
  dots?: boolean;
}

export type Room = { width: number; height: number };

/** Up to this many classes, each is drawn as a large cell with its name. */
const MOST_LABELLED = 20;

export const isLabelled = (wiring: Wiring, layer: Layer) =>
  !!layer.per_class && wiring.classes.length <= MOST_LABELLED;

/** The room before a class's cell, in rem, that names of several letters need; 0 for short ones. */
export function roomForNames({ classes }: Wiring) {
  const longest = Math.max(...classes.map(({ length }) => length));
  return hasLongNames(classes) ? Math.min(5, 0.5 + 0.45 * longest) : 0;
}

/** Where one of a block's kernels starts among its layer's weights. */
export function kernelStart(
  { weight_shape: shape = [], channels }: VisibleLayer,
  { filters, colours }: Block,
  { index }: Plane,
) {
  const each = colours ? 1 : shape[1];
  const filter = (filters ?? channels)[Math.floor(index / each)];
  return filter * sizeOf(shape.slice(1)) + (index % each) * sizeOf(shape.slice(2));
}

/** Snaps the corners of planes to whole pixels, and leaves one pixel free all round. */
export function block(maps: Plane[], kernels: Plane[], labels?: Block["labels"]): Block {
  const planes = [...maps, ...kernels];
  const left = labels ? 0 : Math.floor(planes.reduce((x, p) => Math.min(x, p.x), Infinity));
  const top = labels ? 0 : Math.floor(planes.reduce((y, p) => Math.min(y, p.y), Infinity));
  let width = 0;
  let height = 0;
  for (const plane of planes) {
    plane.x = Math.floor(plane.x) - left + 1;
    plane.y = Math.floor(plane.y) - top + 1;
    width = Math.max(width, plane.x + plane.columns * plane.cell + 1);
    height = Math.max(height, plane.y + plane.rows * plane.cell + 1);
  }
  return { width: Math.ceil(width), height: Math.ceil(height), maps, kernels, labels };
}

/** A list wrapped into the rows that give the largest cells; full rows are preferred. */
export function vectorBlock(count: number, room: Room, largest: number): Block {
  let best = { score: -1, columns: 1, cell: 1 };
  for (let columns = 1; columns <= Math.min(count, room.width); columns++) {
    const rows = Math.ceil(count / columns);
    const cell = Math.min(room.width / columns, room.height / rows, largest);
    const score = cell * (count % columns ? 0.7 : 1);
    if (score >= best.score) best = { score, columns, cell: Math.max(1, Math.floor(cell)) };
  }
  const { columns, cell } = best;
  return block([{ index: 0, x: 0, y: 0, rows: Math.ceil(count / columns), columns, cell }], []);
}

/** One large cell per class, with room for its name before or above it. */
export function classBlock(
  count: number,
  { size, gap, label }: { size: number; gap: number; label: number },
  upright: boolean,
): Block {
  const cell = Math.max(1, Math.floor(size));
  const maps = upTo(count).map((index) => {
    const along = index * (cell + gap);
    const corner = upright ? { x: label, y: along } : { x: along, y: label };
    return { index, ...corner, rows: 1, columns: 1, cell };
  });
  return { ...block(maps, [], "classes"), upright };
}

/**
 * One filter: a kernel for each input channel, in a small grid.
 * @param shape that of the layer's weights
 */
export function filterGrid(
  [, count, rows, columns]: number[],
  { perRow, cell, gap }: { perRow: number; cell: number; gap: number },
): Room & { planes: Plane[] } {
  const pitchX = columns * cell + gap;
  const pitchY = rows * cell + gap;
  const planes = upTo(count).map((index) => {
    const x = (index % perRow) * pitchX;
    const y = Math.floor(index / perRow) * pitchY;
    return { index, x, y, rows, columns, cell };
  });
  return { planes, width: perRow * pitchX - gap, height: Math.ceil(count / perRow) * pitchY - gap };
}

/** The kernels of filter `index`, laid out as `planes` from (x, y). */
export function placeFilter(planes: Plane[], index: number, x: number, y: number): Plane[] {
  return planes.map((plane) => ({
    ...plane,
    index: index * planes.length + plane.index,
    x: Math.floor(x) + plane.x,
    y: Math.floor(y) + plane.y,
  }));
}
