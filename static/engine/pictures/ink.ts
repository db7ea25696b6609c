/** Telling ink from plain paper. Shadows, specks and ruled lines are for the server. */

import { clamp, largest, upTo } from "../../common/arrays.ts";
import type { Ink } from "./fit.ts";
import type { Raster } from "./raster.ts";

/** Up to this size, a picture is taken to be cut out already. */
const SMALL_SIDE = 64;
const FAINTEST = 0.07;

/**
 * The picture's writing as 0–1 on a ground of 0, whatever the colours of pen and paper.
 * @param picture C×H×W
 * @returns null unless the paper has one colour
 */
export function findInk(picture: Raster): Ink | null {
  const contrast = onPlainPaper(picture);
  if (!contrast) return null;
  const peak = largest(contrast);
  const strength = percentile(
    contrast.filter((value) => value > peak / 4),
    80,
  );
  const gain = peak < 2 * FAINTEST ? 0 : strength < 0.8 ? 1 / strength : 1;
  const values = contrast.map((value) => clamp(value * gain, 0, 1));
  const shape = picture.shape.slice(1);
  return { ...picture, shape, values, pen: penWidth(values, shape), smallest: 0 };
}

/** Each pixel's distance from the paper's colour. */
function onPlainPaper({ shape: [channels, rows, columns], values }: Raster) {
  const area = rows * columns;
  const isSmall = Math.max(rows, columns) <= SMALL_SIDE;
  const tolerance = isSmall ? 0.08 : 0.01;
  const edge = [
    ...upTo(columns).flatMap((x) => [x, area - columns + x]),
    ...upTo(rows).flatMap((y) => [y * columns, (y + 1) * columns - 1]),
  ];
  const onEdge = (plane: Float32Array): Float32Array => Float32Array.from(edge, (at) => plane[at]);
  const planes = upTo(channels).map((i) => values.subarray(i * area, (i + 1) * area));
  // Paper fills most of the picture or, around a thick digit, most of its edge.
  for (const { part, share } of [
    { part: (plane: Float32Array) => plane, share: 0.65 },
    { part: onEdge, share: 0.5 },
  ]) {
    const contrast = new Float32Array(area);
    for (const plane of planes) {
      const paper = percentile(part(plane), 50);
      for (let i = 0; i < area; i++)
        contrast[i] = Math.max(contrast[i], Math.abs(plane[i] - paper));
    }
    const near = part(contrast).filter((value) => value <= tolerance);
    if (near.length <= share * part(contrast).length) continue;
    const strong = countAbove(contrast, Math.max(largest(contrast) / 2, FAINTEST));
    const isShaded = countAbove(contrast, Math.max(tolerance, 0.03)) > 2.5 * strong;
    // A few pixels blur every stroke into half-tones, so in a small picture only the edge can tell.
    if (isShaded && (!isSmall || countAbove(onEdge(contrast), tolerance) > 0.15 * edge.length))
      break;
    const grain = Math.min(3 * percentile(near, 75), tolerance);
    return contrast.map((value) => Math.max(0, value - grain));
  }
  return null;
}

const countAbove = (values: Float32Array, level: number): number =>
  values.reduce((count, value) => count + Number(value > level), 0);

function percentile(values: Float32Array, share: number): number {
  const sorted = values.toSorted();
  const at = ((values.length - 1) * share) / 100;
  const below = sorted[Math.floor(at)];
  const above = sorted[Math.ceil(at)];
  return below + (above - below) * (at % 1);
}

/** A line's area is its width times half its outline. */
export function penWidth(values: Float32Array, [rows, columns]: number[]): number {
  const pixel = (y: number, x: number): number =>
    y >= 0 && y < rows && x >= 0 && x < columns ? values[y * columns + x] : 0;
  let area = 0;
  let outline = 0;
  for (let y = 0; y <= rows; y++) {
    for (let x = 0; x <= columns; x++) {
      const value = pixel(y, x);
      area += value;
      outline += Math.sqrt((value - pixel(y - 1, x)) ** 2 + (value - pixel(y, x - 1)) ** 2);
    }
  }
  return outline ? (2 * area) / outline : 1;
}
