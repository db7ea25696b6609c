/** A convolution is cut into pieces, so that the patches of each fit in the processor's cache. */

import { sizeOf } from "../../common/arrays.ts";
import type { Numbers } from "../kernels/heap.ts";
import { type Block, type Matrix, matrix } from "../kernels/matrices.ts";
import { type Maps, toColumns, type Window } from "../kernels/windows.ts";
import { batchOf } from "./examples.ts";
import type { Layer, Step } from "./types.ts";

/** Some rows of the output, for one example and one group of filters. */
interface Piece {
  /** Within the output, with a row for each filter and a column for each place. */
  sums: Block;
  /** Within the weights, with a row for each filter. */
  filters: Block;
  /** Within the scratch space, with a column for each place. */
  patches: Block;
  /** Within the source. */
  maps: Maps;
  window: Window;
}

/** The patches of a piece hold so many numbers at most, unless one row has more. */
const MOST = 65_536;

const rowSizeOf = ({ weight_shape: [, ...patch], shape }: Layer) => sizeOf(patch) * shape[2];

export const roomForPatches = (layer: Layer) => Math.max(MOST, rowSizeOf(layer));

export function windowOf({ window, shape }: Layer, input: number[]): Window {
  const { size, stride, padding, dilation } = window;
  return { inputs: input.slice(1), outputs: shape.slice(1), size, stride, padding, dilation };
}

/** The filters fall into groups, each with its own input channels. Usually there is just one. */
export function* piecesOf({ layer, x, y }: Step): Generator<Piece> {
  const { groups } = layer;
  const [, depth, ...size] = layer.weight_shape;
  const [, rows, columns] = layer.shape;
  const count = layer.shape[0] / groups;
  const length = depth * sizeOf(size);
  const whole = windowOf(layer, x.shape);
  const height = Math.floor(roomForPatches(layer) / rowSizeOf(layer));
  for (let top = 0; top < rows; top += height) {
    const outputs = [Math.min(height, rows - top), columns];
    const padding = whole.padding.with(0, whole.padding[0] - top * whole.stride[0]);
    const window = { ...whole, outputs, padding };
    const places = sizeOf(outputs);
    for (let i = 0; i < batchOf(y) * groups; i++) {
      const first = (i * count * rows + top) * columns;
      yield {
        sums: { rows: count, columns: places, start: first, down: rows * columns },
        filters: { rows: count, columns: length, start: (i % groups) * count * length },
        patches: { rows: length, columns: places },
        maps: { start: i * depth * sizeOf(whole.inputs), count: depth },
        window,
      };
    }
  }
}

/** @param source the values that the convolution reads */
export function patchesOf(
  source: Numbers,
  { patches, maps, window }: Piece,
  scratch: Numbers,
): Matrix {
  const { size, stride, padding, inputs, outputs } = window;
  const isWithin =
    !padding[1] &&
    outputs[1] === inputs[1] &&
    padding[0] <= 0 &&
    outputs[0] - padding[0] <= inputs[0];
  // Patches of 1×1 are columns already, as the maps lie.
  if (isWithin && sizeOf(size) * sizeOf(stride) === 1) {
    const start = maps.start - padding[0] * inputs[1];
    return matrix(source, {
      rows: patches.rows,
      columns: patches.columns,
      start,
      down: sizeOf(inputs),
    });
  }
  toColumns(scratch, source, maps, window);
  return matrix(scratch, patches);
}
