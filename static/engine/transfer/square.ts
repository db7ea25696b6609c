/**
 * The one rule by which a photo becomes the input: its shorter side is resized to 224, and its middle
 * square is cut out. Each level is as Pillow's bicubic filter gives it, so PyTorch gets the same input.
 */

import { type Tensor, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Pixels } from "../frame.ts";
import { bitmapOf, contextOf } from "../pictures/decode.ts";
import { cropping, tapsOf } from "../pictures/photo.ts";

export const SIDE = 224;
const MOST_PIXELS = 64_000_000;
/** Pillow's weights are whole multiples of 1 / ONE. */
const ONE = 2 ** 22;

/** `placement` leads from the photo to the square. */
export type Square = Pixels & { placement: number[] };

/** It is turned as its EXIF data says, and what is clear becomes white. */
async function pixelsOf(file: Blob): Promise<Pixels> {
  const bitmap = await bitmapOf(file);
  const { width, height } = bitmap;
  try {
    if (width * height > MOST_PIXELS)
      throw new Refusal(_("A photo may have %(most)s pixels at most.", { most: MOST_PIXELS }));
    const context = contextOf(width, height);
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, width, height);
  } finally {
    bitmap.close();
  }
}

export async function squareOf(source: Blob | Pixels): Promise<Square> {
  const { width, height, data } = source instanceof Blob ? await pixelsOf(source) : source;
  const placement = cropping([width, height], [SIDE, SIDE], 1);
  const across = weightsAlong(width, placement[0], placement[4]);
  const down = weightsAlong(height, placement[3], placement[5]);
  const top = Math.min(...down.map(({ first }) => first));
  const rows = Math.max(...down.map(({ first, weights }) => first + weights.length)) - top;
  const narrowed = new Uint8ClampedArray(4 * rows * SIDE);
  for (let y = 0; y < rows; y++) {
    for (const [x, { first, weights }] of across.entries())
      mix(data, (top + y) * width + first, 1, weights, narrowed, y * SIDE + x);
  }
  const square = new Uint8ClampedArray(4 * SIDE * SIDE).fill(255);
  for (const [y, { first, weights }] of down.entries()) {
    for (let x = 0; x < SIDE; x++)
      mix(narrowed, (first - top) * SIDE + x, SIDE, weights, square, y * SIDE + x);
  }
  return { width: SIDE, height: SIDE, data: square, placement };
}

/** The square as a PNG file, which holds it exactly. */
export async function storedCopyOf(source: Blob | Pixels) {
  const square = await squareOf(source);
  const context = contextOf(SIDE, SIDE);
  context.putImageData(new ImageData(square.data, SIDE), 0, 0);
  return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
}

/** With ImageNet's normalisation, as MobileNet was trained. */
export const NORMALISATION = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] };

export function inputOf({ data }: Pixels): Tensor {
  const { mean, std } = NORMALISATION;
  const area = SIDE * SIDE;
  const values = new Float32Array(3 * area);
  for (let band = 0; band < 3; band++) {
    for (let i = 0; i < area; i++)
      values[band * area + i] = (data[4 * i + band] / 255 - mean[band]) / std[band];
  }
  return { shape: [3, SIDE, SIDE], values };
}

/** For each place in the square, the weights of the photo's pixels from `first` on. */
function weightsAlong(length: number, scale: number, shift: number) {
  const places = upTo(SIDE).map(() => ({ first: -1, weights: [] as number[] }));
  for (const { source, target, share } of tapsOf(SIDE, length, scale, shift, true)) {
    const place = places[target];
    if (place.first < 0) place.first = source;
    place.weights[source - place.first] = Math.sign(share) * Math.round(Math.abs(share) * ONE);
  }
  return places.map(({ first, weights }) => ({ first, weights: Int32Array.from(weights) }));
}

/** Sets one pixel to a weighted sum of others, which lie `stride` pixels apart. */
function mix(
  source: Uint8ClampedArray,
  from: number,
  stride: number,
  weights: Int32Array,
  target: Uint8ClampedArray,
  to: number,
) {
  for (let band = 0; band < 3; band++) {
    let total = ONE / 2;
    for (let i = 0; i < weights.length; i++)
      total += weights[i] * source[4 * (from + i * stride) + band];
    target[4 * to + band] = Math.floor(total / ONE);
  }
}
