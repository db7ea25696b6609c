/** Values in another shape or order, or a part of them. Each gradient goes back where its value came from. */

import { upTo } from "../../common/arrays.ts";
import type { Operation } from "./types.ts";

export const reshape: Operation = {
  forward({ layer, x, y }) {
    y.values.set(origins(layer).map((from) => x.values[from]));
  },

  backward({ layer, x, y }) {
    origins(layer).forEach((from, at) => {
      x.grad[from] += y.grad[at];
    });
  },
};

/** For each value, where the source stores it. */
export function origins({
  shape,
  offset,
  strides,
}: {
  shape: number[];
  offset: number;
  strides: number[];
}) {
  let places = [offset];
  shape.forEach((size, axis) => {
    const steps = upTo(size).map((index) => index * strides[axis]);
    places = places.flatMap((at) => steps.map((step) => at + step));
  });
  return places;
}
