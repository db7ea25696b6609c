/** Matrices within the heap's arrays, and their product. */

import { addressOf, heapOf, type Numbers } from "./heap.ts";

/** Rows that begin `down` apart. By default they follow each other from the array's start. */
export type Block = { rows: number; columns: number; start?: number; down?: number };

/** Its cell (i, j) is `values[start + i × down + j × across]`. */
export type Matrix = Required<Block> & { values: Numbers; across: number };

export const matrix = (
  values: Numbers,
  { rows, columns, start = 0, down = columns }: Block,
): Matrix => ({ values, rows, columns, start, down, across: 1 });

/** It copies nothing. */
export const transposed = ({ values, rows, columns, start, down, across }: Matrix): Matrix => ({
  values,
  rows: columns,
  columns: rows,
  start,
  down: across,
  across: down,
});

/** c = a × b. Either a or b may be transposed. */
export const setProduct = (c: Matrix, a: Matrix, b: Matrix) => multiply(c, a, b, 0);

/** c += a × b */
export const addProduct = (c: Matrix, a: Matrix, b: Matrix) => multiply(c, a, b, 1);

function multiply(c: Matrix, a: Matrix, b: Matrix, adds: number) {
  const { product, dots } = heapOf(c.values).kernels;
  const size = c.values.BYTES_PER_ELEMENT;
  const { rows, columns: inner } = a;
  const inA = addressOf(a.values, a.start);
  const inB = addressOf(b.values, b.start);
  const inC = addressOf(c.values, c.start);
  const aDown = a.down * size;
  const cDown = c.down * size;
  if (b.across === 1)
    product(
      rows,
      inner,
      b.columns,
      inA,
      aDown,
      a.across * size,
      inB,
      b.down * size,
      inC,
      cDown,
      adds,
    );
  else dots(rows, inner, b.columns, inA, aDown, inB, b.across * size, inC, cDown, adds);
}
