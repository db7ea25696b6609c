/** Small pictures of values, one crisp pixel for each. */

import { html } from "lit";
import { upTo } from "../common/arrays.ts";
import { type Paintable, painted, type Shade, sidesOf } from "./paint.ts";
import { type Content, styles } from "./view.ts";

/** @param most its longer side at most, in pixels at the usual size of type */
export function tile(source: Paintable, most: number) {
  const [rows, columns] = sidesOf(source);
  const cell = most / Math.max(rows, columns);
  const width = `${(columns * (Math.floor(cell) || cell)) / 16}rem`;
  return html`<canvas class="tile" aria-hidden="true" ${painted(source)} ${styles({ width })}></canvas>`;
}

/**
 * A tile for each index of the first axis. A filter's kernels lie one below another in theirs.
 * @param most its width at most
 */
export function tiles(
  { shape, values }: { shape: number[]; values: Float32Array },
  shade: Shade,
  most: number,
) {
  const [rows, columns] = shape.slice(-2);
  const run = rows * columns;
  const planes = shape.length > 3 ? shape[1] : 1;
  // A clear row parts each plane from the next.
  const height = planes * (rows + 1) - 1;
  return upTo(shape[0]).map((index) => {
    const stacked = new Float32Array(height * columns).fill(Number.NaN);
    for (const plane of upTo(planes)) {
      const start = (index * planes + plane) * run;
      stacked.set(values.subarray(start, start + run), plane * (run + columns));
    }
    return tile({ ...shade, values: stacked, columns }, most * Math.max(1, height / columns));
  });
}

export const figure = (caption: Content, content: Content) =>
  html`<figure><figcaption>${caption}</figcaption>${content}</figure>`;
