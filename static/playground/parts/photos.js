/** The pictures that the playground works on: samples, an upload or a drawing. */

import { paintPicture } from "../../common/colours.js";
import { embedded, make } from "../../common/dom.js";
import { NeedsServer, Unreachable } from "../../common/errors.js";
import { track } from "../../common/tasks.js";
import { save, saved } from "../../common/work.js";
import { engineFor, photo } from "../../engine/engine.js";
import { decode } from "../../engine/pictures/decode.js";
import { grey } from "../../engine/pictures/raster.js";
import { PAD, paint } from "../../engine/pictures/strokes.js";
import { toStrokes } from "../../input/pad/ink.js";
import { readFile } from "./files.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {Doubles} from "../../engine/playground/sliding.js" */
/** @typedef {{source: string, ink: number[][], colour: boolean}} Choice */

export const SAMPLES = ["cat", "coffee", "camera"];
/** Small enough for the result to keep up with typing, and for a 3×3 kernel's work to be seen. */
const SIDE = 384;

/** @type {{pad: number, pen: number, bodyBytes: number, limits: import("../../input/pad/ink.js").Limits}} */
export const config = embedded("config");

/** @type {Map<string, string>} data URLs, by source */
const images = new Map(saved("playground photo") ? [["upload", saved("playground photo")]] : []);
/** @type {Map<string, Doubles>} C×H×W, by source */
const decoded = new Map();

export const hasUpload = () => images.has("upload");

/** The samples are small, and the Picture tab then works even if the server goes away. */
export const fetchSamples = () =>
  Promise.allSettled(SAMPLES.map((id) => imageOf({ source: id, ink: [] })));

/**
 * The picture's file, as a data URL.
 * @param {Omit<Choice, "colour">} choice
 * @returns {Promise<string>}
 */
export async function imageOf({ source, ink }) {
  if (source === "drawing")
    return asPng({ shape: [PAD, PAD], values: Float32Array.from(drawn(ink)) });
  const id = source === "upload" && !hasUpload() ? SAMPLES[0] : source;
  const image = images.get(id) ?? (await readFile(await photo(id), "readAsDataURL"));
  images.set(id, image);
  return image;
}

/**
 * Values of 0–1: 3×H×W in colour, and otherwise H×W.
 * @param {Choice} choice
 * @returns {Promise<Doubles>}
 */
export async function inputOf(choice) {
  if (choice.source === "drawing")
    return { shape: [PAD, PAD], values: new Float64Array(drawn(choice.ink)) };
  const picture = decoded.get(choice.source) ?? (await track(levelsOf(await imageOf(choice))));
  decoded.set(choice.source, picture);
  if (!choice.colour) return grey(picture);
  const shape = picture.shape.with(0, 3);
  const values = new Float64Array(3 * shape[1] * shape[2]);
  for (let at = 0; at < values.length; at += picture.values.length) values.set(picture.values, at);
  return { shape, values };
}

/**
 * Only a small copy is kept. The server reads more formats than a browser does.
 * @param {File} file
 */
export async function upload(file) {
  const image = await readFile(file, "readAsDataURL", config.bodyBytes);
  const small = await engineFor()
    .picture(image, SIDE)
    .catch((error) => {
      if (error instanceof NeedsServer || error instanceof Unreachable)
        return track(decode(file, SIDE));
      throw error;
    });
  images.set("upload", asPng(small));
  decoded.delete("upload");
  save("playground photo", images.get("upload"));
}

/** @param {number[][]} ink */
const drawn = (ink) => paint(toStrokes(ink, config.limits));

/** @param {Tensor} picture */
const asPng = (picture) => paintPicture(make("canvas", ""), picture).toDataURL();

/**
 * Each value is exactly so many 255ths, as the copied code has it.
 * @param {string} image
 */
async function levelsOf(image) {
  const bytes = Uint8Array.from(atob(image.split(",")[1]), (letter) => letter.charCodeAt(0));
  const { shape, values } = await decode(new Blob([bytes]));
  return { shape, values: new Float64Array(values).map((value) => Math.round(255 * value) / 255) };
}
