/** Each layer as a volume of cells, worked out from shapes alone. Never touches the page. */

import { sizeOf, sum } from "../../../common/arrays.ts";
import { onGrid } from "../../../engine/maps.ts";
import { isMaps, unravel } from "../../../engine/reads.ts";
import { unitOfCell, type VisibleLayer } from "../visible-layers.ts";
import type { Box, Point } from "./projection.ts";

/** In the world's units: the input's side, the least of a map, and the depth of the most maps. */
const SIDE = { input: 32, least: 10 };
const ROOM = { across: { deepest: 165, gap: 9 }, upright: { deepest: 125, gap: 13 } };
const LIST = { long: 68, cell: 6.4, aspect: 4 };
/** Sides and depths are these powers of the true ones, or else most layers would be specks. */
const POWER = { side: 0.65, depth: 0.3 };

/** Its maps face the viewer, with the first in front. A list is one map, wrapped into rows. */
export class Volume {
  layer;
  grid;
  cell;
  step;
  length;
  size;
  /** Where its first cell is among the cells of all volumes. */
  start = 0;
  /** The top left corner of its first map. */
  corner = [0, 0, 0];

  /**
   * @param grid how many maps, rows and columns are drawn
   * @param cell the side of one
   * @param depth from the first map to the last
   */
  constructor(layer: VisibleLayer, grid: number[], cell: number, depth: number) {
    this.layer = layer;
    this.grid = grid;
    this.cell = cell;
    this.step = depth / Math.max(1, grid[0] - 1);
    this.length = sizeOf(layer.shape);
    this.size = [grid[2] * cell, grid[1] * cell, depth];
  }

  get box(): Box {
    return this.#between([0, 0, 0], [this.grid[0] - 1, this.grid[1], this.grid[2]]);
  }

  /** @param map counted among those that are drawn */
  mapBox(map: number) {
    return this.#between([map, 0, 0], [map, this.grid[1], this.grid[2]]);
  }

  /** @param index of a cell that is drawn */
  centre(index: number): Point {
    const [, rows, columns] = this.grid;
    const row = Math.floor(index / columns);
    return this.#point(Math.floor(row / rows), (row % rows) + 0.5, (index % columns) + 0.5);
  }

  /** The unit that a cell shows. */
  unitAt(index: number) {
    return unitOfCell(this.layer, index);
  }

  /**
   * The box round the drawn part of some units, if there is one.
   * @param units their indices on each axis, in order
   */
  around(units: number[][]): Box | null {
    const { whole, channels, shape, full } = this.layer;
    const indices = onGrid(whole, units);
    const wanted = new Set(indices[0]);
    const drawn = channels.flatMap((channel, i) => (wanted.has(channel) ? [i] : []));
    if (!drawn.length || indices.some((along) => !along.length)) return null;
    const [from, to] = [0, -1].map((end) =>
      [drawn, ...indices.slice(1)].map((along) => Number(along.at(end))),
    );
    if (isMaps(this.layer)) {
      const reduced = (at: number, axis: number) => (at * shape[axis]) / full[axis];
      return this.#between(
        [from[0], reduced(from[1], 1), reduced(from[2], 2)],
        [to[0], reduced(to[1] + 1, 1), reduced(to[2] + 1, 2)],
      );
    }
    const ends = [from, to].map((end) => end.reduce((at, own, axis) => at * shape[axis] + own));
    if (ends[0] !== ends[1]) return this.box;
    const [, row, column] = unravel(ends[0], this.grid);
    return this.#between([0, row, column], [0, row + 1, column + 1]);
  }

  #point(map: number, row: number, column: number): Point {
    const [x, y, z] = this.corner;
    return [x + column * this.cell, y + row * this.cell, z - map * this.step];
  }

  #between([front, top, left]: number[], [back, bottom, right]: number[]): Box {
    const low = this.#point(back, top, left);
    const high = this.#point(front, bottom, right);
    return {
      low: low.with(2, low[2] - this.cell / 2),
      high: high.with(2, high[2] + this.cell / 2),
    };
  }
}

/**
 * One after another, along a line through the origin.
 * @param isUpright whether they run down, not across
 */
export function volumesOf(layers: VisibleLayer[], isUpright: boolean) {
  const { deepest, gap } = isUpright ? ROOM.upright : ROOM.across;
  const maps = layers.filter(isMaps).map(({ full }) => full);
  const sides = maps.map((shape) => Math.max(...shape.slice(1)));
  const widest = Math.max(...sides);
  const most = Math.max(...maps.map(([count]) => count));
  const range = Math.log(SIDE.input / SIDE.least) / Math.log(widest / Math.min(...sides));
  const volumes = layers.map((layer) => {
    if (!isMaps(layer)) return listVolume(layer, isUpright);
    const [all, ...own] = layer.full;
    const [count, ...drawn] = layer.shape;
    const side = SIDE.input * (Math.max(...own) / widest) ** Math.min(POWER.side, range);
    const depth = Math.min(deepest * (all / most) ** POWER.depth, (count - 1) * 0.95 * side);
    return new Volume(layer, layer.shape, side / Math.max(...drawn), depth);
  });
  const axis = Number(isUpright);
  let along = -sum(volumes.map(({ size }) => size[axis] + gap)) / 2;
  let start = 0;
  for (const volume of volumes) {
    const [width, height, depth] = volume.size;
    volume.corner = [-width / 2, -height / 2, depth / 2].with(axis, along);
    volume.start = start;
    along += volume.size[axis] + gap;
    start += volume.length;
  }
  return volumes;
}

function listVolume(layer: VisibleLayer, isUpright: boolean): Volume {
  const count = sizeOf(layer.shape);
  const short = Math.max(1, Math.floor(Math.sqrt(count / LIST.aspect)));
  const long = Math.ceil(count / short);
  const grid = isUpright ? [1, short, long] : [1, long, short];
  return new Volume(layer, grid, Math.min(LIST.cell, LIST.long / long), 0);
}
