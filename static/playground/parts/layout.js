/** Grids set out as an equation, at a size that lets it fit. */

import { sum } from "../../common/arrays.js";
import { make } from "../../common/dom.js";

/** @import {Content} from "../types.js" */
/** @import {Grid} from "./grid.js" */

/**
 * A sign and what follows it, which wrap to the next line together.
 * @param {string} sign
 * @param {...Content} content
 */
export function signed(sign, ...content) {
  const symbol = Object.assign(make("span", "sign", sign), { ariaHidden: "true" });
  return make("div", "signed-part", symbol, ...content);
}

/**
 * @param {HTMLElement} element
 * @param {Grid[]} across the grids that should share one line
 * @param {number} [down] how many cells should fit down the window
 */
export function sizeGrids(
  element,
  across,
  down = Math.max(...across.map(({ extent }) => extent[0])),
) {
  const cells = sum(across.map(({ extent }) => extent[1]));
  element.classList.add("fitted");
  for (const [name, n] of Object.entries({ across: cells, down, gaps: across.length - 1 }))
    element.style.setProperty(`--${name}`, `${n}`);
  return element;
}
