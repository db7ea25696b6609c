/** Pooling. A max gives its whole gradient to the winner, and an average shares it out. */

import { argmax, folded, sizeOf } from "../../common/arrays.ts";
import type { Numbers } from "../kernels/heap.ts";
import { winnersIn } from "../kernels/windows.ts";
import type { Layer, Operation, Step } from "./types.ts";

/** Those of one map. Each is a block of cells: its first cell, its rows and its columns. */
type Windows = { blocks: Int32Array; steps: number[]; divisors: number[] };

/** The first cell of a window that meets only padding. Its value is undefined. */
const NO_CELL = -(2 ** 31);

export const pool: Operation = {
  forward(step, scratch) {
    const { values } = step.y;
    const { values: inputs } = step.x;
    if (step.layer.mode === "max") {
      const winners = winnersOf(step, scratch);
      for (let at = 0; at < winners.length; at++) values[at] = inputs[winners[at]];
    } else {
      eachWindow(step, (at, cells, divisor) => {
        let total = 0;
        for (const cell of cells) total += inputs[cell];
        values[at] = total / divisor;
      });
    }
  },

  backward(step, scratch) {
    const { x, y } = step;
    if (step.layer.mode === "max") {
      const winners = winnersOf(step, scratch);
      for (let at = 0; at < winners.length; at++) x.grad[winners[at]] += y.grad[at];
    } else {
      eachWindow(step, (at, cells, divisor) => {
        for (const cell of cells) x.grad[cell] += y.grad[at] / divisor;
      });
    }
  },

  room: ({ shape }, _input, batch) => (3 + batch * shape[0]) * shape[1] * shape[2],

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
    const winner = cells[argmax(cells.map((cell) => Number(flat[cell])))];
    return { inputs, winner: [Math.floor(winner / columns.length), winner % columns.length] };
  },
};

/** For each cell of the output, the first of the largest cells in its window. */
function winnersOf(step: Step, scratch: Numbers): Int32Array {
  const { blocks, steps } = windowsOf(step);
  return winnersIn(step.x.values, sizeOf(step.x.shape.slice(1)), blocks, steps, scratch);
}

/** @param visit `at` is the output's cell, and `cells` are the source's */
function eachWindow(step: Step, visit: (at: number, cells: number[], divisor: number) => void) {
  const { blocks, steps, divisors } = windowsOf(step);
  const [down, across] = steps;
  const area = sizeOf(step.x.shape.slice(1));
  for (let at = 0; at < step.y.values.length; at++) {
    const place = at % divisors.length;
    const first = Math.floor(at / divisors.length) * area + blocks[3 * place];
    const cells = [];
    for (let i = 0; i < blocks[3 * place + 1]; i++)
      for (let j = 0; j < blocks[3 * place + 2]; j++) cells.push(first + i * down + j * across);
    visit(at, cells, divisors[place]);
  }
}

const known: WeakMap<Layer, Windows> = new WeakMap();

/** They are the same in every run. */
function windowsOf({ layer, x }: Step): Windows {
  const windows = known.get(layer) ?? findWindows(layer, x.shape);
  known.set(layer, windows);
  return windows;
}

/** @param shape that of the source */
function findWindows(layer: Layer, shape: number[]): Windows {
  const [down, across] = [layer.taps.rows, layer.taps.columns].map((all, axis) =>
    all.map((taps) => ({
      inside: taps.filter((tap) => tap >= 0 && tap < shape[1 + axis]),
      counted: taps.filter(counting(layer, shape, axis)).length,
    })),
  );
  const blocks = down.flatMap(({ inside: rows }) =>
    across.flatMap(({ inside: columns }) => [
      rows.length && columns.length ? rows[0] * shape[2] + columns[0] : NO_CELL,
      rows.length,
      columns.length,
    ]),
  );
  const [rowStep, columnStep] = layer.window?.dilation ?? [1, 1];
  return {
    blocks: Int32Array.from(blocks),
    steps: [rowStep * shape[2], columnStep],
    divisors: down.flatMap((rows) => across.map((columns) => rows.counted * columns.counted)),
  };
}

/**
 * Whether a row (axis 0) or column counts: it is on the map, or is padding that counts as zeros.
 */
function counting({ count_padding: countsPadding, window }: Layer, shape: number[], axis: number) {
  const border = countsPadding ? window.padding[axis] : 0;
  return (tap: number) => tap >= -border && tap < shape[1 + axis] + border;
}
