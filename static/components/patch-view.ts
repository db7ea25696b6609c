/** A picture cut into patches, of which some are lit; and how far a first block can see in it. */

import { clamp, largest, type Tensor, upTo } from "../common/arrays.ts";
import { mixColours, type Normalisation } from "../common/colours.ts";
import { contextOf, make, setText } from "../common/dom.ts";
import { _, dimensions } from "../common/text.ts";
import type { Layer } from "../engine/engine.ts";
import { architectureOf } from "../engine/stack/costs.ts";
import { tileOf } from "./tiles.ts";

/** As a network receives it. */
export type Picture = Tensor & Normalisation;
export type Grid = NonNullable<Layer["tokens"]>[0];

/** The canvas's width, in its own pixels. */
const SIDE = 448;
const [MARK, SHADE, GLOW] = ["#19e3ff", "8 10 24", "255 226 90"];
/** How much of a patch with no weight is hidden. */
const DARKEST = 0.72;

export class PatchView {
  canvas = make("canvas", "");
  caption = make("figcaption", "");
  element = make("figure", "patch-view", this.canvas, this.caption);
  onPoint: (cell: number | null) => void = () => {};
  onPress: (cell: number) => void = () => {};
  #photo;
  #grid;

  constructor(picture: Picture, grid: Pick<Grid, "rows" | "columns">, label: string) {
    const [, rows, columns] = picture.shape;
    const image = new ImageData(columns, rows);
    mixColours(picture.values, rows * columns, picture, image);
    this.#photo = tileOf(image, SIDE);
    this.#grid = grid;
    Object.assign(this.canvas, {
      width: SIDE,
      height: (SIDE * rows) / columns,
      role: "img",
      ariaLabel: label,
    });
    this.canvas.addEventListener("pointermove", (event) => this.onPoint(this.#cellAt(event)));
    this.canvas.addEventListener("pointerleave", () => this.onPoint(null));
    this.canvas.addEventListener("click", (event) => this.onPress(this.#cellAt(event)));
  }

  show({
    marked,
    weights,
    field,
    hasLines,
  }: {
    /** The patch that is outlined. */
    marked: number | null;
    /** The patch with the largest is fully lit. */
    weights?: ArrayLike<number>;
    /** Only a square of so many pixels about the marked patch is lit. */
    field?: number;
    /** Between the patches. */
    hasLines?: boolean;
  }) {
    const [context, { width, height }, { rows, columns }] = [
      contextOf(this.canvas),
      this.canvas,
      this.#grid,
    ];
    const [across, down] = [width / columns, height / rows];
    const boxOf = (cell: number): [number, number, number, number] => [
      (cell % columns) * across,
      Math.floor(cell / columns) * down,
      across,
      down,
    ];
    context.imageSmoothingEnabled = this.#photo.width > SIDE / 4;
    context.drawImage(this.#photo, 0, 0, width, height);
    const most = weights ? largest(weights) || 1 : 1;
    Object.assign(context, { strokeStyle: "#fff8", lineWidth: 1 });
    for (const cell of upTo(rows * columns)) {
      const share = weights ? Math.sqrt(weights[cell] / most) : 1;
      for (const paint of weights
        ? [`${SHADE} / ${DARKEST * (1 - share)}`, `${GLOW} / ${0.55 * share ** 2}`]
        : [])
        Object.assign(context, { fillStyle: `rgb(${paint})` }).fillRect(...boxOf(cell));
      if (hasLines) context.strokeRect(...boxOf(cell));
    }
    if (marked === null) return;
    const [x, y] = boxOf(marked);
    if (field) {
      const side = (field * width) / this.#photo.width;
      const outside = new Path2D(`M0 0H${width}V${height}H0Z`);
      outside.rect(x + (across - side) / 2, y + (down - side) / 2, side, side);
      context.fillStyle = `rgb(${SHADE} / ${DARKEST})`;
      context.fill(outside, "evenodd");
    }
    Object.assign(context, { strokeStyle: MARK, lineWidth: 4 }).strokeRect(x, y, across, down);
  }

  #cellAt({ clientX, clientY }: MouseEvent) {
    const [{ left, top, width, height }, { rows, columns }] = [
      this.canvas.getBoundingClientRect(),
      this.#grid,
    ];
    const row = clamp(Math.floor(((clientY - top) / height) * rows), 0, rows - 1);
    return row * columns + clamp(Math.floor(((clientX - left) / width) * columns), 0, columns - 1);
  }
}

/** The start of a ResNet, for photos and for small pictures, up to the end of its first block. */
const FIRST_BLOCK = {
  large: [
    { kind: "conv", filters: 1, kernel: 7, stride: 2, padding: 3 },
    { kind: "pool", size: 3, stride: 2, padding: 1 },
    { kind: "residual" },
  ],
  small: [{ kind: "conv", filters: 1, kernel: 3, padding: 1 }, { kind: "residual" }],
};

/** The receptive field of a CNN's first block, beside a transformer's. */
export class Reach {
  element;
  #views;
  #field;
  #middle;

  constructor(picture: Picture, grid: Pick<Grid, "rows" | "columns">) {
    const [, ...sides] = picture.shape;
    const stack = FIRST_BLOCK[sides[0] > 64 ? "large" : "small"];
    this.#field = architectureOf(picture.shape, stack).layers.at(-1)?.receptive_field ?? [];
    this.#middle = (grid.rows >> 1) * grid.columns + (grid.columns >> 1);
    const captions = [
      _("A ResNet’s first block sees %(size)s pixels.", { size: dimensions(this.#field) }),
      _("A transformer’s first block sees all %(size)s.", { size: dimensions(sides) }),
    ];
    this.#views = captions.map((words) => {
      const view = new PatchView(picture, grid, words);
      setText(view.caption, words);
      view.onPoint = (cell) => cell === null || this.show(cell);
      return view;
    });
    this.element = make(
      "div",
      "patch-views reach",
      ...this.#views.map(({ element }) => element),
      make(
        "p",
        "",
        _(
          "A convolution is built to look nearby, and needs depth to see far. Attention can look anywhere at once, and has to learn where.",
        ),
      ),
    );
  }

  show(cell: number | null) {
    const marked = cell ?? this.#middle;
    this.#views[0].show({ marked, field: this.#field[0] });
    this.#views[1].show({ marked, hasLines: true });
  }
}
