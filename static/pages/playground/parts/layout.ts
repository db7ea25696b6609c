/** Grids set out as an equation, at a size that lets it fit. */

import { sum } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import type { Content } from "../types.ts";
import type { Grid } from "./grid.ts";

/** A sign and what follows it, which wrap to the next line together. */
export function signed(sign: string, ...content: Content[]) {
  const symbol = Object.assign(make("span", "sign", sign), { ariaHidden: "true" });
  return make("div", "signed-part", symbol, ...content);
}

/**
 * @param across the grids that should share one line
 * @param down how many cells should fit down the window
 */
export function sizeGrids(
  element: HTMLElement,
  across: Grid[],
  down: number = Math.max(...across.map(({ extent }) => extent[0])),
) {
  const cells = sum(across.map(({ extent }) => extent[1]));
  element.classList.add("fitted");
  for (const [name, n] of Object.entries({ across: cells, down, gaps: across.length - 1 }))
    element.style.setProperty(`--${name}`, `${n}`);
  return element;
}
