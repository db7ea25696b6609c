/** A colour for each class. The name is always shown too, so the hues need only help. */

import { isDarkTheme } from "./palette.ts";

const HUES = [255, 55, 150, 20, 310, 100, 200, 345, 280, 175];

export const classColour = (index: number) =>
  `oklch(${isDarkTheme.value ? 0.78 : 0.55} 0.17 ${HUES[index] ?? 137.5 * index})`;
