/**
 * Strokes in the short form that links hold. Each is `[width, erase, x, y, dx, dy, ...]`, with its
 * points in tenths of a pad unit.
 */

import type { Point, Stroke } from "./drawing.ts";

export type Limits = { strokes: number; points: number; coordinate: number; width: number };

export function toRows(strokes: Stroke[]): number[][] {
  return strokes.map(({ points, width, erase }) => {
    const tenths = points.flat().map((n) => Math.round(10 * n));
    return [width, Number(erase), ...tenths.map((n, i) => n - (tenths[i - 2] ?? 0))];
  });
}

/** Throws if they are damaged, or hold more than the server would read. */
export function toStrokes(rows: number[][], limits: Limits): Stroke[] {
  const strokes = rows.map((row) => strokeOf(row, limits));
  const points = strokes.reduce((count, stroke) => count + stroke.points.length, 0);
  if (strokes.length > limits.strokes || points > limits.points)
    throw new RangeError("Too much ink");
  return strokes;
}

function strokeOf([width, erase, ...steps]: number[], limits: Limits): Stroke {
  const points: Point[] = [];
  for (let i = 0, x = 0, y = 0; i < steps.length; i += 2) {
    x += steps[i];
    y += steps[i + 1];
    points.push([x / 10, y / 10]);
  }
  const isSound =
    [width, erase, ...steps].every(Number.isFinite) &&
    width > 0 &&
    width <= limits.width &&
    points.length > 0 &&
    points.flat().every((n) => Math.abs(n) <= limits.coordinate);
  if (!isSound) throw new RangeError("Not a stroke");
  return { points, width, erase: erase === 1 };
}
