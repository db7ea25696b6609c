/** What is on the pad, as part of the user's work. Grey and colour models each have their own. */

import type { Fit, Sample } from "../../engine/engine.ts";
import { site } from "../../engine/site.ts";
import { savedFile } from "../../state/uploads.ts";
import { preferAddress, save, saved } from "../../state/work.ts";
import type { Config } from "./config.ts";
import { type Input, sampleNamed } from "./link.ts";
import { toRows, toStrokes } from "./pad/ink.ts";
import { shareOfPad } from "./pad/picture.ts";
import type { InputRequest } from "./reader.ts";

/** `upload` is a saved file's id, and `isFitted` is left out while the fit is the model's own. */
export type SavedInput = {
  sample?: string;
  upload?: string;
  ink: number[][];
  isFitted?: boolean;
  isLinked?: boolean;
};

/** A photo for the network of the user's own photos goes to no other page, which might send it to the server. */
const IS_PRIVATE = site.baseModel === "mobilenet";

export const inputKey = (isColour: boolean) =>
  isColour ? (IS_PRIVATE ? "private photo" : "photo") : "pad";

export function describeInput(
  { scene: { picture, strokes, isLinked }, fit }: InputRequest,
  config: Config,
): SavedInput {
  const isFitted = fit === config.fit ? undefined : fit !== "none";
  return {
    sample: picture?.sample,
    upload: picture?.upload,
    ink: toRows(strokes),
    isFitted,
    isLinked,
  };
}

/**
 * The saved input, if the user has drawn or uploaded it. What a link holds never takes its place.
 */
export function ownInput(isColour: boolean): SavedInput | null {
  const input: SavedInput | null = saved(inputKey(isColour));
  const isMade = input?.ink.length || (input?.upload && !input.sample);
  return isMade && !input.isLinked ? input : null;
}

/**
 * An upload suits any model, so it goes to the other kind too, unless that has work of its own.
 * @returns whether it was saved
 */
export function saveInput(request: InputRequest, config: Config): boolean {
  const { isColour, pad } = config;
  const input = describeInput(request, config);
  if (input.isLinked && ownInput(isColour)) {
    preferAddress(inputKey(isColour));
    return false;
  }
  const other: SavedInput | null = saved(inputKey(!isColour));
  const isNew = input.upload !== saved(inputKey(isColour))?.upload;
  const isFree = isNew && !other?.ink.length && !(input.isLinked && ownInput(!isColour));
  if (input.upload && !IS_PRIVATE && (isFree || other?.upload === input.upload)) {
    // The picture is drawn at another size there, and its erasures must go with it.
    const scale = shareOfPad(!isColour) / shareOfPad(isColour);
    const moved = (at: number) => pad / 2 + (at - pad / 2) * scale;
    const strokes = request.scene.strokes.map(({ points, width, erase }) => ({
      points: points.map(([x, y]) => [moved(x), moved(y)] as [number, number]),
      width: width * scale,
      erase,
    }));
    save(inputKey(!isColour), { ...input, ink: toRows(strokes) });
  }
  return save(inputKey(isColour), input);
}

/** Gives the next page an input that is not saved. */
export const handOn = (request: InputRequest, config: Config): boolean =>
  IS_PRIVATE ||
  save("handed on", { isColour: config.isColour, input: describeInput(request, config) });

/** Gives a photo model this file, whatever work it has of its own. */
export const handOnAsPhoto = (upload: string) =>
  save("handed on", { isColour: true, input: { upload, ink: [] } });

/** What the page before has handed on, which is given out once, or else the saved input. */
export function takeInput({ isColour }: Config): SavedInput | null {
  const handed = saved("handed on");
  if (handed) save("handed on", null);
  return handed?.isColour === isColour ? handed.input : saved(inputKey(isColour));
}

/** @returns null if its picture is gone, or is not among this model's samples */
export async function reopen(
  { sample: id, upload, ink, isFitted }: SavedInput,
  usual: Config & { samples: Sample[] },
): Promise<Input | null> {
  const sample = sampleNamed(id, usual);
  const file = !sample && upload ? await savedFile(upload) : null;
  if ((id || upload) && !sample && !file) return null;
  return {
    sample,
    upload: file && { file, upload },
    strokes: toStrokes(ink, usual.limits),
    fit: isFitted === undefined ? usual.fit : fitFor(isFitted, usual),
  };
}

/** @param isFitted whether the switch below the pad is on */
export function fitFor(isFitted: boolean, { fit, isColour }: Config): Fit {
  if (!isFitted) return "none";
  return fit === "none" ? (isColour ? "crop" : "ink") : fit;
}
