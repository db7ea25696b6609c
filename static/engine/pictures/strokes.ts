/** Drawing strokes. A stroke covers each pixel whose middle lies within half its width of its line. */

import { clamp, type Tensor } from "../../common/arrays.ts";
import type { Ink } from "./fit.ts";
import { resample, scaling, shifting } from "./raster.ts";

export type Stroke = { points: number[][]; width: number; erase: boolean };

export const PAD = 280;
/** A pixel's diagonal: a thinner dot could fall between the pixels' middles. */
const THINNEST = 1.42;
const ERASED = 0;
const INKED = 1;
const UNTOUCHED = 2;

/** The whole pad, with 1 for ink. */
export const paint = (strokes: Stroke[]) => painted(new Uint8Array(PAD * PAD), PAD, strokes);

/** The part of the pad that has ink. */
export function rasterise(strokes: Stroke[]): Ink {
  const pad = paint(strokes);
  let top = PAD;
  let left = PAD;
  let bottom = 0;
  let right = 0;
  for (let y = 0; y < PAD; y++) {
    const row = pad.subarray(y * PAD, (y + 1) * PAD);
    if (!row.includes(INKED)) continue;
    top = Math.min(top, y);
    bottom = y + 1;
    left = Math.min(left, row.indexOf(INKED));
    right = Math.max(right, row.lastIndexOf(INKED) + 1);
  }
  // The empty row and column keep a filled rectangle from counting as a picture of one colour.
  const shape = bottom ? [bottom - top + 1, right - left + 1] : [1, 1];
  const values = new Float32Array(shape[0] * shape[1]);
  for (let y = top; y < bottom; y++)
    values.set(pad.subarray(y * PAD + left, y * PAD + right), (y - top) * shape[1]);
  // Below a tenth of the pad, enlarging would turn each twitch of the pen into a leap.
  const toSource = shifting(left, top);
  const smallest = PAD / 10;
  return { shape, values, size: [PAD, PAD], toSource, pen: usualWidth(strokes), smallest };
}

/** Lays strokes, measured in its own pixels, over a picture (C×H×W). */
export function retouch({ shape, values }: Tensor, strokes: Stroke[]): Tensor {
  const size = shape.slice(1);
  const fineness = Math.max(1, Math.floor(PAD / Math.max(...size)));
  const [rows, columns] = size.map((side) => side * fineness);
  const marks = painted(new Uint8Array(rows * columns).fill(UNTOUCHED), columns, strokes, fineness);
  const [kept, inked] = [UNTOUCHED, INKED].map((level) => {
    const fine = new Float32Array(marks.map((mark) => Number(mark === level)));
    const shrink = scaling(1 / fineness, 1 / fineness);
    return resample({ shape: [rows, columns], values: fine }, shrink, size).values;
  });
  const run = kept.length;
  return { shape, values: values.map((value, i) => value * kept[i % run] + inked[i % run]) };
}

function painted(grid: Uint8Array, columns: number, strokes: Stroke[], scale = 1) {
  for (const { points, width, erase } of strokes) {
    // An eraser reaches a pixel further, so that it leaves no sliver too thin to see. The
    // millionth decides for a pixel exactly on the edge, where rounding errors would.
    const radius = Math.max(width * scale, THINNEST) / 2 + (erase ? 1 : 0) + 1e-6;
    const line = points.map(([x, y]) => [x * scale - 0.5, y * scale - 0.5]);
    line.forEach((end, i) => {
      drawSegment(grid, columns, line[Math.max(0, i - 1)], end, radius, erase ? ERASED : INKED);
    });
  }
  return grid;
}

function drawSegment(
  grid: Uint8Array,
  columns: number,
  [x0, y0]: number[],
  [x1, y1]: number[],
  radius: number,
  level: number,
) {
  const dx = x1 - x0;
  const dy = y1 - y0;
  const left = Math.max(0, Math.ceil(Math.min(x0, x1) - radius));
  const right = Math.min(columns, Math.ceil(Math.max(x0, x1) + radius));
  const top = Math.max(0, Math.ceil(Math.min(y0, y1) - radius));
  const bottom = Math.min(grid.length / columns, Math.ceil(Math.max(y0, y1) + radius));
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      if (grid[y * columns + x] === level) continue;
      // How far along the segment its nearest point lies, from 0 to 1.
      const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      const distanceSquared = (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2;
      if (distanceSquared < radius * radius) grid[y * columns + x] = level;
    }
  }
}

/** The pens' widths, weighed by the lengths of their strokes. */
function usualWidth(strokes: Stroke[]) {
  let area = 0;
  let length = 0;
  for (const { points, width: given } of strokes.filter(({ erase }) => !erase)) {
    const width = Math.max(given, THINNEST);
    let run = width;
    for (let i = 1; i < points.length; i++)
      run += Math.hypot(points[i][0] - points[i - 1][0], points[i][1] - points[i - 1][1]);
    area += run * width;
    length += run;
  }
  return length ? area / length : THINNEST;
}
