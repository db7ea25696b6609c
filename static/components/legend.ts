/** A colour scale with its two ends in numbers. */

import { html } from "lit";
import { classMap } from "lit/directives/class-map.js";
import { _, twoFigures } from "../common/text.ts";
import type { Shade } from "./paint.ts";
import { styles } from "./view.ts";

/** @param classes that the style sheets may ask for, as in `{ weights: true }` */
export function legend({ scale, limit }: Shade, title = "", classes: Record<string, boolean> = {}) {
  const high = twoFigures(limit);
  return html`
    <div class="legend ${classMap({ signed: scale.signed, long: high.length > 4, ...classes })}">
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
