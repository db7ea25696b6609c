/** Placing a drawing or picture in a network's input. */

import { clamp, sum, type Tensor } from "../../common/arrays.ts";
import { type Affine, chain, inverse, type Raster, resample, scaling } from "./raster.ts";

/**
 * A raster in which 0 is paper and 1 is ink. `pen` is the typical width of a line, and ink that
 * spans less than `smallest` is enlarged no further.
 */
export type Ink = Raster & { pen: number; smallest: number };

/** The placement is null if it is blank. */
export type Fitted = Tensor & { placement: Affine | null };

// MNIST's own measures, in input pixels.
export const MNIST_SIDE = 28;
const DIGIT_BOX = 20;
const THINNEST_PEN = 2;
const THICKEST_PEN = 5;

/** Whether values differ too little to show anything. */
export function isFlat(values: Float32Array) {
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < values.length; i++) {
    least = Math.min(least, values[i]);
    most = Math.max(most, values[i]);
  }
  return most - least < 2.5 / 255;
}

/**
 * Scales and centres ink in an input of `size` (rows, columns), as MNIST did.
 * @param given the placement, if it is already chosen
 */
export function fitInk(ink: Ink, size: number[], given?: Affine): Fitted {
  const own = given ? null : centring(ink, size);
  const placement = given ?? (own && chain(inverse(ink.toSource), own));
  if (!placement) return { shape: size, values: new Float32Array(size[0] * size[1]), placement };
  const affine = chain(ink.toSource, placement);
  const scale = Math.sqrt(affine[0] * affine[3]);
  const pen = ink.pen * scale;
  const thinnest = THINNEST_PEN * unitOf(size);
  // A hairline would shrink to a faint grey: spread it to a pen's width and restore its ink.
  const isHairline = pen < thinnest && scale !== 1;
  const [blur, gain] = isHairline ? [Math.sqrt(thinnest ** 2 - pen ** 2), thinnest / pen] : [0, 1];
  const values = resample(ink, affine, size, blur).values.map((value) => Math.min(value * gain, 1));
  return { shape: size, values, placement: isFlat(values) ? null : placement };
}

/**
 * Resamples a raster as it is: all of it, or with `crop` as much of its middle as fills the input.
 */
export function fitPlainly(
  raster: Raster,
  size: number[],
  fit: "crop" | "none",
  placement?: Affine,
): Fitted {
  const scales = [size[1] / raster.size[0], size[0] / raster.size[1]];
  placement ??=
    fit === "crop"
      ? centred(raster.size, size, Math.max(...scales))
      : scaling(scales[0], scales[1]);
  const resampled = resample(raster, chain(raster.toSource, placement), size);
  const values = resampled.values.map((value) => Math.min(value, 1));
  const isBlank = isFlat(raster.values) || isFlat(values);
  return { shape: resampled.shape, values, placement: isBlank ? null : placement };
}

/** The placement that puts the middle of a (width, height) source in the input's middle. */
export function centred(
  [width, height]: number[],
  [rows, columns]: number[],
  scale: number,
): Affine {
  return [scale, 0, 0, scale, (columns - width * scale) / 2, (rows - height * scale) / 2];
}

/** Input pixels per MNIST pixel. Inputs of 28 to 32 pixels hold MNIST padded, not enlarged. */
const unitOf = (size: number[]) => Math.min(...size) / clamp(Math.min(...size), MNIST_SIDE, 32);

/** Fits the ink's bounding box into the digit box, and puts its centre of mass in the middle. */
function centring(ink: Ink, size: number[]): Affine | null {
  const profiles = profilesOf(ink);
  if (profiles[0].first < 0) return null;
  const extent = Math.max(...profiles.map(({ first, last }) => last - first + 1));
  // Holding the pen to its thickest keeps the first dot of a drawing a dot.
  const least = Math.max(ink.smallest, (ink.pen * DIGIT_BOX) / THICKEST_PEN);
  const wanted = (unitOf(size) * DIGIT_BOX) / Math.max(extent, least);
  // A digit that already has the right size moves by whole pixels, which blurs nothing.
  const keepsPixels = wanted > 0.9 && wanted < 1.12 && !ink.smallest;
  const scale = keepsPixels ? 1 : wanted;
  const [down, across] = profiles.map(({ first, last, centre }, axis) => {
    const middle = (size[axis] + 1) / 2; // MNIST's middle is that of pixel (14, 14).
    const shift = clamp(middle - centre * scale, -first * scale, size[axis] - (last + 1) * scale);
    return keepsPixels ? Math.round(shift) : shift;
  });
  return [scale, 0, 0, scale, across, down];
}

/** For the rows and for the columns: the first and last with solid ink, and the centre of mass. */
function profilesOf({ shape, values }: Tensor) {
  const [rows, columns] = shape.map((side) => ({
    mass: new Array(side).fill(0),
    isSolid: new Array(side).fill(false),
  }));
  for (let y = 0, at = 0; y < shape[0]; y++) {
    for (let x = 0; x < shape[1]; x++, at++) {
      rows.mass[y] += values[at];
      columns.mass[x] += values[at];
      if (values[at] > 0.1) rows.isSolid[y] = columns.isSolid[x] = true;
    }
  }
  return [rows, columns].map(({ mass, isSolid }) => ({
    first: isSolid.indexOf(true),
    last: isSolid.lastIndexOf(true),
    centre: sum(mass.map((each, i) => each * (i + 0.5))) / sum(mass),
  }));
}
