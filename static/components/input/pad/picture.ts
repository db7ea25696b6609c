/** A sample or an uploaded picture: how it looks on the pad, and its model-sized copies. */

import { contextOf, make } from "../../../common/dom.ts";
import type { Copy, Engine, Fit } from "../../../engine/engine.ts";
import { between, paint, pictureOf } from "../../paint.ts";
import { isScenery } from "./scenery.ts";

/** A file, and its id as a sample or a saved file. */
export type Opening = { file: Blob; sample?: string; upload?: string };

const PREVIEW_SIDE = 840;

/** How much of the pad a picture fills. Ink leaves room to see the frame around it. */
export const shareOfPad = (isColour: boolean) => (isColour ? 1 : 0.84);

export class Picture {
  /** A copy that is small enough to keep in the history. */
  preview = make("canvas", "");
  /** From the preview's pixels to the pad. */
  previewToPad = new DOMMatrix();
  /** From the picture's own coordinates to the pad. */
  toPad = new DOMMatrix();
  /** Its id, if it is a sample. */
  sample: string | undefined;
  /** Its id, if it is a saved file. */
  upload: string | undefined;
  file;

  #engine;
  #copies: Map<Fit, Copy> = new Map();

  constructor(engine: Engine, { file, sample, upload }: Opening) {
    this.sample = sample;
    this.upload = upload;
    this.file = file;
    this.#engine = engine;
  }

  get isUpload() {
    return !this.sample;
  }

  /** Whether it looks like a photo of something other than writing. */
  get isScenery() {
    const { width, height } = this.preview;
    return isScenery(contextOf(this.preview).getImageData(0, 0, width, height));
  }

  /** Resolves only if the engine can read the file. */
  static async open(
    engine: Engine,
    opening: Opening,
    fit: Fit,
    { pad, isColour }: { pad: number; isColour: boolean },
  ) {
    const { file, sample } = opening;
    const picture = new Picture(engine, opening);
    const [drawn] = await Promise.all([
      createImageBitmap(file).then(
        (bitmap) => picture.#previewBitmap(bitmap),
        () => null,
      ),
      sample || picture.copy(fit),
    ]);
    // Most browsers cannot show TIFF or HEIC; the network's own view of it stands in.
    const sourceToPreview = drawn ?? (await picture.#previewCopy(await picture.copy(fit)));
    const { width, height } = picture.preview;
    picture.previewToPad = new DOMMatrix()
      .translate(pad / 2, pad / 2)
      .scale((shareOfPad(isColour) * pad) / Math.max(width, height))
      .translate(-width / 2, -height / 2);
    picture.toPad = picture.previewToPad.multiply(sourceToPreview);
    return picture;
  }

  /** The file travels once for each way of fitting it; after that, only this copy does. */
  async copy(fit: Fit): Promise<Copy> {
    let copy = this.#copies.get(fit);
    if (!copy) {
      copy = await this.#engine.copy(this.sample ? { sample: this.sample } : this.file, fit);
      this.#copies.set(fit, copy);
    }
    return copy;
  }

  /** For when the engine has begun to fit pictures in another way. */
  forgetCopies() {
    this.#copies.clear();
  }

  #previewBitmap(bitmap: ImageBitmap) {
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

  async #previewCopy({ input: { image, tensor = [] }, placement }: Copy) {
    if (image) {
      const drawn = Object.assign(new Image(), { src: image });
      await drawn.decode();
      this.#previewBitmap(await createImageBitmap(drawn));
    } else {
      const values = Float32Array.from(tensor.flat(2));
      const black = values.reduce((least, value) => Math.min(least, value), 0);
      const white = values.reduce((most, value) => Math.max(most, value), 1);
      const shape = [tensor[0].length, tensor[0][0].length];
      paint(pictureOf({ shape, values }, between(black, white)), this.preview);
    }
    return new DOMMatrix(placement ?? undefined);
  }
}
