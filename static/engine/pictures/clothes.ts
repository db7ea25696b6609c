/** Preparing a picture as Fashion-MNIST's were: light on black, trimmed, and 28 pixels long. */

import { largest, split, upTo } from "../../common/arrays.ts";
import { centred, type Ink, MNIST_SIDE } from "./fit.ts";
import { type Affine, chain, inverse, type Raster, shifting } from "./raster.ts";

/** A pixel that differs less than this from the ground is part of the ground. */
const FAINTEST = 0.04;

/**
 * Each pixel's distance from the ground, whose colour is that of the corners.
 * @param picture C×H×W
 */
export function againstGround(picture: Raster): Ink {
  const [channels, rows, columns] = picture.shape;
  const area = rows * columns;
  const distance = new Float32Array(area);
  for (const plane of split(picture.values, channels)) {
    const corners = Float32Array.from(
      [0, columns - 1, area - columns, area - 1],
      (at) => plane[at],
    );
    const [, ground] = corners.sort();
    for (let i = 0; i < area; i++) distance[i] += Math.abs(plane[i] - ground) / channels;
  }
  const peak = largest(distance);
  const values = distance.map((value) => (value < FAINTEST ? 0 : value / peak));
  return { ...picture, shape: [rows, columns], values, pen: Infinity, smallest: 0 };
}

/**
 * The placement at which the longer side of the ink spans 28 pixels. Nothing, if there is no ink.
 * @param size of the input
 */
export function filling({ shape, values, toSource }: Ink, size: number[]): Affine | undefined {
  const [hasRow, hasColumn] = shape.map((length) => upTo(length).fill(0));
  for (let i = 0; i < values.length; i++) {
    if (values[i] < FAINTEST) continue;
    hasRow[Math.floor(i / shape[1])] = 1;
    hasColumn[i % shape[1]] = 1;
  }
  const [left, top] = [hasColumn, hasRow].map((has) => has.indexOf(1));
  if (left < 0) return;
  const box = [hasColumn.lastIndexOf(1) + 1 - left, hasRow.lastIndexOf(1) + 1 - top];
  const scale = MNIST_SIDE / Math.max(...box);
  // As in Fashion-MNIST, the box starts at a whole pixel, and an odd margin goes before it.
  const [x, y] = centred(box, size, scale)
    .slice(4)
    .map((start) => Math.round(start + 0.01));
  return chain(inverse(toSource), chain(shifting(-left, -top), [scale, 0, 0, scale, x, y]));
}
