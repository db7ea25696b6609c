/** A kernel sliding over a small copy of the drawing, with its size, padding and stride to choose. */

import { upTo } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { _, dimensions } from "../../../common/text.ts";
import { greyPlane, planeOf } from "../../../components/map-view.ts";
import { Sliding } from "../../../components/sliding.ts";
import { thumbnail } from "../../../engine/pictures/raster.ts";
import { cellWorking, outputOf } from "../../../engine/playground/sliding.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const SIDE = 10;

export const stride: Start = ({ refresh }) => {
  const sliders = [
    new Slider(_("Kernel size"), { min: 2, max: 5, value: 3 }, refresh),
    new Slider(_("Padding"), { max: 2, value: 1 }, refresh),
    new Slider(_("Stride"), { min: 1, max: 3, value: 2 }, refresh),
  ];
  const sliding = new Sliding(["", ""]);
  const formula = make("p", "finding");
  return {
    element: make("div", "map-rows", sliding.element, formula),
    controls: sliders.map(({ element }) => element),
    motion: sliding,
    show({ pixels }) {
      const [size, padding, stride] = sliders.map(({ value }) => value);
      const small = thumbnail(pixels, SIDE).values;
      // Bright on the left and dark on the right.
      const weights = Float64Array.from(
        upTo(size * size),
        (i) => Number(i % size === 0) - Number(i % size === size - 1),
      );
      const input = { shape: [SIDE, SIDE], values: Float64Array.from(small) };
      const problem = { input, kernel: { shape: [size, size], values: weights }, padding, stride };
      const { shape, values } = outputOf(problem);
      const padded = SIDE + 2 * padding;
      const bordered = upTo(padded ** 2).map((at) => {
        const place = [Math.floor(at / padded) - padding, (at % padded) - padding];
        return place.every((i) => i >= 0 && i < SIDE)
          ? small[place[0] * SIDE + place[1]]
          : Number.NaN;
      });
      sliding.source.name(_("Input, %(size)s", { size: dimensions(input.shape) }));
      sliding.result.name(_("Output, %(size)s", { size: dimensions(shape) }));
      sliding.show({
        source: greyPlane(bordered, padded),
        result: planeOf(values, shape[1], 1),
        async stopAt(at) {
          const { reads, inputs } = cellWorking(problem, [
            Math.floor(at / shape[1]),
            at % shape[1],
          ]);
          const [, rows, columns] = reads[0].indices.map((along) => along.map((i) => i + padding));
          const patch = greyPlane(inputs.flat(2), size);
          return { rows, columns, patch, kernel: planeOf(weights, size, 2), sum: _("Their sum") };
        },
      });
      setText(formula, `⌊(${SIDE} + 2×${padding} − ${size}) / ${stride}⌋ + 1 = ${shape[1]}`);
    },
  };
};
