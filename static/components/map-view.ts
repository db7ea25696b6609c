/** One map, large: a caption, its values as colours, and marks over them. */

import { html, nothing } from "lit";
import { clamp, upTo } from "../common/arrays.ts";
import { limitOf, mixColours, type Normalisation, Scale } from "../common/colours.ts";
import { ARROWS, contextOf, make, setText } from "../common/dom.ts";
import { signedScale, unsignedScale } from "../common/palette.ts";
import { _, brief, decimal } from "../common/text.ts";
import { Legend, legend } from "./legend.ts";
import { boxesOf, clearMarks, marks, outline } from "./marks.ts";
import { type Paintable, painted, type Shade, sidesOf } from "./paint.ts";
import { type Content, styles } from "./view.ts";

/**
 * Values in rows. NaN is a cell that is empty. With `normalisation`, they are the three planes of a picture.
 * With `isFine`, its numbers are written to three decimals.
 */
export type Plane = Shade & {
  values: ArrayLike<number>;
  columns: number;
  isFine?: boolean;
  normalisation?: Normalisation;
};

const GREY = Scale.grey();

export const greyPlane = (values: ArrayLike<number>, columns: number): Plane => ({
  values,
  columns,
  scale: GREY,
  limit: 1,
});

/** @param floor the least limit of its scale, which keeps noise faint */
export function planeOf(
  values: ArrayLike<number>,
  columns: number,
  floor = 0,
  isSigned = true,
): Plane {
  const scale = isSigned ? signedScale() : unsignedScale();
  return { values, columns, scale, limit: limitOf(values, floor) };
}

export interface MapOptions {
  caption?: Content;
  /** For a screen reader, if the caption is not plain text. */
  label?: string;
  className?: string;
  /** Only values on a colour scale have one. */
  hasLegend?: boolean;
  /** The rows and the columns of a window to outline. */
  marked?: [rows: number[], columns: number[]] | null;
  pointing?: Pointing;
  /** Lies on the map, in its frame. */
  over?: Content;
  below?: Content;
}

/** Lets the pointer and the arrow keys choose a cell. */
export interface Pointing {
  choose: (row: number, column: number, isHover: boolean) => void;
  /** The row and column that the arrow keys move from; by default, the middle of the outline. */
  from?: number[];
  /** Whether a mouse must be pressed. */
  isDragged?: boolean;
  /** Whether the Tab key passes it by, since a map beside it chooses the same cell. */
  isSkipped?: boolean;
  /** How many cells an arrow key goes with Shift. */
  leap?: number;
  /** Called when the pointer leaves the map. */
  leave?: () => void;
}

export function mapView(map: Paintable, options: MapOptions = {}) {
  const { caption, className = "", hasLegend, marked, pointing, over, below } = options;
  const label = options.label ?? (typeof caption === "string" ? caption : "");
  const sides = sidesOf(map);
  const from = pointing?.from ?? marked?.map((along) => along[along.length >> 1] ?? 0) ?? [0, 0];
  const point = pointing && ((event: PointerEvent) => pointAt(event, sides, pointing));
  return html`
    <figure class="map-view ${className}" ${styles({ "--rows": sides[0], "--columns": sides[1] })}>
      <figcaption ?hidden=${!caption}>${caption}</figcaption>
      <div class="frame">
        <canvas
          class=${pointing?.isDragged ? "dragged" : nothing}
          role=${pointing ? "application" : "img"}
          aria-label=${label || _("Values as colours")}
          title=${pointing ? _("Point at a cell, or use the arrow keys.") : nothing}
          tabindex=${pointing ? (pointing.isSkipped ? -1 : 0) : nothing}
          @pointerdown=${point}
          @pointermove=${point}
          @pointerleave=${pointing?.leave}
          @keydown=${pointing && ((event: KeyboardEvent) => step(event, from, sides, pointing))}
          ${painted(map)}
        ></canvas>
        ${over}${marked?.[0].length ? marks(boxesOf(...marked)) : null}
      </div>
      ${hasLegend && "scale" in map ? legend(map) : null}${below}
    </figure>`;
}

/** The row and column under the pointer, in the element that listens for `event`. */
export function cellAt({ currentTarget, x, y }: MouseEvent, [rows, columns]: number[]) {
  const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
  return [
    clamp(Math.floor(((y - top) / height) * rows), 0, rows - 1),
    clamp(Math.floor(((x - left) / width) * columns), 0, columns - 1),
  ];
}

function pointAt(event: PointerEvent, sides: number[], { choose, isDragged }: Pointing) {
  // A page that shifts under a resting mouse also makes it "move".
  const isResting = event.type === "pointermove" && !event.movementX && !event.movementY;
  if (!event.buttons && (isDragged || isResting)) return;
  const [row, column] = cellAt(event, sides);
  choose(row, column, !event.buttons);
}

