/** The patches that a convolution's window covers, copied out so that each is a row of numbers. */

import type { Numbers, Step } from "./types.ts";

/** Maps with a border of zeros, so that no window reaches off them. */
export interface Padded {
  values: Numbers;
  /** Where each cell of a patch lies, counted from the patch's first. */
  taps: Int32Array;
  /** From a patch to the one below it. */
  down: number;
  /** From a patch to the one on its right. */
  across: number;
  /** Where each row of the maps themselves begins. */
  starts: number[];
}

export const zerosLike = (like: Numbers, length: number): Numbers =>
  like instanceof Float64Array ? new Float64Array(length) : new Float32Array(length);

/** @param maps shaped as its source */
export function withBorder({ layer, x, y }: Step, maps: Numbers): Padded {
  const { size, stride, padding, dilation } = layer.window;
  const [channels, rows, columns] = x.shape;
  const [height, width] = [rows, columns].map((side, axis) => {
    const reach = (y.shape[1 + axis] - 1) * stride[axis] + (size[axis] - 1) * dilation[axis] + 1;
    return Math.max(padding[axis] + side, reach);
  });
  const values = zerosLike(maps, channels * height * width);
  const starts = [];
  for (let channel = 0, at = 0; channel < channels; channel++) {
    for (let row = 0; row < rows; row++) {
      const start = (channel * height + padding[0] + row) * width + padding[1];
      for (let column = 0; column < columns; column++) values[start + column] = maps[at++];
      starts.push(start);
    }
  }
  const taps = new Int32Array(layer.weight_shape[1] * size[0] * size[1]);
  for (let channel = 0, at = 0; at < taps.length; channel++) {
    for (let i = 0; i < size[0]; i++) {
      for (let j = 0; j < size[1]; j++)
        taps[at++] = (channel * height + i * dilation[0]) * width + j * dilation[1];
    }
  }
  return { values, taps, down: stride[0] * width, across: stride[1], starts };
}

/** @param maps they get its values */
export function dropBorder({ values, starts }: Padded, maps: Numbers) {
  const columns = maps.length / starts.length;
  for (let i = 0; i < maps.length; i++)
    maps[i] = values[starts[Math.floor(i / columns)] + (i % columns)];
}

/**
 * Fills `patches` with those of one row of the output.
 * @param start where the first of them lies
 */
export function copyPatches({ values, taps, across }: Padded, start: number, patches: Numbers) {
  for (let at = 0; at < patches.length; start += across)
    for (let i = 0; i < taps.length; i++) patches[at++] = values[start + taps[i]];
}
