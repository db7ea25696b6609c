/** Values shown as a picture, with a window outlined on it. */

import type { Tensor } from "../../../common/arrays.ts";
import { limitOfMost, paintPicture } from "../../../common/colours.ts";
import { contextOf, make, setText } from "../../../common/dom.ts";
import { signedScale } from "../../../common/palette.ts";
import { _, dimensions, twoFigures } from "../../../common/text.ts";
import { Legend } from "../../../components/legend.ts";
import { boxesOf, outline } from "../../../components/marks.ts";

/** A few strong edges should not leave the rest faint: this share of values is within the scale. */
const WITHIN_SCALE = 0.99;
const LEAST_LIMIT = 0.05;
/** With fewer columns than this, pixels are shown as squares. */
const COARSE = 200;

export class ImageView {
  canvas = make("canvas", "");
  frame = make("div", "frame", this.canvas);
  #size = make("span", "");
  #legend = new Legend("");
  #note = make("p", "note");
  element;

  constructor(title: string) {
    Object.assign(this.canvas, { role: "img", ariaLabel: title });
    const caption = make("figcaption", "", make("b", "", title), this.#size);
    this.#legend.element.hidden = true;
    this.element = make(
      "figure",
      "image-view",
      caption,
      this.frame,
      this.#legend.element,
      this.#note,
    );
  }

  show(tensor: Tensor, isSigned = false) {
    const { shape, values } = tensor;
    const [rows, columns] = shape.slice(-2);
    const isColour = values.length > rows * columns;
    const limit = limitOfMost(values.filter(Boolean), WITHIN_SCALE, LEAST_LIMIT);
    paintPicture(this.canvas, tensor, ...(isSigned ? [-limit, limit] : []));
    if (isSigned && !isColour) {
      const image = new ImageData(columns, rows);
      signedScale().colourise(values, limit, image);
      contextOf(this.canvas).putImageData(image, 0, 0);
    }
    this.#legend.show(signedScale(), limit, "").element.hidden = !isSigned || isColour;
    const words = _("Mid-grey is 0; each colour runs from −%(limit)s to %(limit)s.", {
      limit: twoFigures(limit),
    });
    setText(this.#note, !isSigned ? _("Black is 0, and white is 1.") : isColour ? words : "");
    setText(this.#size, dimensions(shape));
    this.element.classList.toggle("coarse", columns < COARSE);
    for (const [name, n] of Object.entries({ rows, columns }))
      this.element.style.setProperty(`--${name}`, `${n}`);
  }

  mark(rows: number[], columns: number[]) {
    const spanned = (taps: number[]) =>
      Array.from({ length: taps[taps.length - 1] - taps[0] + 1 }, (_tap, i) => taps[0] + i);
    outline(this.frame, boxesOf(spanned(rows), spanned(columns)));
  }

  placeOf({ target, x, y }: MouseEvent) {
    const { canvas } = this;
    if (target !== canvas) return null;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const place = [((y - top) / height) * canvas.height, ((x - left) / width) * canvas.width];
    return place.map((at) => Math.max(0, Math.floor(at)));
  }
}
