/** Picture files, through the browser's own codecs. */

import type { Tensor } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { type Raster, scaling } from "./raster.ts";

/**
 * @param side it is reduced by a whole factor until its longer side is within this
 * @returns 1×H×W if it is grey, and otherwise 3×H×W
 */
export async function decode(file: Blob, side: number = Infinity): Promise<Raster> {
  const bitmap = await bitmapOf(file);
  const size = [bitmap.width, bitmap.height];
  const factor = Math.max(1, Math.ceil(Math.max(...size) / side));
  const [columns, rows] = size.map((length) => Math.ceil(length / factor));
  const context = contextOf(columns, rows);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, columns, rows);
  bitmap.close();
  const values = flattened(context.getImageData(0, 0, columns, rows).data);
  const red = values.subarray(0, rows * columns);
  const isGrey = values.every((value, i) => value === red[i % red.length]);
  const toSource = scaling(size[0] / columns, size[1] / rows);
  return { shape: [isGrey ? 1 : 3, rows, columns], values: isGrey ? red : values, size, toSource };
}

/** @param picture of 0–1: H×W, or C×H×W */
export function asPng({ shape, values }: Tensor): Promise<Blob> {
  const [rows, columns] = shape.slice(-2);
  const image = new ImageData(columns, rows);
  image.data.fill(255);
  for (let i = 0; i < rows * columns; i++) {
    for (let band = 0; band < 3; band++)
      image.data[4 * i + band] = 255 * values[(band * rows * columns + i) % values.length];
  }
  const context = contextOf(columns, rows);
  context.putImageData(image, 0, 0);
  return context.canvas.convertToBlob();
}

export const bitmapOf = (file: Blob): Promise<ImageBitmap> =>
  createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => {
    throw new Refusal(_("This browser cannot read that as a picture; save it as PNG or JPEG."));
  });

export const contextOf = (width: number, height: number): OffscreenCanvasRenderingContext2D =>
  new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

/**
 * Red, green and blue, one after another. What is clear gets a backdrop that keeps the ink visible.
 */
function flattened(rgba: Uint8ClampedArray) {
  const area = rgba.length / 4;
  let light = 0;
  let shown = 0;
  for (let i = 0; i < rgba.length; i += 4) {
    light += ((rgba[i] + rgba[i + 1] + rgba[i + 2]) / 3) * rgba[i + 3];
    shown += rgba[i + 3];
  }
  const backdrop = light > 127.5 * shown ? 0 : 1;
  return new Float32Array(3 * area).map((_value, at) => {
    const pixel = 4 * (at % area);
    const alpha = rgba[pixel + 3] / 255;
    return (rgba[pixel + Math.floor(at / area)] / 255) * alpha + backdrop * (1 - alpha);
  });
}
