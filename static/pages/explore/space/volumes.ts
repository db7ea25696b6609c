/** A layer as a sheet of maps in space: where each of its cells is. Never touches the page. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { onGrid } from "../../../engine/maps.ts";
import { isMaps, unravel } from "../../../engine/reads.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Box, Point } from "./projection.ts";

/** Between two maps, as a share of their longer side. */
export const SPACING = 0.12;
/** A list of up to this many units is drawn as loose cubes, and a longer one as a map is. */
const MOST_LOOSE = 512;

/** Its maps face the viewer, and are read row by row. A list is one map, wrapped into rows. */
export class Volume {
  layer;
  grid;
  cell;
  length;
  isLoose;
  /** Its width and its height. */
  size;
  /** Where its first cell is among the cells of all volumes. */
  start = 0;
  /** The top left corner of its first map. */
  corner = [0, 0, 0];

  #perRow;
  /** From one map to the next, across and down. */
  #steps;

  /**
   * @param grid how many maps, rows and columns are drawn
   * @param cell the side of one
   * @param perRow how many maps lie side by side
   */
  constructor(layer: VisibleLayer, grid: number[], cell: number, perRow = 1) {
    const [maps, rows, columns] = grid;
    const gap = SPACING * cell * Math.max(rows, columns);
    this.layer = layer;
    this.grid = grid;
    this.cell = cell;
    this.length = sizeOf(layer.shape);
    this.isLoose = !isMaps(layer) && this.length <= MOST_LOOSE;
    this.#perRow = perRow;
    this.#steps = [columns * cell + gap, rows * cell + gap];
    this.size = [perRow, Math.ceil(maps / perRow)].map((n, axis) => n * this.#steps[axis] - gap);
  }

  get box(): Box {
    const [x, y, z] = this.corner;
    return this.#thick(this.corner, [x + this.size[0], y + this.size[1], z]);
  }

  /**
   * The corners of a map, clockwise from the top left.
   * @param map counted among those that are drawn
   */
  plate(map: number): Point[] {
    const [, rows, columns] = this.grid;
    return upTo(4).map((i) => this.#point(map, i < 2 ? 0 : rows, i % 3 ? columns : 0));
  }

  /** @param index of a cell that is drawn */
  centre(index: number): Point {
    const [, rows, columns] = this.grid;
    const row = Math.floor(index / columns);
    return this.#point(Math.floor(row / rows), (row % rows) + 0.5, (index % columns) + 0.5);
  }

  /**
   * The boxes round the drawn part of some units: one in each map that has any.
   * @param units their indices on each axis, in order
   */
  around(units: number[][]): Box[] {
    const { whole, channels, shape, full } = this.layer;
    const indices = onGrid(whole, units);
    const wanted = new Set(indices[0]);
    const drawn = channels.flatMap((channel, i) => (wanted.has(channel) ? [i] : []));
    if (!drawn.length || indices.some((along) => !along.length)) return [];
    const [from, to] = [0, -1].map((end) =>
      [drawn, ...indices.slice(1)].map((along) => Number(along.at(end))),
    );
    if (isMaps(this.layer)) {
      const reduced = (map: number, row: number, column: number) =>
        this.#point(map, (row * shape[1]) / full[1], (column * shape[2]) / full[2]);
      return drawn.map((map) =>
        this.#thick(reduced(map, from[1], from[2]), reduced(map, to[1] + 1, to[2] + 1)),
      );
    }
    const ends = [from, to].map((end) => end.reduce((at, own, axis) => at * shape[axis] + own));
    if (ends[0] !== ends[1]) return [this.box];
    const [, row, column] = unravel(ends[0], this.grid);
    return [this.#thick(this.#point(0, row, column), this.#point(0, row + 1, column + 1))];
  }

  #point(map: number, row: number, column: number): Point {
    const [x, y, z] = this.corner;
    const left = x + (map % this.#perRow) * this.#steps[0];
    const top = y + Math.floor(map / this.#perRow) * this.#steps[1];
    return [left + column * this.cell, top + row * this.cell, z];
  }

  #thick(low: Point, high: Point): Box {
    const half = this.cell / 2;
    return { low: low.with(2, low[2] - half), high: high.with(2, high[2] + half) };
  }
}
