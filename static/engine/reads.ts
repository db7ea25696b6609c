/** Which cells a unit reads, looked up in the graph's description. */

import { sizeOf, upTo } from "../common/arrays.ts";
import type { Layer, Region } from "./types.ts";

/** Units of one layer: every combination of these indices, with a list for each axis. */
export type Cells = { layer: string; indices: number[][] };

/** What the units at `own` read. A source that they do not read is left out. */
export function stepBack(layers: Layer[], { sources, reads }: Layer, own: number[][]): Cells[] {
  const each = sources.map((layer, source) => ({
    layer,
    indices: shapeOf(layers, layer).map((size, axis) => reached(reads[source][axis], own, size)),
  }));
  return each.filter(({ indices }) => indices.every((along) => along.length));
}

/** The receptive field: for the unit's own layer and each earlier one, the indices in its reach. */
export function fieldOf(layers: Layer[], name: string, unit: number[]): Map<string, number[][]> {
  const seen = new Map([[name, unit.map((index) => [index])]]);
  for (const later of layers.toReversed()) {
    const own = seen.get(later.name);
    for (const { layer, indices } of own ? stepBack(layers, later, own) : []) {
      const shape = shapeOf(layers, layer);
      const real = indices.map((along, axis) => along.filter((i) => i >= 0 && i < shape[axis]));
      if (real.some((along) => !along.length)) continue;
      const known = seen.get(layer);
      seen.set(
        layer,
        real.map((along, axis) => distinct([...along, ...(known?.[axis] ?? [])])),
      );
    }
  }
  return seen;
}

/** The box round a receptive field's part of the input. It has none if it sees only padding. */
export function regionIn([, rows, columns]: number[][] = []): Region | null {
  if (!rows) return null;
  const [bottom, right] = [rows, columns].map((along) => along[along.length - 1]);
  return { top: rows[0], left: columns[0], bottom, right };
}

/** Where each of some cells is stored, in storage order, with null for padding. */
export function placesOf(indices: number[][], shape: number[]) {
  let places: (number | null)[] = [0];
  indices.forEach((along, axis) => {
    const size = shape[axis];
    places = places.flatMap((at) =>
      along.map((i) => (at === null || i < 0 || i >= size ? null : at * size + i)),
    );
  });
  return places;
}

export function unravel(at: number, shape: number[]) {
  return shape.map((size, axis) => Math.floor(at / sizeOf(shape.slice(axis + 1))) % size);
}

const shapeOf = (layers: Layer[], name: string): number[] =>
  layers.find((layer) => layer.name === name)?.shape ?? [];

/** The indices that some units read on one axis of a source, as the description gives them. */
export function reached(
  { axis, offset, taps, every }: Layer["reads"][0][0],
  own: number[][],
  size: number,
) {
  if (typeof axis !== "number") return upTo(size);
  if (!taps) return own[axis].map((i) => i + (offset ?? 0)).filter((i) => i >= 0 && i < size);
  const rows = distinct(own[axis].map((i) => Math.floor(i / (every ?? 1)) % taps.length));
  return distinct(rows.flatMap((row) => taps[row]));
}

function distinct(numbers: number[]) {
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** Maps of one cell each count as a list. */
export const isMaps = ({ axes, shape }: Layer) => axes[1] === "row" && shape[1] * shape[2] > 1;
