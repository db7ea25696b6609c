/** A kernel sliding over a small copy of the drawing, with its size, padding and stride to choose. */

import { computed } from "@preact/signals-core";
import { type Tensor, upTo } from "../../../common/arrays.ts";
import { _, dimensions } from "../../../common/text.ts";
import { greyPlane, mapRows, placeIn, planeOf } from "../../../components/map-row.ts";
import { Sliding, type SlidingMaps } from "../../../components/sliding.ts";
import { thumbnail } from "../../../engine/pictures/raster.ts";
import { cellWorking, outputOf } from "../../../engine/playground/sliding.ts";
import { Slider } from "../controls.ts";
import { finding, type Start } from "../live-figure.ts";

const SIDE = 10;

export const stride: Start = ({ load, subject }) => {
  const size = new Slider(_("Kernel size"), { min: 2, max: 5, value: 3 });
  const padding = new Slider(_("Padding"), { max: 2, value: 1 });
  const step = new Slider(_("Stride"), { min: 1, max: 3, value: 2 });
  const maps = computed(() => convolved(subject().pixels, size.value, padding.value, step.value));
  const sliding = new Sliding(load, () => maps.value);
  const view = () => {
    const formula = `⌊(${SIDE} + 2×${padding.value} − ${size.value}) / ${step.value}⌋ + 1`;
    return mapRows(sliding.view(), finding(`${formula} = ${maps.value.result.columns}`));
  };
  return { view, controls: [size, padding, step], motion: sliding };
};

function convolved(pixels: Tensor, size: number, padding: number, stride: number): SlidingMaps {
  const small = Float64Array.from(thumbnail(pixels, SIDE).values);
  // Bright on the left and dark on the right.
  const weights = Float64Array.from(
    upTo(size * size),
    (i) => Number(i % size === 0) - Number(i % size === size - 1),
  );
  const input = { shape: [SIDE, SIDE], values: small };
  const problem = { input, kernel: { shape: [size, size], values: weights }, padding, stride };
  const { shape, values } = outputOf(problem);
  const padded = SIDE + 2 * padding;
  const bordered = upTo(padded ** 2).map((at) => {
    const place = placeIn(padded, at).map((i) => i - padding);
    return place.every((i) => i >= 0 && i < SIDE) ? small[place[0] * SIDE + place[1]] : Number.NaN;
  });
  return {
    captions: {
      source: _("Input, %(size)s", { size: dimensions(input.shape) }),
      result: _("Output, %(size)s", { size: dimensions(shape) }),
    },
    source: greyPlane(bordered, padded),
    result: planeOf(values, shape[1], 1),
    windowAt(place) {
      const { reads, inputs } = cellWorking(problem, place);
      const [, rows, columns] = reads[0].indices.map((along) => along.map((i) => i + padding));
      const patch = greyPlane(inputs.flat(2).map(Number), size);
      return { rows, columns, patch, kernel: planeOf(weights, size, 2), sum: _("Their sum") };
    },
  };
}
