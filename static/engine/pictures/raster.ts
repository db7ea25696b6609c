/**
 * Grids of grey values, and carrying one through an affine map. Pixel (row, column) covers x from
 * column to column + 1, and y points down. The server's `pictures` package has the same rules.
 */

import type { Tensor } from "../../common/arrays.ts";

/** (x, y) → (ax + cy + e, bx + dy + f), as [a, b, c, d, e, f]. */
export type Affine = number[];

/** Values of 0–1, which stand for a pad or picture of `size` (width, height). */
export type Raster = Tensor & { size: number[]; toSource: Affine };

export const IDENTITY = [1, 0, 0, 1, 0, 0];

export const scaling = (x: number, y: number): Affine => [x, 0, 0, y, 0, 0];

export const shifting = (x: number, y: number): Affine => [1, 0, 0, 1, x, y];

/** One map after another, from the first on. */
export const chain = (...maps: Affine[]) =>
  maps.reduce(([A, B, C, D, E, F], [a, b, c, d, e, f]) => [
    a * A + c * B,
    b * A + d * B,
    a * C + c * D,
    b * C + d * D,
    a * E + c * F + e,
    b * E + d * F + f,
  ]);

export const inverse = ([a, b, c, d, e, f]: Affine) =>
  [d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value / (a * d - b * c));

/**
 * Scales and shifts each map onto a grid of `rows` and `columns`. Each result is the mean over its
 * own area, so a hairline cannot fall between samples. `blur` widens that area.
 */
export function resample(maps: Tensor, [a, , , d, e, f]: Affine, size: number[], blur = 0): Tensor {
  const [height, width] = maps.shape.slice(-2);
  const down = overlaps(size[0], height, d, f, blur);
  return weighed(maps, down, overlaps(size[1], width, a, e, blur), size);
}

/** Along one axis, the share that a source pixel has in a target pixel. */
export type Tap = { source: number; target: number; share: number };

/** Each map's weighted sums, first down its columns and then across its rows. */
export function weighed(
  { shape, values }: Tensor,
  down: Tap[],
  across: Tap[],
  [rows, columns]: number[],
): Tensor {
  const [height, width] = shape.slice(-2);
  const count = values.length / (height * width);
  const result = new Float32Array(count * rows * columns);
  for (let map = 0; map < count; map++) {
    const shortened = new Float32Array(rows * width);
    for (const { source, target, share } of down) {
      const from = (map * height + source) * width;
      for (let x = 0; x < width; x++) shortened[target * width + x] += share * values[from + x];
    }
    for (const { source, target, share } of across) {
      for (let y = 0; y < rows; y++)
        result[(map * rows + y) * columns + target] += share * shortened[y * width + source];
    }
  }
  return { shape: [...shape.slice(0, -2), rows, columns], values: result };
}

/** Along one axis, how much of each target pixel each source pixel fills. */
function overlaps(
  targets: number,
  sources: number,
  scale: number,
  shift: number,
  blur: number,
): Tap[] {
  const width = Math.hypot(scale, blur);
  const found = [];
  for (let source = 0; source < sources; source++) {
    const start = (source + 0.5) * scale + shift - width / 2;
    const end = Math.min(start + width, targets);
    for (let target = Math.max(0, Math.floor(start)); target < end; target++) {
      const covered = Math.min(end, target + 1) - Math.max(start, target);
      found.push({ source, target, share: (covered * scale) / width });
    }
  }
  return found;
}

/**
 * Moves each map within its own grid, blending the four nearest pixels. Whole pixels move exactly.
 * @param grounds for each map, what comes in from outside
 */
export function warp({ shape, values }: Tensor, affine: Affine, grounds: number[] = []): Tensor {
  const [count, rows, columns] = shape;
  const [a, b, c, d, e, f] = chain(shifting(0.5, 0.5), inverse(affine), shifting(-0.5, -0.5));
  const result = new Float32Array(values.length);
  // With a border of one pixel, any four neighbours that touch the map can be read.
  const width = columns + 2;
  const bordered = new Float32Array((rows + 2) * width);
  for (let map = 0, at = 0; map < count; map++) {
    const ground = grounds[map] ?? 0;
    bordered.fill(ground);
    for (let row = 0, from = at; row < rows; row++)
      for (let column = 1; column <= columns; column++)
        bordered[(row + 1) * width + column] = values[from++];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++, at++) {
        const x = a * column + c * row + e;
        const y = b * column + d * row + f;
        const left = Math.floor(x);
        const top = Math.floor(y);
        result[at] = ground;
        if (top < -1 || top >= rows || left < -1 || left >= columns) continue;
        const first = (top + 1) * width + left + 1;
        const upper = bordered[first] * (left + 1 - x) + bordered[first + 1] * (x - left);
        const lower =
          bordered[first + width] * (left + 1 - x) + bordered[first + width + 1] * (x - left);
        result[at] = upper * (top + 1 - y) + lower * (y - top);
      }
    }
  }
  return { shape, values: result };
}

/** Maps, averaged down until no side exceeds `side`. */
export function thumbnail(maps: Tensor, side: number = Infinity) {
  const [rows, columns] = maps.shape.slice(-2);
  const longest = Math.max(rows, columns);
  if (maps.shape.length < 2 || longest <= side) return maps;
  const size = [rows, columns].map((n) => Math.max(1, Math.round((n * side) / longest)));
  return resample(maps, scaling(size[1] / columns, size[0] / rows), size);
}

/**
 * Red, green and blue as the eye weighs them. Grey stays as it is.
 * @param picture C×H×W
 * @returns H×W
 */
export function grey<T extends Float32Array | Float64Array>({
  shape: [channels, ...shape],
  values,
}: {
  shape: number[];
  values: T;
}): { shape: number[]; values: T } {
  if (channels === 1) return { shape, values };
  const run = values.length / 3;
  const mixed = values
    .subarray(0, run)
    .map((red, i) => 0.299 * red + 0.587 * values[run + i] + 0.114 * values[2 * run + i]);
  return { shape, values: mixed as T };
}
