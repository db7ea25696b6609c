/** One map, large: a caption, its values as colours, and marks over them. */

import { clamp, upTo } from "../common/arrays.js";
import { limitOf, mixColours, Scale } from "../common/colours.js";
import { ARROWS, contextOf, make, setText } from "../common/dom.js";
import { Legend } from "../common/legend.js";
import { boxesOf, clearMarks, outline } from "../common/marks.js";
import { signedScale, unsignedScale } from "../common/palette.js";
import { _, brief, decimal } from "../common/text.js";

/** @import {Shade} from "../common/tiles.js" */

/**
 * Values in rows. NaN is a cell that is empty. With `normalisation`, they are the three planes of a picture.
 * With `isFine`, its numbers are written to three decimals.
 * @typedef {Shade & {values: ArrayLike<number>, columns: number, isFine?: boolean, normalisation?: import("../common/colours.js").Normalisation}} Plane
 */

const GREY = Scale.grey();

/** @type {(values: ArrayLike<number>, columns: number) => Plane} */
export const greyPlane = (values, columns) => ({ values, columns, scale: GREY, limit: 1 });

/**
 * @param {ArrayLike<number>} values
 * @param {number} columns
 * @param {number} [floor] the least limit of its scale, which keeps noise faint
 * @returns {Plane}
 */
export function planeOf(values, columns, floor = 0, isSigned = true) {
  const scale = isSigned ? signedScale() : unsignedScale();
  return { values, columns, scale, limit: limitOf(values, floor) };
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

  /**
   * @param {string} caption
   * @param {{numbers?: boolean, legend?: boolean}} [has]
   */
  constructor(caption, has = {}) {
    this.#has = has;
    this.#legend.element.hidden = !has.legend;
    this.name(caption);
  }

  /** @param {string} caption */
  name(caption) {
    setText(this.#caption, caption);
    this.#caption.hidden = !caption;
    this.canvas.ariaLabel = caption || _("Values as colours");
    return this;
  }

  /**
   * @param {Plane} plane
   * @param {number} [made] how many cells are filled in so far
   */
  show({ values, columns, scale, limit, normalisation, isFine }, made = Infinity) {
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

  /**
   * @param {number[]} rows none, for no mark
   * @param {number[]} columns
   */
  mark(rows, columns) {
    clearMarks(this.#frame);
    if (!rows.length) return;
    this.place = [rows, columns].map((along) => along[along.length >> 1]);
    outline(this.#frame, boxesOf(rows, columns));
  }

  /**
   * Lets the pointer and the arrow keys choose a cell.
   * @param {(row: number, column: number, isHover: boolean) => void} choose
   * @param {boolean} [isDragged] whether a mouse must be pressed
   */
  onPoint(choose, isDragged = false) {
    const { canvas } = this;
    Object.assign(canvas, {
      tabIndex: 0,
      role: "application",
      title: _("Point at a cell, or use the arrow keys."),
    });
    canvas.classList.toggle("dragged", isDragged);
    /** @param {number[]} place */
    const go = ([row, column], isHover = false) => {
      this.place = [clamp(row, 0, canvas.height - 1), clamp(column, 0, canvas.width - 1)];
      choose(this.place[0], this.place[1], isHover);
    };
    /** @param {PointerEvent} event */
    const point = ({ x, y, buttons, type, movementX, movementY }) => {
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

  /** @type {(plane: Plane, made: number) => void} */
  #write({ values, scale, limit, isFine }, made) {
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

/** @param {string} symbol that stands between two maps */
export const operator = (symbol) =>
  Object.assign(make("span", "operator", symbol), { ariaHidden: "true" });

export const roundingNote = () => make("p", "rounding", _("Numbers are rounded."));
