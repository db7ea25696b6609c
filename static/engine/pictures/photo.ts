/** Placing a photo in a colour network's input, as the server's `pictures/photo.py` does. */

import { clamp, sum, upTo } from "../../common/arrays.ts";
import { type Fitted, isFlat } from "./fit.ts";
import { type Affine, chain, type Raster, scaling, type Tap, weighed } from "./raster.ts";

/** `share` is how much of a photo's shorter side `crop` keeps. Resizing is bicubic or bilinear. */
export type PhotoRules = { share: number; cubic: boolean };

/** @param size rows and columns */
export function fitPhoto(
  photo: Raster,
  size: number[],
  fit: "crop" | "none",
  { share, cubic }: PhotoRules,
): Fitted {
  const placement =
    fit === "crop"
      ? cropping(photo.size, size, share)
      : scaling(size[1] / photo.size[0], size[0] / photo.size[1]);
  const [a, , , d, e, f] = chain(photo.toSource, placement);
  const down = tapsOf(size[0], photo.shape[1], d, f, cubic);
  const across = tapsOf(size[1], photo.shape[2], a, e, cubic);
  const { shape, values } = weighed(photo, down, across, size);
  for (let i = 0; i < values.length; i++) values[i] = clamp(values[i], 0, 1);
  return { shape, values, placement: isFlat(values) ? null : placement };
}

/** Sides and offsets are rounded as torchvision's Resize and CenterCrop round them. */
export function cropping(source: number[], [rows, columns]: number[], share: number): Affine {
  const wanted = [columns, rows].map((side) => Math.floor(side / share));
  const axis = Number(wanted[1] / source[1] > wanted[0] / source[0]);
  const [width, height] = source.map((side) => Math.floor((wanted[axis] * side) / source[axis]));
  const [left, top] = [width - columns, height - rows].map(halfToEven);
  return [width / source[0], 0, 0, height / source[1], -left, -top];
}

/** Half of a whole number, rounded as Python rounds. */
const halfToEven = (whole: number) => (whole % 2 ? 2 * Math.round(whole / 4) : whole / 2);

/** The filter widens as the photo shrinks, so that every source pixel counts. */
export function tapsOf(
  targets: number,
  sources: number,
  scale: number,
  shift: number,
  cubic: boolean,
) {
  const width = Math.max(1, 1 / scale);
  const reach = width * (cubic ? 2 : 1);
  return upTo(targets).flatMap((target): Tap[] => {
    const middle = (target + 0.5 - shift) / scale;
    const first = Math.max(0, Math.round(middle - reach));
    const weights = upTo(Math.min(sources, Math.round(middle + reach)) - first).map((i) => {
      const x = Math.abs(first + i + 0.5 - middle) / width;
      return cubic ? catmullRom(x) : Math.max(0, 1 - x);
    });
    const total = sum(weights);
    return weights
      .map((weight, i) => ({ source: first + i, target, share: weight / total }))
      .filter(({ share }) => share);
  });
}

function catmullRom(x: number) {
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? -0.5 * (x - 1) * (x - 2) ** 2 : 0;
}
