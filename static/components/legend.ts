/** A colour scale with its two ends in numbers. */

import { html, nothing } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { rangeOf } from "../common/outliers.ts";
import { _, twoFigures } from "../common/text.ts";
import type { Shade } from "./paint.ts";
import { styles } from "./view.ts";

/** Whether values lie below the scale's low end, and above its high one. A limit is rounded. */
export function beyond({ limit, range, values = [] }: Shade & { values?: ArrayLike<number> }) {
  const [low, high] = range ?? rangeOf(values);
  return { under: low < -1.001 * limit, over: high > 1.001 * limit };
}

/** @param classes that the style sheets may ask for, as in `{ weights: true }` */
export function legend(shade: Shade, title = "", classes: Record<string, boolean> = {}) {
  const { scale, limit } = shade;
  const { under, over } = beyond(shade);
  const high = twoFigures(limit);
  const long = high.length + Number(under) + Number(over) > 4;
  return html`
    <div class="legend ${classMap({ signed: scale.signed, long, under, over, ...classes })}"
      title=${under || over ? _("Some values lie beyond this scale, and get its strongest colour.") : nothing}>
      <span class="title">${title}</span>
      <i ${styles({ "background-image": scale.gradient() })}></i>
      <span class="low">${twoFigures(scale.signed ? -limit : 0)}</span>
      <span class="high">${high}</span>
    </div>`;
}

/** What the two ends of a signed scale mean, in words. */
export const signKey = (scale: Shade["scale"]) => html`
  <p class="colour-key">
    ${_("the opposite")}<i ${styles({ "background-image": scale.gradient() })}></i>${_("a match")}
  </p>`;

/** What the two hues of the gradients' scale mean: that above zero, and that below. */
export const colourKey = ([above, below]: string[]) =>
  html`<p class="colour-key"><span class="above">${above}</span><span class="below">${below}</span></p>`;
