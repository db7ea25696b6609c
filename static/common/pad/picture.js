/** A sample or an uploaded picture: how it looks on the pad, and its model-sized copies. */

import { Scale } from "../colours.js";
import { contextOf, make } from "../dom.js";

/** @import {Api, Fit} from "../api.js" */
/** @import {Tensor} from "../safetensors.js" */

/** @typedef {{input: Tensor, placement: number[] | null}} Copy */
/** @typedef {{file: Blob, sample?: string}} Opening a file, and its id if it is a sample */

const PREVIEW_SIDE = 840;
/** A picture fills this much of the pad, which leaves room to see the frame around it. */
const SHARE_OF_PAD = 0.84;

export class Picture {
  /** A copy that is small enough to keep in the history. */
  preview = make("canvas", "");
  /** From the preview's pixels to the pad. */
  previewToPad = new DOMMatrix();
  /** From the picture's own coordinates to the pad. */
  toPad = new DOMMatrix();
  /** @type {string | undefined} its id, if it is a sample */
  sample;

  #api;
  #source;
  /** @type {Map<Fit, Copy>} */
  #copies = new Map();

  /**
   * @param {Api} api
   * @param {Opening} opening
   */
  constructor(api, { file, sample }) {
    this.sample = sample;
    this.#api = api;
    this.#source = sample ? { sample } : file;
  }

  /**
   * Resolves only if the server can read the file.
   * @param {Api} api
   * @param {Opening} opening
   * @param {Fit} fit
   * @param {number} pad the pad's side
   */
  static async open(api, { file, sample }, fit, pad) {
    const picture = new Picture(api, { file, sample });
    const copy = await picture.copy(fit);
    // Most browsers cannot show TIFF or HEIC; the network's own view of it stands in.
    const bitmap = await createImageBitmap(file).catch(() => null);
    const sourceToPreview = bitmap ? picture.#previewBitmap(bitmap) : picture.#previewCopy(copy);
    const { width, height } = picture.preview;
    picture.previewToPad = new DOMMatrix()
      .translate(pad / 2, pad / 2)
      .scale((SHARE_OF_PAD * pad) / Math.max(width, height))
      .translate(-width / 2, -height / 2);
    picture.toPad = picture.previewToPad.multiply(sourceToPreview);
    return picture;
  }

  /**
   * The file travels once for each way of fitting it; after that, only this copy does.
   * @param {Fit} fit
   * @returns {Promise<Copy>}
   */
  async copy(fit) {
    let copy = this.#copies.get(fit);
    if (!copy) {
      const { tensors, prediction } = await this.#api.activations(this.#source, {
        fit,
        layers: "input",
      });
      copy = { input: [...tensors.values()][0], placement: prediction.placement };
      this.#copies.set(fit, copy);
    }
    return copy;
  }

  /** @param {ImageBitmap} bitmap */
  #previewBitmap(bitmap) {
    const scale = Math.min(1, PREVIEW_SIDE / Math.max(bitmap.width, bitmap.height));
    const width = Math.ceil(bitmap.width * scale);
    const height = Math.ceil(bitmap.height * scale);
    const context = contextOf(Object.assign(this.preview, { width, height }));
    context.fillStyle = "#888"; // Both black and white ink show on it, if the ground is clear.
    context.fillRect(0, 0, width, height);
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, width, height);
    bitmap.close();
    return new DOMMatrix().scale(scale);
  }

  /** @param {Copy} copy */
  #previewCopy({ input, placement }) {
    const [, height, width] = input.shape;
    const image = new ImageData(width, height);
    Scale.grey().colourise(input.values.subarray(0, width * height), 1, image);
    contextOf(Object.assign(this.preview, { width, height })).putImageData(image, 0, 0);
    return new DOMMatrix(placement ?? undefined);
  }
}
