/** Small pictures of values, one crisp pixel for each. */

import { upTo } from "./arrays.js";
import { contextOf, make } from "./dom.js";

/** @import {Scale} from "./colours.js" */

/** @typedef {{scale: Scale, limit: number}} Shade */

/**
 * Values as colours alone.
 * @param {ArrayLike<number>} values
 * @param {number} columns
 * @param {Shade} shade
 * @param {number} most its longer side at most, in pixels at the usual size of type
 */
export function tile(values, columns, { scale, limit }, most) {
  const image = new ImageData(columns, Math.ceil(values.length / columns));
  scale.colourise(values, limit, image);
  return tileOf(image, most);
}

/**
 * @param {ImageData} image
 * @param {number} most
 */
export function tileOf(image, most) {
  const { width, height } = image;
  const canvas = Object.assign(make("canvas", "tile"), { width, height, ariaHidden: "true" });
  contextOf(canvas).putImageData(image, 0, 0);
  const cell = most / Math.max(width, height);
  canvas.style.width = `${(width * (Math.floor(cell) || cell)) / 16}rem`;
  return canvas;
}

/**
 * @param {string} caption
 * @param {Node} content
 */
export function figure(caption, content) {
  return make("figure", "", make("figcaption", "", caption), content);
}

/**
 * A tile for each index of the first axis. A filter's kernels lie one below another in theirs.
 * @param {{shape: number[], values: Float32Array}} tensor
 * @param {Shade} shade
 * @param {number} most its width at most
 */
export function tilesOf({ shape, values }, { scale, limit }, most) {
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
