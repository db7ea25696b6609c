/** Paints values or a picture to a canvas, one pixel for each cell. A style sheet enlarges it. */

import { type ElementPart, noChange } from "lit";
import { Directive, directive } from "lit/directive.js";
import { mixColours, type Normalisation, type Scale } from "../common/colours.ts";
import { contextOf } from "../common/dom.ts";
import type { Range } from "../common/outliers.ts";

/** `limit` is the magnitude that gets the scale's strongest colour. The values' `range` may pass it. */
export type Shade = { scale: Scale; limit: number; range?: Range };
/** Values in rows. A cell with NaN is left clear. */
export type Plane = Shade & { values: ArrayLike<number>; columns: number };
type Channels = { shape: number[]; values: ArrayLike<number> };
/** H×W or C×H×W. One channel is grey, and three are red, green and blue. */
export type Picture = Channels & Normalisation;
export type Paintable = Plane | Picture | ImageData;

/** For a picture whose values run from `black` to `white`. */
export const between = (black: number, white: number): Normalisation => ({
  mean: [-black / (white - black)],
  std: [1 / (white - black)],
});

export const pictureOf = (
  { shape, values }: Channels,
  { mean, std, bgr }: Normalisation = between(0, 1),
): Picture => ({ shape, values, mean, std, bgr });

/** Its rows and columns. */
export function sidesOf(source: Paintable) {
  if (source instanceof ImageData) return [source.height, source.width];
  if ("shape" in source) return source.shape.slice(-2);
  return [Math.ceil(source.values.length / source.columns), source.columns];
}

export function imageOf(source: Paintable) {
  if (source instanceof ImageData) return source;
  const [rows, columns] = sidesOf(source);
  const image = new ImageData(columns, rows);
  const { values } = source;
  if ("shape" in source) mixColours(values, rows * columns, source, image);
  else {
    source.scale.colourise(values, source.limit, image);
    for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) image.data[4 * i + 3] = 0;
  }
  return image;
}

/** @param canvas it takes the size of `source` */
export function paint(source: Paintable, canvas = document.createElement("canvas")) {
  const image = imageOf(source);
  // Setting a size, even the same one, makes the browser lay the page out again.
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** In a template: `<canvas ${painted(source)}></canvas>`. The same object is painted only once. */
export const painted = directive(
  class extends Directive {
    #source: Paintable | undefined;

    render(_source: Paintable) {
      return noChange;
    }

    update({ element }: ElementPart, [source]: [Paintable]) {
      if (source !== this.#source) paint(source, element as HTMLCanvasElement);
      this.#source = source;
      return noChange;
    }
  },
);
