/** The thousand sample digits, which load when they are first needed. */

import type { Tensor } from "../common/arrays.ts";
import { download } from "../common/http.ts";
import { once } from "../common/tasks.ts";
import { asPng } from "./pictures/decode.ts";
import { MNIST_SIDE } from "./pictures/fit.ts";
import { readSafetensors } from "./safetensors.ts";
import { site } from "./site.ts";

/** 28×28, from 0 to 255. */
export type Digit = { id: string; label: string; levels: Float32Array };

export const sampleDigits = once(() => download(site.digits).then(readDigits));

export const sampleDigit = async (id: string) =>
  (await sampleDigits()).find((digit) => digit.id === id) as Digit;

export function readDigits(file: ArrayBuffer): Digit[] {
  const { tensors, metadata } = readSafetensors(file);
  const { shape, values } = tensors.get("pixels") as Tensor;
  const area = shape[1] * shape[2];
  const listed: string[][] = JSON.parse(metadata.digits);
  return listed.map(([id, label], i) => ({
    id,
    label,
    levels: values.subarray(i * area, (i + 1) * area),
  }));
}

export const pngOf = ({ levels }: Digit) =>
  asPng({ shape: [MNIST_SIDE, MNIST_SIDE], values: levels.map((level) => level / 255) });

export const digitPicture = async (id: string) => pngOf(await sampleDigit(id));
