/** One layer as large as its room allows, each map numbered and beside its filter. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import { kernelsOf } from "../weights.ts";
import type { Wiring } from "../wiring.ts";
import {
  type Block,
  block,
  classBlock,
  filterGrid,
  isLabelled,
  placeFilter,
  type Room,
  roomForNames,
  vectorBlock,
} from "./blocks.ts";

/** A filter is drawn at most this share of its map's height, if it has one kernel or several. */
const FILTER_SHARE = { one: 0.45, several: 1 };

/** `rem` is the size of the page's type. With `hasKernels`, the filters are drawn too. */
type Options = { rem: number; wiring: Wiring; hasKernels: boolean };

/** Lengths are in device pixels. */
export function closeup(layer: VisibleLayer, room: Room, options: Options): Block {
  const { rem, wiring, hasKernels } = options;
  const [count, rows, columns] = layer.shape;
  const gap = Math.round(rem / 2);
  const label = Math.round(1.1 * rem);
  if (isLabelled(wiring, layer)) {
    const names = Math.round(roomForNames(wiring) * rem);
    const upright = names > 0 || room.height > 0.7 * room.width;
    const between = Math.round(rem / 5);
    const length = (upright ? room.height : room.width) / count - between;
    const size = Math.min(length, 4 * rem);
    return classBlock(count, { size, gap: between, label: names || label }, upright);
  }
  if (!isMaps(layer)) return vectorBlock(sizeOf(layer.shape), room, 3.5 * rem);

  const colours = hasKernels && !!layer.reads_colours;
  const weights = hasKernels ? kernelsOf(layer, "closeup") : undefined;
  const shape = colours ? weights?.with(1, 1) : weights;
  // Below this size a cell is no whole number of pixels: large maps would waste the room.
  const crisp = Math.max(rows, columns) > 32 ? 2 : 1;
  const largest = Math.max(crisp, Math.floor(Math.min(room.height / rows, 3 * rem)));
  for (let cell = largest; ; cell -= cell > crisp ? 1 : 0.0625) {
    const filter = filterBeside(shape, rows * cell, Math.ceil(rem / 8));
    const lead = filter.width && filter.width + gap / 2;
    const pitchX = lead + columns * cell + (lead ? 1.5 : 1) * gap;
    const pitchY = label + Math.max(rows * cell, filter.height) + gap / 2;
    const most = Math.floor((room.width - 2 + gap) / pitchX);
    const lines = Math.ceil(count / Math.max(1, most));
    if (cell > 0.125 && (!most || lines * pitchY > room.height)) continue;
    const perRow = Math.ceil(count / lines);
    const maps = upTo(count).map((index) => {
      const x = (index % perRow) * pitchX + lead;
      const y = Math.floor(index / perRow) * pitchY + label;
      return { index, x, y, rows, columns, cell };
    });
    const drop = Math.max(0, rows * cell - filter.height) / 2;
    const kernels = maps.flatMap(({ index, x, y }) =>
      placeFilter(filter.planes, index, x - lead, y + drop),
    );
    return { ...block(maps, kernels, "maps"), colours };
  }
}

/** @param height that of the map */
function filterBeside(shape: number[] | undefined, height: number, gap: number) {
  if (!shape) return { planes: [], width: 0, height: 0 };
  const [, count, ...sides] = shape;
  const lines = Math.ceil(Math.sqrt(count));
  const room = height * FILTER_SHARE[count > 1 ? "several" : "one"] - gap * (lines - 1);
  const cell = Math.max(1, Math.floor(room / (lines * Math.max(...sides))));
  return filterGrid(shape, { perRow: Math.ceil(count / lines), cell, gap });
}
