/** A border round each map. A cell that was copied gets the gradient of every copy. */

import type { Layer, Operation } from "./types.ts";

export const pad: Operation = {
  forward({ layer, x, y }) {
    origins(layer, x.shape).forEach((from, at) => {
      y.values[at] = from < 0 ? layer.fill : x.values[from];
    });
  },

  backward({ layer, x, y }) {
    origins(layer, x.shape).forEach((from, at) => {
      if (from >= 0) x.grad[from] += y.grad[at];
    });
  },

  terms: ({ layer }, _unit, [value]) => ({ inputs: [value ?? layer.fill] }),
};

/**
 * For each cell of the output, the cell that it copies, or −1 if it holds the constant.
 * @param shape that of the source
 */
function origins({ reads: [[, down, across]] }: Layer, [channels, height, width]: number[]) {
  const found = [];
  for (let channel = 0; channel < channels; channel++) {
    for (const [row] of down.taps ?? []) {
      for (const [column] of across.taps ?? []) {
        const isInside = row >= 0 && row < height && column >= 0 && column < width;
        found.push(isInside ? (channel * height + row) * width + column : -1);
      }
    }
  }
  return found;
}
