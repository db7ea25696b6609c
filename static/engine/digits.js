/** The thousand sample digits, which load when they are first needed. */

import { download } from "../common/http.js";
import { asPng } from "./pictures/decode.js";
import { MNIST_SIDE } from "./pictures/fit.js";
import { readSafetensors } from "./safetensors.js";
import { site } from "./site.js";

/** @import {Tensor} from "../common/arrays.js" */

/** @typedef {{id: string, label: string, levels: Float32Array}} Digit 28×28, from 0 to 255 */

/** @type {Promise<Digit[]> | undefined} */
let digits;

/** @returns {Promise<Digit[]>} */
export function sampleDigits() {
  digits ??= download(site.digits)
    .then(readDigits)
    .catch((error) => {
      digits = undefined; // the next caller tries again
      throw error;
    });
  return digits;
}

/** @param {string} id */
export const sampleDigit = async (id) =>
  /** @type {Digit} */ ((await sampleDigits()).find((digit) => digit.id === id));

/**
 * @param {ArrayBuffer} file
 * @returns {Digit[]}
 */
export function readDigits(file) {
  const { tensors, metadata } = readSafetensors(file);
  const { shape, values } = /** @type {Tensor} */ (tensors.get("pixels"));
  const area = shape[1] * shape[2];
  /** @type {string[][]} */
  const listed = JSON.parse(metadata.digits);
  return listed.map(([id, label], i) => ({
    id,
    label,
    levels: values.subarray(i * area, (i + 1) * area),
  }));
}

/** @param {string} id */
export async function digitPicture(id) {
  const { levels } = await sampleDigit(id);
  return asPng({ shape: [MNIST_SIDE, MNIST_SIDE], values: levels.map((level) => level / 255) });
}
