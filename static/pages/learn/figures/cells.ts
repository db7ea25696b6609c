/** Oriented cells of the visual cortex, as a formula gives them, beside a network's first filters. */

import { split, upTo } from "../../../common/arrays.ts";
import { limitOfMost } from "../../../common/colours.ts";
import { find } from "../../../common/dom.ts";
import { between, paint, pictureOf } from "../../../components/paint.ts";
import { engineFor } from "../../../engine/engine.ts";
import type { Start } from "../live-figure.ts";

const SIDE = 21;
const ANGLES = 8;
const WAVELENGTHS = [16, 11, 8, 5.5];

/** Its frame and captions are in the template. */
export const cells: Start = ({ host, load, subject }) => {
  const patches = WAVELENGTHS.flatMap((wavelength) =>
    [Math.sin, Math.cos].flatMap((wave) =>
      upTo(ANGLES).map((i) =>
        picture([SIDE, SIDE], gabor((Math.PI * i) / ANGLES, wavelength, wave), 1),
      ),
    ),
  );
  find("#cells", HTMLElement, host).append(...patches);
  const learned = host.querySelector<HTMLElement>("#learned");
  // If they fail to load, they are asked for again at the next change of the pad.
  load(subject, async () => {
    if (!learned || learned.children.length) return;
    const { shape, values } = await engineFor(learned.dataset.model).weight("conv1");
    const limit = limitOfMost(values, 0.98);
    learned.append(...split(values, shape[0]).map((filter) => picture(shape, filter, limit)));
  });
  return {};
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
  paint(pictureOf({ shape, values }, between(-limit, limit)));
