/**
 * Strokes in the short form that links hold. Each is `[width, erase, x, y, dx, dy, ...]`, with its
 * points in tenths of a pad unit.
 */

/** @import {Point, Stroke} from "./drawing.js" */

/** @typedef {{strokes: number, points: number, coordinate: number, width: number}} Limits */

/**
 * @param {Stroke[]} strokes
 * @returns {number[][]}
 */
export function toRows(strokes) {
  return strokes.map(({ points, width, erase }) => {
    const tenths = points.flat().map((n) => Math.round(10 * n));
    return [width, Number(erase), ...tenths.map((n, i) => n - (tenths[i - 2] ?? 0))];
  });
}

/**
 * Throws if they are damaged, or hold more than the server would read.
 * @param {number[][]} rows
 * @param {Limits} limits
 * @returns {Stroke[]}
 */
export function toStrokes(rows, limits) {
  const strokes = rows.map((row) => strokeOf(row, limits));
  const points = strokes.reduce((count, stroke) => count + stroke.points.length, 0);
  if (strokes.length > limits.strokes || points > limits.points)
    throw new RangeError("Too much ink");
  return strokes;
}

/**
 * @param {number[]} row
 * @param {Limits} limits
 * @returns {Stroke}
 */
function strokeOf([width, erase, ...steps], limits) {
  /** @type {Point[]} */
  const points = [];
  for (let [i, x, y] = [0, 0, 0]; i < steps.length; i += 2) {
    [x, y] = [x + steps[i], y + steps[i + 1]];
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
