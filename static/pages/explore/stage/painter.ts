/** Paints a tensor onto planes: one pixel per value, enlarged without smoothing. */

import { mixColours, type Normalisation, type Scale } from "../../../common/colours.ts";
import { contextOf, make } from "../../../common/dom.ts";
import type { Plane } from "./blocks.ts";

export class Painter {
  #planes;
  #image;
  /** All the planes' values, one plane below another. */
  #buffer;

  /** @param planes all of one size */
  constructor(planes: Plane[]) {
    this.#planes = planes;
    const [width, height] = [planes[0].columns, planes[0].rows * planes.length];
    this.#image = new ImageData(width, height);
    this.#buffer = contextOf(Object.assign(make("canvas", ""), { width, height }));
  }

  /** @param limits one for each plane, or one for them all */
  colour(values: Float32Array, scale: Scale, limits: number[]) {
    const run = values.length / limits.length;
    limits.forEach((limit, i) => {
      scale.colourise(values.subarray(i * run, (i + 1) * run), limit, this.#image, i * run);
    });
    this.#buffer.putImageData(this.#image, 0, 0);
  }

  /** Each plane from three, for its red, green and blue. */
  mix(values: Float32Array, normalisation: Normalisation) {
    const cells = this.#planes[0].rows * this.#planes[0].columns;
    for (const { index } of this.#planes) {
      const own = values.subarray(3 * index * cells, 3 * (index + 1) * cells);
      mixColours(own, cells, normalisation, this.#image, index * cells);
    }
    this.#buffer.putImageData(this.#image, 0, 0);
  }

  paint(context: CanvasRenderingContext2D, planes: Plane[] = this.#planes) {
    context.imageSmoothingEnabled = false;
    for (const { index, x, y, rows, columns, cell } of planes) {
      const buffer = this.#buffer.canvas;
      context.drawImage(buffer, 0, index * rows, columns, rows, x, y, columns * cell, rows * cell);
    }
  }

  /** A one-pixel line around each plane, which later painting leaves alone. */
  outline(context: CanvasRenderingContext2D, colour: string) {
    context.strokeStyle = colour;
    context.lineWidth = 1;
    for (const { x, y, rows, columns, cell } of this.#planes) {
      context.strokeRect(x - 0.5, y - 0.5, columns * cell + 1, rows * cell + 1);
    }
  }
}
