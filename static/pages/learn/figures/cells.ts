/** Oriented cells of the visual cortex, as a formula gives them, beside a network's first filters. */

import { upTo } from "../../../common/arrays.ts";
import { limitOfMost, paintPicture } from "../../../common/colours.ts";
import { find, make } from "../../../common/dom.ts";
import { engineFor } from "../../../engine/engine.ts";
import type { Start } from "../live-figure.ts";

const SIDE = 21;
const ANGLES = 8;
const WAVELENGTHS = [16, 11, 8, 5.5];

/** Its frame and captions are in the template. */
export const cells: Start = ({ host }) => {
  const patches = WAVELENGTHS.flatMap((wavelength) =>
    [Math.sin, Math.cos].flatMap((wave) =>
      upTo(ANGLES).map((i) =>
        picture([SIDE, SIDE], gabor((Math.PI * i) / ANGLES, wavelength, wave), 1),
      ),
    ),
  );
  find("#cells", HTMLElement, host).append(...patches);
  const learned = host.querySelector("#learned");
  return {
    element: find(".pair", HTMLElement, host),
    async show() {
      if (!learned || learned.children.length) return;
      const { shape, values } = await engineFor(learned.getAttribute("data-model") ?? "").weight(
        "conv1",
      );
      const [run, limit] = [values.length / shape[0], limitOfMost(values, 0.98)];
      const filters = upTo(shape[0]).map((i) => values.subarray(i * run, (i + 1) * run));
      learned.append(...filters.map((filter) => picture(shape, filter, limit)));
    },
  };
};

/** A wave under a bell curve. */
function gabor(angle: number, wavelength: number, wave: (phase: number) => number) {
  return Float32Array.from({ length: SIDE * SIDE }, (_value, i) => {
    const [x, y] = [i % SIDE, Math.floor(i / SIDE)].map((at) => at - (SIDE - 1) / 2);
    const across = x * Math.cos(angle) + y * Math.sin(angle);
    return Math.exp(-(x * x + y * y) / (2 * SIDE)) * wave((2 * Math.PI * across) / wavelength);
  });
}

/** Zero is middle grey. */
const picture = (shape: number[], values: Float32Array, limit: number) =>
  paintPicture(make("canvas", ""), { shape, values }, -limit, limit);
