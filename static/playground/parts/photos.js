/** The pictures that the playground works on: samples, an upload or a drawing. */

import { paintPicture } from "../../common/colours.js";
import { embedded, make } from "../../common/dom.js";
import { save, saved } from "../../common/work.js";
import { toStrokes } from "../../input/pad/ink.js";
import { engine } from "../solve.js";
import { readFile } from "./files.js";

/** @import {Tensor} from "../../common/arrays.js" */

export const SAMPLES = ["cat", "coffee", "camera"];
/** Small enough for the result to keep up with typing, and for a 3×3 kernel's work to be seen. */
const SIDE = 384;

/** @type {{pad: number, pen: number, bodyBytes: number, limits: import("../../input/pad/ink.js").Limits}} */
export const config = embedded("config");

/** @type {Map<string, string>} data URLs, by source */
const images = new Map(saved("playground photo") ? [["upload", saved("playground photo")]] : []);

export const hasUpload = () => images.has("upload");

/**
 * The fields that name a request's input.
 * @param {{source: string, ink: number[][]}} doc
 */
export async function inputOf({ source, ink }) {
  if (source === "drawing") return { strokes: toStrokes(ink, config.limits) };
  const id = source === "upload" && !hasUpload() ? SAMPLES[0] : source;
  if (!images.has(id)) images.set(id, await readFile(await engine.photo(id), "readAsDataURL"));
  return { image: images.get(id) };
}

/**
 * The server's own view of a picture or drawing, as a PNG.
 * @param {object} input
 */
export async function asRead(input) {
  const { tensors } = await engine.slideRoughly("pool", { ...input, size: 1 });
  return paintPicture(
    make("canvas", ""),
    /** @type {Tensor} */ (tensors.get("output")),
  ).toDataURL();
}

/**
 * The file travels once; after that, only a small copy does.
 * @param {File} file
 */
export async function upload(file) {
  const image = await readFile(file, "readAsDataURL", config.bodyBytes);
  images.set("upload", await asRead({ image, max_size: SIDE }));
  save("playground photo", images.get("upload"));
}
