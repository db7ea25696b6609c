/** The pictures that the playground works on: samples, an upload or a drawing. */

import type { Tensor } from "../common/arrays.ts";
import { embedded } from "../common/dom.ts";
import { NeedsServer, Unreachable } from "../common/errors.ts";
import { track } from "../common/tasks.ts";
import { engineFor, photo } from "../engine/engine.ts";
import { decode } from "../engine/pictures/decode.ts";
import { grey } from "../engine/pictures/raster.ts";
import { PAD, paint as paintStrokes } from "../engine/pictures/strokes.ts";
import type { Doubles } from "../engine/playground/sliding.ts";
import { save, saved } from "../state/work.ts";
import { type Limits, toStrokes } from "./input/pad/ink.ts";
import { paint, pictureOf } from "./paint.ts";
import { readFile } from "./read-file.ts";

export type Choice = { source: string; ink: number[][]; colour: boolean };

export const SAMPLES = ["cat", "coffee", "camera"];
/** Small enough for the result to keep up with typing, and for a 3×3 kernel's work to be seen. */
const SIDE = 384;

export const config: { pad: number; pen: number; bodyBytes: number; limits: Limits } =
  embedded("config");

/** Data URLs, by source. */
const images: Map<string, string> = new Map(
  saved("playground photo") ? [["upload", saved("playground photo")]] : [],
);
/** C×H×W, by source. */
const decoded: Map<string, Doubles> = new Map();

export const hasUpload = () => images.has("upload");

/** The samples are small, and the Picture tab then works even if the server goes away. */
export const fetchSamples = () =>
  Promise.allSettled(SAMPLES.map((id) => imageOf({ source: id, ink: [] })));

/** The picture's file, as a data URL. */
export async function imageOf({ source, ink }: Omit<Choice, "colour">): Promise<string> {
  if (source === "drawing")
    return asPng({ shape: [PAD, PAD], values: Float32Array.from(drawn(ink)) });
  const id = source === "upload" && !hasUpload() ? SAMPLES[0] : source;
  const image = images.get(id) ?? (await readFile(await photo(id), "readAsDataURL"));
  images.set(id, image);
  return image;
}

/** Values of 0–1: 3×H×W in colour, and otherwise H×W. */
export async function inputOf(choice: Choice): Promise<Doubles> {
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

/** Only a small copy is kept. The server reads more formats than a browser does. */
export async function upload(file: File) {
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

const drawn = (ink: number[][]) => paintStrokes(toStrokes(ink, config.limits));

const asPng = (picture: Tensor) => paint(pictureOf(picture)).toDataURL();

/** Each value is exactly so many 255ths, as the copied code has it. */
async function levelsOf(image: string) {
  const bytes = Uint8Array.from(atob(image.split(",")[1]), (letter) => letter.charCodeAt(0));
  const { shape, values } = await decode(new Blob([bytes]));
  return { shape, values: new Float64Array(values).map((value) => Math.round(255 * value) / 255) };
}
