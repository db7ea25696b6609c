/** What is on the pad, as part of the user's work. Grey and colour models each have their own. */

import { lazily } from "../common/lazy.js";
import { preferAddress, save, saved } from "../common/work.js";
import { sampleNamed } from "./link.js";
import { toRows, toStrokes } from "./pad/ink.js";
import { shareOfPad } from "./pad/picture.js";

/** @import {Fit, Sample} from "../engine/engine.js" */
/** @import {Config} from "./panel.js" */
/** @import {Input} from "./link.js" */
/** @import {InputRequest} from "./reader.js" */

/**
 * `upload` is a saved file's id, and `isFitted` is left out while the fit is the model's own.
 * @typedef {{sample?: string, upload?: string, ink: number[][], isFitted?: boolean, isLinked?: boolean}} SavedInput
 */

export const loadFiles = lazily(() => import("../common/files.js"));

/** @param {boolean} isColour */
export const inputKey = (isColour) => (isColour ? "photo" : "pad");

/**
 * @param {InputRequest} request
 * @param {Config} config
 * @returns {SavedInput}
 */
export function describeInput({ scene: { picture, strokes, isLinked }, fit }, config) {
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
 * @param {boolean} isColour
 * @returns {SavedInput | null}
 */
export function ownInput(isColour) {
  /** @type {SavedInput | null} */
  const input = saved(inputKey(isColour));
  const isMade = input?.ink.length || (input?.upload && !input.sample);
  return isMade && !input.isLinked ? input : null;
}

/**
 * An upload suits any model, so it goes to the other kind too, unless that has work of its own.
 * @param {InputRequest} request
 * @param {Config} config
 * @returns {boolean} whether it was saved
 */
export function saveInput(request, config) {
  const { isColour, pad } = config;
  const input = describeInput(request, config);
  if (input.isLinked && ownInput(isColour)) {
    preferAddress(inputKey(isColour));
    return false;
  }
  /** @type {SavedInput | null} */
  const other = saved(inputKey(!isColour));
  const isNew = input.upload !== saved(inputKey(isColour))?.upload;
  const isFree = isNew && !other?.ink.length && !(input.isLinked && ownInput(!isColour));
  if (input.upload && (isFree || other?.upload === input.upload)) {
    // The picture is drawn at another size there, and its erasures must go with it.
    const scale = shareOfPad(!isColour) / shareOfPad(isColour);
    const moved = (/** @type {number} */ at) => pad / 2 + (at - pad / 2) * scale;
    const strokes = request.scene.strokes.map(({ points, width, erase }) => ({
      points: points.map(([x, y]) => /** @type {[number, number]} */ ([moved(x), moved(y)])),
      width: width * scale,
      erase,
    }));
    save(inputKey(!isColour), { ...input, ink: toRows(strokes) });
  }
  return save(inputKey(isColour), input);
}

/**
 * Gives the next page an input that is not saved.
 * @type {(request: InputRequest, config: Config) => boolean}
 */
export const handOn = (request, config) =>
  save("handed on", { isColour: config.isColour, input: describeInput(request, config) });

/**
 * What the page before has handed on, which is given out once, or else the saved input.
 * @param {Config} config
 * @returns {SavedInput | null}
 */
export function takeInput({ isColour }) {
  const handed = saved("handed on");
  if (handed) save("handed on", null);
  return handed?.isColour === isColour ? handed.input : saved(inputKey(isColour));
}

/**
 * @param {SavedInput} input
 * @param {Config & {samples: Sample[]}} usual
 * @returns {Promise<Input | null>} null if its picture is gone, or is not among this model's samples
 */
export async function reopen({ sample: id, upload, ink, isFitted }, usual) {
  const sample = sampleNamed(id, usual);
  const file = !sample && upload ? await (await loadFiles()).savedFile(upload) : null;
  if ((id || upload) && !sample && !file) return null;
  return {
    sample,
    upload: file && { file, upload },
    strokes: toStrokes(ink, usual.limits),
    fit: isFitted === undefined ? usual.fit : fitFor(isFitted, usual),
  };
}

/**
 * @param {boolean} isFitted whether the switch below the pad is on
 * @param {Config} config
 * @returns {Fit}
 */
export function fitFor(isFitted, { fit, isColour }) {
  if (!isFitted) return "none";
  return fit === "none" ? (isColour ? "crop" : "ink") : fit;
}
