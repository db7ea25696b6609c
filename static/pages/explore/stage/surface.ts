/** Where each unit of the flat view is on the screen. Lengths are in CSS pixels. */

import { sizeOf } from "../../../common/arrays.ts";
import { offGrid, placeOnGrid } from "../../../engine/maps.ts";
import { isMaps, unravel } from "../../../engine/reads.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Unit } from "../wiring.ts";
import { type Block, kernelStart } from "./blocks.ts";

/** A plane as it lies on the screen. */
interface Spot {
  layer: string;
  part: "maps" | "kernels";
  /** Among the planes of that part that are visible. */
  index: number;
  visible: VisibleLayer;
  /** Where its first cell lies among the layer's weights, or in a list. */
  start: number;
  rows: number;
  columns: number;
  /** From (column, row) to the screen. */
  matrix: DOMMatrix;
}

/** In cells. */
type Area = { top: number; left: number; rows: number; columns: number };

export class Surface {
  #spots;
  #planes: Map<string, Spot[]> = new Map();

  constructor(spots: Spot[]) {
    this.#spots = spots;
    for (const spot of spots) {
      const planes = this.planes(spot.layer, spot.part);
      planes[spot.index] = spot;
      this.#planes.set(`${spot.part} ${spot.layer}`, planes);
    }
  }

  /** By their index; none if the layer is not shown. */
  planes(layer: string, part: Spot["part"] = "maps") {
    return this.#planes.get(`${part} ${layer}`) ?? [];
  }

  /** What is at a point. For kernels, `at` counts through the layer's weights. */
  pick(x: number, y: number): (Unit & { part: Spot["part"] }) | null {
    for (const { layer, part, index, visible, start, rows, columns, matrix } of this.#spots) {
      const column = Math.floor((x - matrix.e) / matrix.a);
      const row = Math.floor((y - matrix.f) / matrix.d);
      if (row < 0 || row >= rows || column < 0 || column >= columns) continue;
      if (part === "kernels" || !isMaps(visible))
        return { layer, part, at: start + row * columns + column };
      return { layer, part, at: offGrid(visible.whole, [visible.channels[index], row, column]) };
    }
    return null;
  }

  locate({ layer, at }: Unit): { spot: Spot; cell: Area } | null {
    const planes = this.planes(layer);
    if (!planes.length) return null;
    const { visible, start, rows, columns } = planes[0];
    const [channel, top, left] = isMaps(visible)
      ? placeOnGrid(visible.whole, at)
      : [Math.floor((at - start) / (rows * columns)), ...unravel(at - start, [rows, columns])];
    const spot =
      planes[visible.isPhoto ? 0 : isMaps(visible) ? visible.channels.indexOf(channel) : channel];
    return spot && top !== undefined ? { spot, cell: { top, left, rows: 1, columns: 1 } } : null;
  }

  centre(unit: Unit): number[] | null {
    const found = this.locate(unit);
    return found && pointOn(found.spot, found.cell.left + 0.5, found.cell.top + 0.5);
  }
}

/** A layer's planes, in a canvas whose corner is at (left, top). */
export function spotsOf(visible: VisibleLayer, block: Block, left: number, top: number): Spot[] {
  const { name: layer, channels, full } = visible;
  return (["maps", "kernels"] as const).flatMap((part) =>
    block[part].map((plane) => {
      const { index } = plane;
      const [size, x, y] = [plane.cell, plane.x, plane.y].map((n) => n / devicePixelRatio);
      // A map that is drawn reduced still has a place for each of its units.
      const [rows, columns] =
        part === "maps" && isMaps(visible) ? full.slice(1) : [plane.rows, plane.columns];
      const across = size * (plane.columns / columns);
      const down = size * (plane.rows / rows);
      const matrix = new DOMMatrix([across, 0, 0, down, left + x, top + y]);
      const start =
        part === "maps"
          ? channels[0] * sizeOf(full.slice(1)) + index * rows * columns
          : kernelStart(visible, block, plane);
      return { layer, part, index, visible, start, rows, columns, matrix };
    }),
  );
}

/** An SVG path around some cells of a plane; by default, all of them. */
export function outline(spot: Spot, area: Area = { top: 0, left: 0, ...spot }) {
  const { top, left } = area;
  const bottom = top + area.rows;
  const right = left + area.columns;
  const corners = [
    pointOn(spot, left, top),
    pointOn(spot, right, top),
    pointOn(spot, right, bottom),
    pointOn(spot, left, bottom),
  ];
  return `M${corners.join("L")}Z`;
}

function pointOn({ matrix: { a, d, e, f } }: Spot, column: number, row: number) {
  return [a * column + e, d * row + f].map((n) => Math.round(n * 100) / 100);
}
