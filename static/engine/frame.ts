/** A camera's frame as an input. It stays in this page's memory, and only the page's engine reads it. */

import { NeedsServer } from "../common/errors.ts";
import { _ } from "../common/text.ts";

export type Pixels = Pick<ImageData, "data" | "width" | "height">;

let count = 0;
let isOnShow = false;

/** Neither JSON nor a structured clone reaches a private field, so a request or a store gets only `number`. */
export class Frame {
  number = ++count;
  #pixels;

  constructor(pixels: ImageData) {
    this.#pixels = pixels;
  }

  get pixels() {
    return this.#pixels;
  }
}

/** The parts of an input that never come from a frame. */
const HARMLESS = ["sample", "strokes", "image", "fit", "placement", "retouch", "edits", "updates"];

/** While a frame is on show, any other part may have been made from it, as a nudged `tensor` is. */
export function setFrameOnShow(isShown: boolean) {
  isOnShow = isShown;
}

export const holdsFrame = (input: object = {}) =>
  "frame" in input || (isOnShow && Object.keys(input).some((key) => !HARMLESS.includes(key)));

export const frameStaysHere = () =>
  _("A camera frame is never sent or saved. For this, press “Upload this frame” in More tools.");

/** For whatever would put an input, or numbers made from it, in a request, a link or a store. */
export function requireNoFrame(input?: object) {
  if (holdsFrame(input)) throw new NeedsServer(frameStaysHere());
}
