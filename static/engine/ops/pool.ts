/** Pooling. A max gives its whole gradient to the winner, and an average shares it out. */

import { folded } from "../../common/arrays.ts";
import type { Layer, Numbers, Operation, Step } from "./types.ts";

/** `cells` count from the start of a map. */
type Window = { cells: number[]; divisor: number };

export const pool: Operation = {
  forward(step) {
    const { layer, x, y } = step;
    eachWindow(step, (at, start, { cells, divisor }) => {
      let total = 0;
      if (layer.mode === "max") total = x.values[winnerOf(x.values, start, cells)];
      else for (const cell of cells) total += x.values[start + cell];
      y.values[at] = layer.mode === "max" ? total : total / divisor;
    });
  },

  backward(step) {
    const { layer, x, y } = step;
    eachWindow(step, (at, start, { cells, divisor }) => {
      if (layer.mode === "max") x.grad[winnerOf(x.values, start, cells)] += y.grad[at];
      else for (const cell of cells) x.grad[start + cell] += y.grad[at] / divisor;
    });
  },

  terms({ layer, x }, [, row, column], read) {
    const rows = layer.taps.rows[row];
    const columns = layer.taps.columns[column];
    const down = counting(layer, x.shape, 0);
    const across = counting(layer, x.shape, 1);
    const counts = rows.flatMap((i) => columns.map((j) => down(i) && across(j)));
    const flat = read.map((value, i) => (counts[i] ? (value ?? 0) : null));
    const inputs = folded(flat, [rows.length, columns.length]);
    const cells = flat.flatMap((value, i) => (value === null ? [] : [i]));
    if (layer.mode === "average") return { inputs, divisor: cells.length };
    const winner = winnerOf(Float64Array.from(flat, Number), 0, cells);
    return { inputs, winner: [Math.floor(winner / columns.length), winner % columns.length] };
  },
};

/** The first of the largest cells. As in PyTorch, NaN always wins. */
function winnerOf(values: Numbers, start: number, cells: number[]) {
  let best = start + cells[0];
  for (const cell of cells) {
    const value = values[start + cell];
    if (value > values[best] || Number.isNaN(value)) best = start + cell;
  }
  return best;
}

/** Those of one map, which are the same in every run. */
const windowsOf: WeakMap<Layer, Window[]> = new WeakMap();

/**
 * @param visit `at` is the output's cell, and
 *   `start` is where the map that it reads begins
 */
function eachWindow(
  { layer, x }: Step,
  visit: (at: number, start: number, window: Window) => void,
) {
  const [channels, height, width] = x.shape;
  const windows = windowsOf.get(layer) ?? findWindows(layer, x.shape);
  windowsOf.set(layer, windows);
  for (let channel = 0, at = 0; channel < channels; channel++)
    for (const window of windows) visit(at++, channel * height * width, window);
}

/** @param shape that of the source */
function findWindows(layer: Layer, shape: number[]): Window[] {
  const [down, across] = [layer.taps.rows, layer.taps.columns].map((all, axis) =>
    all.map((taps) => ({
      inside: taps.filter((tap) => tap >= 0 && tap < shape[1 + axis]),
      counted: taps.filter(counting(layer, shape, axis)).length,
    })),
  );
  return down.flatMap((rows) =>
    across.map((columns) => ({
      cells: rows.inside.flatMap((row) => columns.inside.map((column) => row * shape[2] + column)),
      divisor: rows.counted * columns.counted,
    })),
  );
}

/**
 * Whether a row (axis 0) or column counts: it is on the map, or is padding that counts as zeros.
 */
function counting({ count_padding: countsPadding, window }: Layer, shape: number[], axis: number) {
  const border = countsPadding ? window.padding[axis] : 0;
  return (tap: number) => tap >= -border && tap < shape[1 + axis] + border;
}
