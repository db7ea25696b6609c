/** Paints a tensor onto its planes in a layer's canvas, and writes numbers on and beside them. */

import { mixColours, type Normalisation, type Scale } from "../../../common/colours.ts";
import { paint } from "../../../components/paint.ts";
import { hasLongNames } from "../captions.ts";
import type { Plane } from "./blocks.ts";
import type { CanvasStyle } from "./canvas-style.ts";

export class Painter {
  #context;
  #planes;
  #style;
  /** One pixel for each value, and one plane below another. Both are kept for the next painting. */
  #image;
  #buffer = document.createElement("canvas");

  /**
   * Fills the shapes that the values will take. Later painting colours only those.
   * @param planes all of one size
   * @param dots for a list that is drawn as round cells, its length
   */
  constructor(context: CanvasRenderingContext2D, planes: Plane[], style: CanvasStyle, dots = 0) {
    this.#context = context;
    this.#planes = planes;
    this.#style = style;
    this.#image = new ImageData(planes[0].columns, planes[0].rows * planes.length);
    context.textBaseline = "middle";
    context.fillStyle = style.raised;
    context.fill(dots ? dotsOf(planes[0], dots) : tilesOf(planes, style.rem));
  }

  /** @param limits one for each plane, or one for them all */
  colour(values: Float32Array, scale: Scale, limits: number[]) {
    scale.colouriseRuns(values, limits, this.#image);
    this.#enlarge();
  }

  /** Each plane from three, for its red, green and blue. */
  mix(values: Float32Array, normalisation: Normalisation) {
    const cells = this.#planes[0].rows * this.#planes[0].columns;
    for (const { index } of this.#planes) {
      const own = values.subarray(3 * index * cells, 3 * (index + 1) * cells);
      mixColours(own, cells, normalisation, this.#image, index * cells);
    }
    this.#enlarge();
  }

  #enlarge() {
    const buffer = paint(this.#image, this.#buffer);
    const context = this.#context;
    context.imageSmoothingEnabled = this.#planes[0].cell < 1;
    context.globalCompositeOperation = "source-atop";
    for (const plane of this.#planes) {
      const { index, rows, columns } = plane;
      context.drawImage(buffer, 0, index * rows, columns, rows, ...boxOf(plane));
    }
    context.globalCompositeOperation = "source-over";
  }

  /** Each value in its cell. */
  write(values: Float32Array, scale: Scale, limits: number[], format: (value: number) => string) {
    const context = this.#context;
    const { rem, font } = this.#style;
    context.font = `${Math.round(Math.min(0.35 * this.#planes[0].cell, 1.1 * rem))}px ${font}`;
    context.textAlign = "center";
    for (const { index, x, y, rows, columns, cell } of this.#planes) {
      values.subarray(index * rows * columns, (index + 1) * rows * columns).forEach((value, i) => {
        const left = x + ((i % columns) + 0.5) * cell;
        const top = y + (Math.floor(i / columns) + 0.5) * cell;
        context.fillStyle = scale.textOn(value / (limits[index] ?? limits[0]));
        context.fillText(format(value), left, top, cell - 3);
      });
    }
  }

  /** Above each plane: its name, and its range if it has one and there is room. */
  nameMaps(names: number[], ranges: string[]) {
    const context = this.#context;
    const { rem, font, muted } = this.#style;
    context.font = `${0.75 * rem}px ${font}`;
    context.fillStyle = muted;
    context.textAlign = "left";
    for (const { index, x, y, columns, cell } of this.#planes) {
      const width = columns * cell;
      const range = ranges[index] && width > 3.5 * rem ? ` · ${ranges[index]}` : "";
      context.clearRect(x, y - Math.floor(rem), width, Math.floor(rem) - 1);
      context.fillText(`${names[index]}${range}`, x, y - rem / 2, width);
    }
  }

  /** @param isUpright whether the classes run down */
  nameClasses(classes: string[], isUpright?: boolean) {
    const context = this.#context;
    const { rem, font, text } = this.#style;
    context.textAlign = isUpright ? "right" : "center";
    context.font = `600 ${(hasLongNames(classes) ? 0.7 : 0.8125) * rem}px ${font}`;
    context.fillStyle = text;
    for (const { index, x, y, cell } of this.#planes) {
      const name = classes[index].replace(/^(.{12}).{2,}$/su, "$1…");
      if (isUpright) context.fillText(name, x - rem / 4, y + cell / 2, x - rem / 4);
      else context.fillText(name, x + cell / 2, y / 2, cell);
    }
  }
}

/** Left, top, width and height, in whole pixels. */
const boxOf = ({ x, y, rows, columns, cell }: Plane) =>
  [x, y, Math.round(columns * cell), Math.round(rows * cell)] as const;

/** Rounding never takes the middle of a corner's cell. */
function tilesOf(planes: Plane[], rem: number) {
  const path = new Path2D();
  for (const plane of planes) {
    const box = boxOf(plane);
    const most = Math.min(0.45 * rem, 0.16 * box[2], 0.16 * box[3]);
    path.roundRect(...box, Math.min(most, 1.25 * Math.max(0, plane.cell - 1)));
  }
  return path;
}

function dotsOf({ x, y, columns, cell }: Plane, count: number) {
  const path = new Path2D();
  const gap = 0.1 * cell;
  for (let i = 0; i < count; i++) {
    const left = x + (i % columns) * cell + gap;
    const top = y + Math.floor(i / columns) * cell + gap;
    path.roundRect(left, top, cell - 2 * gap, cell - 2 * gap, cell);
  }
  return path;
}
