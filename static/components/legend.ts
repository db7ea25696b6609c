/** A colour scale with its two ends in numbers. */

import type { Scale } from "../common/colours.ts";
import { make, setText } from "../common/dom.ts";
import { _, twoFigures } from "../common/text.ts";

export class Legend {
  element;
  #title = make("span", "title");
  #ramp = make("i", "");
  #low = make("span", "low");
  #high = make("span", "high");
  #write;
  #scale: Scale | null = null;
  #limit = Number.NaN;

  constructor(className: string, write: (element: Element, text: string) => void = setText) {
    this.#write = write;
    this.element = make(
      "div",
      `legend ${className}`,
      this.#title,
      this.#ramp,
      this.#low,
      this.#high,
    );
  }

  show(scale: Scale, limit: number, title: string) {
    if (scale !== this.#scale) {
      this.#ramp.style.backgroundImage = scale.gradient();
      this.element.classList.toggle("signed", scale.signed);
    }
    setText(this.#title, title);
    if (scale === this.#scale && limit === this.#limit) return this;
    [this.#scale, this.#limit] = [scale, limit];
    const high = twoFigures(limit);
    this.element.classList.toggle("long", high.length > 4);
    this.#write(this.#low, twoFigures(scale.signed ? -limit : 0));
    this.#write(this.#high, high);
    return this;
  }
}

/** What the two hues of a signed scale mean: that above zero, and that below. */
export const usualKey = () => [_("Red: above 0, a match"), _("Blue: below 0, the opposite")];

export function colourKey([above, below] = usualKey()) {
  return make("p", "colour-key", make("span", "above", above), make("span", "below", below));
}
