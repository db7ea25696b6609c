/** A layer as maps. A layer of tokens has them too: one for each feature, on the grid of patches. */

import { sizeOf } from "../common/arrays.ts";
import { placesOf, unravel } from "./reads.ts";
import type { Layer } from "./types.ts";

type Shaped = Pick<Layer, "shape" | "tokens">;

/** Of attention's two axes of tokens, the keys are drawn. */
export const gridOf = ({ tokens }: Shaped) => tokens?.at(-1);

export function shapeAsMaps(layer: Shaped) {
  const grid = gridOf(layer);
  return grid
    ? [sizeOf(layer.shape) / layer.shape[grid.axis], grid.rows, grid.columns]
    : layer.shape;
}

/**
 * Some units' channels, rows and columns. A class token has no row or column.
 * @param indices for each of its own axes
 */
export function onGrid(layer: Shaped, indices: number[][]) {
  const grid = gridOf(layer);
  if (!grid) return indices;
  const { axis, first, rows, columns } = grid;
  const cells = indices[axis]
    .map((token) => token - first)
    .filter((i) => i >= 0 && i < rows * columns);
  const channels = placesOf(indices.toSpliced(axis, 1), layer.shape.toSpliced(axis, 1));
  const along = [cells.map((i) => Math.floor(i / columns)), cells.map((i) => i % columns)];
  return [channels.map(Number), ...along.map((own) => [...new Set(own)].sort((a, b) => a - b))];
}

/** One unit's channel, row and column. */
export const placeOnGrid = (layer: Shaped, at: number): number[] =>
  onGrid(
    layer,
    unravel(at, layer.shape).map((index) => [index]),
  ).flat();

/** Where the unit at a channel, row and column is stored. */
export function offGrid(layer: Shaped, place: number[]): number {
  const { shape } = layer;
  const grid = gridOf(layer);
  const indices = grid
    ? unravel(place[0], shape.toSpliced(grid.axis, 1)).toSpliced(
        grid.axis,
        0,
        grid.first + place[1] * grid.columns + place[2],
      )
    : place;
  return indices.reduce((at, index, axis) => at * shape[axis] + index, 0);
}

/** How many of its maps belong to one head: of attention, one for each query. */
export const queriesOf = ({ shape, tokens }: Shaped) =>
  tokens?.length === 2 ? Number(shape.at(-2)) : 1;

/** Whether it is a convolution of several maps, each of whose filters reads only one of them. */
export const isDepthwise = ({ kind, groups = 1, weight_shape: shape }: Partial<Layer>) =>
  kind === "conv" && groups > 1 && shape?.[1] === 1;
