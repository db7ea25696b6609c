/** One map of evidence, over the input that it is about. */

import type { Tensor } from "../../../common/arrays.ts";
import { limitOf, limitOfMost, plainLevel } from "../../../common/colours.ts";
import { contextOf, find, setText } from "../../../common/dom.ts";
import { darkTheme, signedScale, unsignedScale } from "../../../common/palette.ts";
import { decimal } from "../../../common/text.ts";
import { Legend } from "../../../components/legend.ts";

/** The network's input. */
export type Backdrop = Tensor & { mean: number[]; std: number[] };

/** The canvas is about this wide, so that an outline can run between the pixels. */
const SIDE = 448;
/** In a photo, a few pixels of a gradient would leave all the others faint. */
const PHOTO_SHARE = 0.99;

export class Evidence {
  #element;
  #canvas;
  #finding;
  #reading;
  #legend = new Legend("");
  #backdrop: Backdrop | null = null;
  #map: { values: Float32Array; limit: number; isSigned: boolean } | null = null;

  constructor(element: Element) {
    this.#element = element;
    this.#canvas = find("canvas", HTMLCanvasElement, element);
    this.#finding = find(".finding", HTMLElement, element);
    this.#reading = find(".reading", HTMLElement, element);
    this.#reading.before(this.#legend.element);
    for (const type of ["pointermove", "pointerdown"]) {
      this.#canvas.addEventListener(type, (event) => this.#point(event as PointerEvent));
    }
    darkTheme.addEventListener("change", () => this.#paint());
  }

  /** Shows the input alone, until its map comes. */
  wait(backdrop: Backdrop) {
    this.#backdrop = backdrop;
    this.#map = null;
    this.#element.ariaBusy = "true";
    this.#element.classList.remove("empty");
    for (const part of [this.#finding, this.#reading]) setText(part, "");
    this.#paint();
  }

  show(
    { values: rows, empty, method }: { values: number[][]; empty: boolean; method: string },
    finding: string,
  ) {
    const values = Float32Array.from(rows.flat());
    const isSpeckled = method === "integrated-gradients" && this.#backdrop?.shape[0] === 3;
    const limit = isSpeckled ? limitOfMost(values, PHOTO_SHARE) : limitOf(values);
    this.#map = empty
      ? null
      : { values, limit, isSigned: !["gradcam", "rollout"].includes(method) };
    this.#element.ariaBusy = "false";
    this.#element.classList.toggle("empty", empty);
    setText(this.#finding, finding);
    this.#paint();
    this.#element.dispatchEvent(new CustomEvent("explained", { bubbles: true }));
  }

  #point({ offsetX, offsetY }: PointerEvent) {
    if (!this.#map || !this.#backdrop) return;
    const [, rows, columns] = this.#backdrop.shape;
    const cell = (share: number, count: number): number =>
      Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const row = cell(offsetY / this.#canvas.clientHeight, rows);
    const column = cell(offsetX / this.#canvas.clientWidth, columns);
    setText(
      this.#reading,
      `(${row}, ${column}): ${decimal(this.#map.values[row * columns + column])}`,
    );
  }

  #paint() {
    if (!this.#backdrop) return;
    const [channels, rows, columns] = this.#backdrop.shape;
    const { values, limit } = this.#map ?? { values: new Float32Array(rows * columns), limit: 1 };
    const grey = greyOf(this.#backdrop);
    const image = new ImageData(columns, rows);
    const scale = this.#map?.isSigned === false ? unsignedScale() : signedScale();
    scale.colourise(values, limit, image);
    this.#legend.show(scale, limit, "");
    if (channels === 3) {
      // The photo shows through, the more the weaker the evidence is.
      image.data.forEach((level, i) => {
        const cover = 0.3 + 0.55 * Math.min(1, Math.abs(values[i >> 2]) / limit);
        if (i % 4 < 3) image.data[i] = cover * level + (1 - cover) * 255 * grey[i >> 2];
      });
    }
    const cell = Math.max(1, Math.round(SIDE / columns));
    const size = { width: columns * cell, height: rows * cell };
    const context = contextOf(Object.assign(this.#canvas, size));
    const small = new OffscreenCanvas(columns, rows);
    small.getContext("2d")?.putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(small, 0, 0, size.width, size.height);
    if (channels === 1) this.#outline(grey, columns, cell);
  }

  #outline(grey: Float32Array, columns: number, cell: number) {
    const context = contextOf(this.#canvas);
    const isInk = (i: number) => grey[i] > 0.4;
    context.fillStyle = getComputedStyle(this.#canvas).color;
    grey.forEach((_level, i) => {
      const [x, y] = [(i % columns) * cell, Math.floor(i / columns) * cell];
      if (x && isInk(i) !== isInk(i - 1)) context.fillRect(x - 1, y - 1, 2, cell + 2);
      if (y && isInk(i) !== isInk(i - columns)) context.fillRect(x - 1, y - 1, cell + 2, 2);
    });
  }
}

/** From 0 to 1, as it was before it was normalised. */
function greyOf({ shape: [channels], values, mean, std }: Backdrop) {
  const cells = values.length / channels;
  const [grey, level] = [new Float32Array(cells), plainLevel({ mean, std })];
  values.forEach((value, i) => {
    grey[i % cells] += level(value, Math.floor(i / cells)) / channels;
  });
  return grey;
}
