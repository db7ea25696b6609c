/**
 * The one rule by which a photo becomes the input: its shorter side is resized to 224, and its middle
 * square is cut out. Each level is as Pillow's bicubic filter gives it, so PyTorch gets the same input.
 */

import { clamp, sum, type Tensor, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";

export const SIDE = 224;
const MOST_PIXELS = 64_000_000;
/** Pillow's weights are whole multiples of 1 / ONE. */
const ONE = 2 ** 22;

/** Red, green, blue and alpha, as in an `ImageData`. */
export type Pixels = { width: number; height: number; data: Uint8ClampedArray<ArrayBuffer> };
/** `placement` leads from the photo to the square. */
export type Square = Pixels & { placement: number[] };

/** It is turned as its EXIF data says, and what is clear becomes white. */
export async function pixelsOf(file: Blob): Promise<Pixels> {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => {
    throw new Refusal(_("This browser cannot read that as a picture; save it as PNG or JPEG."));
  });
  const { width, height } = bitmap;
  try {
    if (width * height > MOST_PIXELS)
      throw new Refusal(_("A photo may have %(most)s pixels at most.", { most: MOST_PIXELS }));
    const context = contextOf(bitmap);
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
  const [across, down] = [width, height].map((side) => axisOf(side, Math.min(width, height)));
  const top = down.taps[0].first;
  const rows = down.taps[SIDE - 1].first + down.taps[SIDE - 1].weights.length - top;
  const narrowed = new Uint8ClampedArray(4 * rows * SIDE);
  for (let y = 0; y < rows; y++) {
    for (const [x, { first, weights }] of across.taps.entries())
      mix(data, (top + y) * width + first, 1, weights, narrowed, y * SIDE + x);
  }
  const square = new Uint8ClampedArray(4 * SIDE * SIDE).fill(255);
  for (const [y, { first, weights }] of down.taps.entries()) {
    for (let x = 0; x < SIDE; x++)
      mix(narrowed, (first - top) * SIDE + x, SIDE, weights, square, y * SIDE + x);
  }
  const placement = [across.scale, 0, 0, down.scale, -across.cut, -down.cut];
  return { width: SIDE, height: SIDE, data: square, placement };
}

/** The square as a PNG file, which holds it exactly. */
export async function storedCopyOf(source: Blob | Pixels) {
  const square = await squareOf(source);
  const context = contextOf(square);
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

const contextOf = ({ width, height }: { width: number; height: number }) =>
  new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

/** For each place in the square, the weights of the photo's pixels from `first` on. */
function axisOf(length: number, shorter: number) {
  const resized = Math.floor((SIDE * length) / shorter);
  const half = (resized - SIDE) / 2;
  // Python rounds a half to the even number.
  const cut = half % 1 ? 2 * Math.round(half / 2) : half;
  const step = length / resized;
  const width = Math.max(1, step);
  const taps = upTo(SIDE).map((place) => {
    const centre = (cut + place + 0.5) * step;
    const [first, end] = [-2, 2].map((reach) =>
      clamp(Math.trunc(centre + reach * width + 0.5), 0, length),
    );
    const raw = upTo(end - first).map((i) => cubic(Math.abs(first + i - centre + 0.5) / width));
    const total = sum(raw);
    const whole = (weight: number) => Math.sign(weight) * Math.round(Math.abs(weight) * ONE);
    return { first, weights: Int32Array.from(raw, (weight) => whole(weight / total)) };
  });
  return { taps, cut, scale: resized / length };
}

/** Keys's kernel, with a = −½. */
function cubic(distance: number) {
  if (distance < 1) return (1.5 * distance - 2.5) * distance ** 2 + 1;
  return distance < 2 ? -0.5 * (((distance - 5) * distance + 8) * distance - 4) : 0;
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
