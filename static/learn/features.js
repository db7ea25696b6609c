/** Oriented cells of the visual cortex, as a formula gives them, beside a network's first filters. */

import { upTo } from "../common/arrays.js";
import { limitOfMost, paintPicture } from "../common/colours.js";
import { make } from "../common/dom.js";
import { reasonFor } from "../common/errors.js";
import { engineFor } from "../engine/engine.js";

const SIDE = 21;
const ANGLES = 8;
const WAVELENGTHS = [16, 11, 8, 5.5];

/** @param {Element} cells */
export async function drawFeatures(cells) {
  for (const wavelength of WAVELENGTHS) {
    for (const wave of [Math.sin, Math.cos]) {
      const row = upTo(ANGLES).map((i) => gabor((Math.PI * i) / ANGLES, wavelength, wave));
      cells.append(...row.map((values) => picture([SIDE, SIDE], values, 1)));
    }
  }
  const learned = document.querySelector("#learned");
  if (!(learned instanceof HTMLElement)) return;
  try {
    const { shape, values } = await engineFor(learned.dataset.model ?? "").weight("conv1");
    const [run, limit] = [values.length / shape[0], limitOfMost(values, 0.98)];
    const filters = upTo(shape[0]).map((i) => values.subarray(i * run, (i + 1) * run));
    learned.append(...filters.map((filter) => picture(shape, filter, limit)));
  } catch (error) {
    learned.replaceWith(make("p", "notice", reasonFor(error)));
  }
}

/**
 * A wave under a bell curve.
 * @param {number} angle
 * @param {number} wavelength
 * @param {(phase: number) => number} wave
 */
function gabor(angle, wavelength, wave) {
  return Float32Array.from({ length: SIDE * SIDE }, (_value, i) => {
    const [x, y] = [i % SIDE, Math.floor(i / SIDE)].map((at) => at - (SIDE - 1) / 2);
    const across = x * Math.cos(angle) + y * Math.sin(angle);
    return Math.exp(-(x * x + y * y) / (2 * SIDE)) * wave((2 * Math.PI * across) / wavelength);
  });
}

/**
 * Zero is middle grey.
 * @param {number[]} shape
 * @param {Float32Array} values
 * @param {number} limit
 */
const picture = (shape, values, limit) =>
  paintPicture(make("canvas", ""), { shape, values }, -limit, limit);