function step(
  event: KeyboardEvent,
  from: number[],
  sides: number[],
  { choose, leap = 1 }: Pointing,
) {
  if (!(event.key in ARROWS) || event.altKey) return;
  event.preventDefault();
  const by = ARROWS[event.key].map((cells) => cells * (event.shiftKey ? leap : 1));
  const [row, column] = from.map((at, i) => clamp(at + by[i], 0, sides[i] - 1));
  choose(row, column, false);
}

export class MapView {
  canvas = Object.assign(make("canvas", ""), { role: "img" });
  #numbers = make("div", "cell-numbers");
  #frame = make("div", "frame", this.canvas, this.#numbers);
  #caption = make("figcaption", "");
  #legend = new Legend("");
  element = make("figure", "map-view", this.#caption, this.#frame, this.#legend.element);
  /** The row and column that the arrow keys move from. */
  place = [0, 0];
  #has;

  constructor(caption: string, has: { numbers?: boolean; legend?: boolean } = {}) {
    this.#has = has;
    this.#legend.element.hidden = !has.legend;
    this.name(caption);
  }

  name(caption: string) {
    setText(this.#caption, caption);
    this.#caption.hidden = !caption;
    this.canvas.ariaLabel = caption || _("Values as colours");
    return this;
  }

  /** @param made how many cells are filled in so far */
  show({ values, columns, scale, limit, normalisation, isFine }: Plane, made: number = Infinity) {
    const count = values.length / (normalisation ? 3 : 1);
    const image = new ImageData(columns, Math.ceil(count / columns));
    if (normalisation) mixColours(values, count, normalisation, image);
    else scale.colourise(values, limit, image);
    for (let i = 0; i < count; i++)
      if (i >= made || Number.isNaN(values[i])) image.data[4 * i + 3] = 0;
    contextOf(Object.assign(this.canvas, { width: columns, height: image.height })).putImageData(
      image,
      0,
      0,
    );
    this.element.style.setProperty("--rows", String(image.height));
    this.element.style.setProperty("--columns", String(columns));
    if (this.#has.legend) this.#legend.show(scale, limit, "");
    if (this.#has.numbers) this.#write({ values, columns, scale, limit, isFine }, made);
    return this;
  }

  /** @param rows none, for no mark */
  mark(rows: number[], columns: number[]) {
    clearMarks(this.#frame);
    if (!rows.length) return;
    this.place = [rows, columns].map((along) => along[along.length >> 1]);
    outline(this.#frame, boxesOf(rows, columns));
  }

  /**
   * Lets the pointer and the arrow keys choose a cell.
   * @param isDragged whether a mouse must be pressed
   */
  onPoint(choose: (row: number, column: number, isHover: boolean) => void, isDragged = false) {
    const { canvas } = this;
    Object.assign(canvas, {
      tabIndex: 0,
      role: "application",
      title: _("Point at a cell, or use the arrow keys."),
    });
    canvas.classList.toggle("dragged", isDragged);
    const go = ([row, column]: number[], isHover = false) => {
      this.place = [clamp(row, 0, canvas.height - 1), clamp(column, 0, canvas.width - 1)];
      choose(this.place[0], this.place[1], isHover);
    };
    const point = ({ x, y, buttons, type, movementX, movementY }: PointerEvent) => {
      // A page that shifts under a resting mouse also makes it "move".
      if (!buttons && (isDragged || (type === "pointermove" && !movementX && !movementY))) return;
      const { left, top, width } = canvas.getBoundingClientRect();
      go(
        [y - top, x - left].map((length) => Math.floor((length * canvas.width) / width)),
        !buttons,
      );
    };
    canvas.addEventListener("pointerdown", point);
    canvas.addEventListener("pointermove", point);
    canvas.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS) || event.altKey) return;
      event.preventDefault();
      go(this.place.map((at, i) => at + ARROWS[event.key][i]));
    });
    return this;
  }

  #write({ values, scale, limit, isFine }: Plane, made: number) {
    this.#numbers.classList.toggle("fine", !!isFine);
    if (this.#numbers.children.length !== values.length)
      this.#numbers.replaceChildren(...upTo(values.length).map(() => make("span", "")));
    for (const [i, cell] of this.#numbers.querySelectorAll("span").entries()) {
      const value = values[i];
      const short = Number.isInteger(value) ? String(value).replace("-", "−") : brief(value);
      const text = isFine ? decimal(value) : short;
      setText(cell, i >= made || Number.isNaN(value) ? "" : text);
      cell.style.color = scale.textOn(value / limit);
    }
  }
}

/** @param symbol that stands between two maps */
export const operator = (symbol: string) =>
  Object.assign(make("span", "operator", symbol), { ariaHidden: "true" });

export const roundingNote = () => make("p", "rounding", _("Numbers are rounded."));
