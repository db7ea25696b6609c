/** What a window meets as it slides over maps. */

import { sizeOf } from "../../common/arrays.ts";
import { addressOf, heapOf, type Numbers } from "./heap.ts";

/** Each is a pair, for rows and columns. `padding` comes before the map, and the rest follows from `outputs`. */
export type Window = Record<
  "inputs" | "outputs" | "size" | "stride" | "padding" | "dilation",
  number[]
>;

/** `count` maps, one after another from `start`. */
export type Maps = { start: number; count: number };

function kernelsFor(values: Numbers, { inputs, outputs, size, stride, padding, dilation }: Window) {
  const { kernels, window } = heapOf(values);
  [inputs, outputs, size, stride, padding, dilation].forEach((pair, i) => {
    window[2 * i] = pair[0];
    window[2 * i + 1] = pair[1];
  });
  return kernels;
}

/** How far the window goes along an axis, from the start of the padding. */
const reachOf = ({ outputs, size, stride, dilation }: Window, axis: number) =>
  (outputs[axis] - 1) * stride[axis] + (size[axis] - 1) * dilation[axis] + 1;

const meetsPadding = (window: Window, axis: number) =>
  window.padding[axis] > 0 || reachOf(window, axis) - window.padding[axis] > window.inputs[axis];

/** Each patch of the maps in `x` becomes a column. Textbooks call this im2col. */
export function toColumns(columns: Numbers, x: Numbers, { start, count }: Maps, window: Window) {
  if (meetsPadding(window, 0) || meetsPadding(window, 1))
    columns.fill(0, 0, count * sizeOf(window.size) * sizeOf(window.outputs));
  kernelsFor(x, window).toColumns(count, addressOf(x, start), addressOf(columns));
}

/** Each cell of the maps gets the sum of the cells that `toColumns` would copy it to. */
export function addFromColumns(
  x: Numbers,
  { start, count }: Maps,
  window: Window,
  columns: Numbers,
) {
  kernelsFor(x, window).addFromColumns(count, addressOf(x, start), addressOf(columns));
}

/** The rows and columns of a map with its padding. A vector may reach three strides further. */
export const paddedShape = (window: Window): number[] =>
  [0, 1].map((axis) =>
    Math.max(
      window.padding[axis] + window.inputs[axis],
      reachOf(window, axis) + 3 * axis * window.stride[axis],
    ),
  );

/**
 * Convolves each map with its own kernel. In a batch, each example has the same kernels.
 * @param scratch with room for the `paddedShape`
 */
export function depthwise(
  y: Numbers,
  x: Numbers,
  kernels: Numbers,
  window: Window,
  scratch: Numbers,
) {
  const [rows, columns] = paddedShape(window);
  const count = kernels.length / sizeOf(window.size);
  const width = columns * scratch.BYTES_PER_ELEMENT;
  scratch.fill(0, 0, rows * columns);
  for (let map = 0; map * sizeOf(window.inputs) < x.length; map += count) {
    const inX = addressOf(x, map * sizeOf(window.inputs));
    const inY = addressOf(y, map * sizeOf(window.outputs));
    kernelsFor(x, window).depthwise(count, inX, addressOf(kernels), inY, addressOf(scratch), width);
  }
}

/**
 * For each map and each block of cells, the index of the first of its largest cells.
 * @param blocks three numbers for each: its first cell, its rows and its columns
 * @param steps from one of a block's cells to the next, down and across
 * @param scratch with room for the blocks and the result
 */
export function winnersIn(
  maps: Numbers,
  area: number,
  blocks: Int32Array,
  [down, across]: number[],
  scratch: Numbers,
): Int32Array {
  const count = maps.length / area;
  const places = blocks.length / 3;
  const room = new Int32Array(scratch.buffer, addressOf(scratch), blocks.length + count * places);
  room.set(blocks);
  const winners = room.subarray(blocks.length);
  const { findWinners } = heapOf(maps).kernels;
  findWinners(
    count,
    addressOf(maps),
    area,
    places,
    room.byteOffset,
    down,
    across,
    winners.byteOffset,
  );
  return winners;
}
