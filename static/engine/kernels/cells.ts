/** Steps that treat each cell alone, and sums over cells. The arrays of one call are of one length. */

import { sizeOf } from "../../common/arrays.ts";
import { addressOf, heapOf, type Numbers } from "./heap.ts";

/** Some of an array's cells: `count` runs of `length`, which begin `down` apart. */
export type Cells = { start: number; count: number; length: number; down: number };

const allOf = ({ length }: Numbers): Cells => ({ start: 0, count: 1, length, down: 0 });

/** The cells of each channel, in all the examples of a batch. */
export function channelsIn({ shape, values }: { shape: number[]; values: Numbers }): Cells[] {
  const down = sizeOf(shape);
  const length = down / shape[0];
  const count = values.length / down;
  const channels = [];
  for (let start = 0; start < down; start += length) channels.push({ start, count, length, down });
  return channels;
}

/** y = factor × x + shift */
export const setScaled = (y: Numbers, factor: number, x: Numbers, shift = 0, cells = allOf(y)) =>
  combine(y, factor, x, 0, null, shift, cells);

/** y += factor × x + shift */
export const addScaled = (y: Numbers, factor: number, x: Numbers, shift = 0, cells = allOf(y)) =>
  combine(y, factor, x, 1, y, shift, cells);

/** y = aShare × a + bShare × b */
export const setMix = (y: Numbers, aShare: number, a: Numbers, bShare: number, b: Numbers) =>
  combine(y, aShare, a, bShare, b, 0, allOf(y));

function combine(
  y: Numbers,
  aShare: number,
  a: Numbers,
  bShare: number,
  b: Numbers | null,
  shift: number,
  { start, count, length, down }: Cells,
) {
  const inY = addressOf(y, start);
  const inA = addressOf(a, start);
  const inB = b ? addressOf(b, start) : 0;
  const stride = down * y.BYTES_PER_ELEMENT;
  heapOf(y).kernels.combine(count, length, stride, inY, inA, aShare, inB, bShare, shift);
}

/** Σ x */
export const sumOf = (x: Numbers, cells: Cells) => sumOfProducts(x, 0, null, 0, cells);

/** Σ (a − aCentre) × (b − bCentre) */
export function sumOfProducts(
  a: Numbers,
  aCentre: number,
  b: Numbers | null,
  bCentre: number,
  { start, count, length, down }: Cells = allOf(a),
): number {
  const inB = b ? addressOf(b, start) : 0;
  const stride = down * a.BYTES_PER_ELEMENT;
  return heapOf(a).kernels.sum(count, length, stride, addressOf(a, start), aCentre, inB, bCentre);
}

/** The variance divides by the number of cells. */
export function momentsOf(x: Numbers, cells = allOf(x)): { mean: number; variance: number } {
  const size = cells.count * cells.length;
  const mean = sumOf(x, cells) / size;
  return { mean, variance: sumOfProducts(x, mean, x, mean, cells) / size };
}

/** y = x, kept between low and high */
export function setClamped(y: Numbers, x: Numbers, low: number, high: number) {
  heapOf(y).kernels.clamp(y.length, addressOf(y), addressOf(x), low, high);
}

/** y += x, where low < gate < high */
export function addGated(y: Numbers, x: Numbers, gate: Numbers, low: number, high: number) {
  heapOf(y).kernels.gate(y.length, addressOf(y), addressOf(x), addressOf(gate), low, high);
}

/** y = yShare × y + share × x² */
export function mixInSquares(y: Numbers, yShare: number, x: Numbers, share: number) {
  heapOf(y).kernels.addSquares(y.length, addressOf(y), yShare, addressOf(x), share);
}

/** y += factor × a ÷ (√b + epsilon) */
export function addOverRoots(y: Numbers, factor: number, a: Numbers, b: Numbers, epsilon: number) {
  const { kernels } = heapOf(y);
  kernels.addOverRoots(y.length, addressOf(y), factor, addressOf(a), addressOf(b), epsilon);
}
