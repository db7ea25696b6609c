/** Small pictures of values, one crisp pixel for each. */

import { upTo } from "../common/arrays.ts";
import { contextOf, make } from "../common/dom.ts";
import type { Shade } from "./paint.ts";

export type { Shade };

/**
 * Values as colours alone.
 * @param most its longer side at most, in pixels at the usual size of type
 */
export function tile(
  values: ArrayLike<number>,
  columns: number,
  { scale, limit }: Shade,
  most: number,
) {
  const image = new ImageData(columns, Math.ceil(values.length / columns));
  scale.colourise(values, limit, image);
  return tileOf(image, most);
}

export function tileOf(image: ImageData, most: number) {
  const { width, height } = image;
  const canvas = Object.assign(make("canvas", "tile"), { width, height, ariaHidden: "true" });
  contextOf(canvas).putImageData(image, 0, 0);
  const cell = most / Math.max(width, height);
  canvas.style.width = `${(width * (Math.floor(cell) || cell)) / 16}rem`;
  return canvas;
}

export function figure(caption: string, content: Node) {
  return make("figure", "", make("figcaption", "", caption), content);
}

/**
 * A tile for each index of the first axis. A filter's kernels lie one below another in theirs.
 * @param most its width at most
 */
export function tilesOf(
  { shape, values }: { shape: number[]; values: Float32Array },
  { scale, limit }: Shade,
  most: number,
) {
  const [rows, columns] = shape.slice(-2);
  const [run, planes] = [rows * columns, shape.length > 3 ? shape[1] : 1];
  return upTo(shape[0]).map((index) => {
    const image = new ImageData(columns, planes * (rows + 1) - 1);
    for (const plane of upTo(planes)) {
      const own = values.subarray((index * planes + plane) * run).subarray(0, run);
      scale.colourise(own, limit, image, plane * (run + columns));
    }
    return tileOf(image, most * Math.max(1, image.height / columns));
  });
}
