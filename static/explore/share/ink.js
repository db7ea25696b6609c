/**
 * Strokes as text for a link: JSON, compressed with zlib, in URL-safe base64. Each stroke is
 * `[width, erase, x, y, dx, dy, ...]`, with its points in tenths of a pad unit. The checksum of zlib
 * shows when a link has been damaged.
 */

/** @import {Point, Stroke} from "../board/drawing.js" */

/** @typedef {{strokes: number, points: number, coordinate: number, width: number}} Limits */

/**
 * @param {Stroke[]} strokes
 * @returns {Promise<string>}
 */
export async function packStrokes(strokes) {
  const rows = strokes.map(({ points, width, erase }) => {
    const tenths = points.flat().map((n) => Math.round(10 * n));
    return [width, Number(erase), ...tenths.map((n, i) => n - (tenths[i - 2] ?? 0))];
  });
  const packed = new Blob([JSON.stringify(rows)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Rejects if the text is damaged, or holds more than the server would read.
 * @param {string} text
 * @param {Limits} limits
 * @returns {Promise<Stroke[]>}
 */
export async function unpackStrokes(text, limits) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const unpacked = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(capped(16 * (limits.points + limits.strokes)));
  /** @type {number[][]} */
  const rows = await new Response(unpacked).json();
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

/**
 * Fails a stream that runs past `room` bytes: a short link can unpack to gigabytes.
 * @param {number} room
 * @returns {TransformStream<Uint8Array, Uint8Array>}
 */
function capped(room) {
  return new TransformStream({
    transform(chunk, controller) {
      room -= chunk.length;
      if (room < 0) throw new RangeError("Too much ink");
      controller.enqueue(chunk);
    },
  });
}
