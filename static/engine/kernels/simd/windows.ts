/**
 * A window that slides over maps. As it goes, each of its cells, or taps, meets a block of the map.
 * The kernels work a block at a time, and leave out the part that lies in the padding.
 */

import { multiplyAdd, put, SIZE, splat, VECTOR } from "./lanes";
import { Real } from "./real";

/** Pairs of numbers of cells, for rows and for columns, which `kernels/windows.ts` writes. */
export const WINDOW: i32 = i32(memory.data(48, 4));
const INPUTS = 0;
const OUTPUTS = 1;
const TAPS = 2;
const STRIDE = 3;
const PADDING = 4;
const DILATION = 5;

const ROW = 0;
const COLUMN = 1;

function setting(which: i32, axis: i32): i32 {
  return load<i32>(WINDOW + 8 * which + 4 * axis);
}

function area(which: i32): i32 {
  return setting(which, ROW) * setting(which, COLUMN);
}

/** The row or column of the map that a tap meets at an output. */
function met(axis: i32, tap: i32, output: i32): i32 {
  return output * setting(STRIDE, axis) + tap * setting(DILATION, axis) - setting(PADDING, axis);
}

/** The first output at which a tap has come as far as that row or column. */
function reaching(axis: i32, tap: i32, cell: i32): i32 {
  const stride = setting(STRIDE, axis);
  return min(max(0, cell - met(axis, tap, 0) + stride - 1) / stride, setting(OUTPUTS, axis));
}

/** Makes a row for each map and tap, with a column for each place. Padding must be zeros already. */
export function toColumns(count: i32, maps: i32, columns: i32): void {
  inline.always(eachBlock(count, maps, columns, false));
}

/** The way back: each cell of the maps gets the sum of its copies. */
export function addFromColumns(count: i32, maps: i32, columns: i32): void {
  inline.always(eachBlock(count, maps, columns, true));
}

function eachBlock(count: i32, maps: i32, matrix: i32, isBack: bool): void {
  const width = setting(INPUTS, COLUMN) * SIZE;
  const outputWidth = setting(OUTPUTS, COLUMN) * SIZE;
  const down = setting(STRIDE, ROW) * width;
  const across = setting(STRIDE, COLUMN) * SIZE;
  const mapSize = area(INPUTS) * SIZE;
  const tapSize = area(OUTPUTS) * SIZE;
  const patchSize = area(TAPS) * tapSize;
  for (let i = 0; i < setting(TAPS, ROW); i++) {
    const top = reaching(ROW, i, 0);
    const rows = reaching(ROW, i, setting(INPUTS, ROW)) - top;
    for (let j = 0; j < setting(TAPS, COLUMN); j++, matrix += tapSize) {
      const left = reaching(COLUMN, j, 0);
      const length = (reaching(COLUMN, j, setting(INPUTS, COLUMN)) - left) * SIZE;
      const corner = maps + met(ROW, i, top) * width + met(COLUMN, j, left) * SIZE;
      for (let map = 0; map < count; map++) {
        let cells = corner + map * mapSize;
        let copies = matrix + map * patchSize + top * outputWidth + left * SIZE;
        for (let row = rows; row > 0; row--, cells += down, copies += outputWidth) {
          if (isBack) inline.always(addRow(cells, across, copies, length));
          else inline.always(copyRow(copies, cells, across, length));
        }
      }
    }
  }
}

function copyRow(to: i32, from: i32, across: i32, length: i32): void {
  if (across === SIZE)
    for (let at = 0; at < length; at += VECTOR) put(to + at, v128.load(from + at), length - at);
  else
    for (let at = 0; at < length; at += SIZE, from += across)
      store<Real>(to + at, load<Real>(from));
}

function addRow(to: i32, across: i32, from: i32, length: i32): void {
  if (across === SIZE)
    for (let at = 0; at < length; at += VECTOR)
      put(to + at, v128.add<Real>(v128.load(to + at), v128.load(from + at)), length - at);
  else
    for (let at = 0; at < length; at += SIZE, to += across)
      store<Real>(to, load<Real>(to) + load<Real>(from + at));
}

/**
 * Slides one kernel over each map. It makes four rows of the output at a time.
 * @param padded zeros, `width` bytes to a row, with room for a map and all that the window meets
 */
export function depthwise(
  count: i32,
  maps: i32,
  kernels: i32,
  y: i32,
  padded: i32,
  width: i32,
): void {
  if (setting(STRIDE, COLUMN) === 1)
    inline.always(slide(count, maps, kernels, y, padded, width, SIZE));
  else inline.always(slide(count, maps, kernels, y, padded, width, setting(STRIDE, COLUMN) * SIZE));
}

function slide(
  count: i32,
  maps: i32,
  kernels: i32,
  y: i32,
  padded: i32,
  width: i32,
  across: i32,
): void {
  const inputWidth = setting(INPUTS, COLUMN) * SIZE;
  const outputWidth = setting(OUTPUTS, COLUMN) * SIZE;
  const rows = setting(OUTPUTS, ROW);
  const down = setting(STRIDE, ROW) * width;
  const tapRows = setting(TAPS, ROW);
  const tapColumns = setting(TAPS, COLUMN);
  const tapDown = setting(DILATION, ROW) * width;
  const tapAcross = setting(DILATION, COLUMN) * SIZE;
  const corner = padded + setting(PADDING, ROW) * width + setting(PADDING, COLUMN) * SIZE;
  for (; count > 0; count--, kernels += area(TAPS) * SIZE, y += rows * outputWidth) {
    for (let row = 0; row < setting(INPUTS, ROW); row++, maps += inputWidth)
      inline.always(copyRow(corner + row * width, maps, SIZE, inputWidth));
    for (let row = 0; row < rows; row += 4) {
      const spare = rows - 1 - row;
      const second = min(1, spare) * down;
      const third = min(2, spare) * down;
      const fourth = min(3, spare) * down;
      for (let left = 0; left < outputWidth; left += VECTOR) {
        let sums0 = splat(0);
        let sums1 = sums0;
        let sums2 = sums0;
        let sums3 = sums0;
        let weights = kernels;
        let start = padded + row * down + (left / SIZE) * across;
        for (let i = tapRows; i > 0; i--, start += tapDown) {
          for (let j = tapColumns, at = start; j > 0; j--, at += tapAcross, weights += SIZE) {
            const weight = v128.load_splat<Real>(weights);
            sums0 = multiplyAdd(sums0, weight, inline.always(spaced(at, across)));
            sums1 = multiplyAdd(sums1, weight, inline.always(spaced(at + second, across)));
            sums2 = multiplyAdd(sums2, weight, inline.always(spaced(at + third, across)));
            sums3 = multiplyAdd(sums3, weight, inline.always(spaced(at + fourth, across)));
          }
        }
        const at = y + row * outputWidth + left;
        put(at, sums0, outputWidth - left);
        if (spare > 0) put(at + outputWidth, sums1, outputWidth - left);
        if (spare > 1) put(at + 2 * outputWidth, sums2, outputWidth - left);
        if (spare > 2) put(at + 3 * outputWidth, sums3, outputWidth - left);
      }
    }
  }
}

/** A vector of numbers that lie `across` apart. */
function spaced(at: i32, across: i32): v128 {
  if (across === SIZE) return v128.load(at);
  const pair = v128.load_lane<Real>(at + across, v128.load_zero<Real>(at), 1);
  if (SIZE === 8) return pair;
  return v128.load32_lane(at + 3 * across, v128.load32_lane(at + 2 * across, pair, 2), 3);
}
