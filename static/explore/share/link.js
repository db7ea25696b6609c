/** The fragment of a share link, written from the page's state and read back. */

import { pack, unpack } from "../../common/packing.js";
import { toRows, toStrokes } from "../../common/pad/ink.js";
import { bounded } from "../stage/camera.js";
import { FIRST_STATE, LEVELS, SCALES, VIEWS } from "../store.js";

/** @import {Fit, Sample} from "../../common/api.js" */
/** @import {Scene, Stroke} from "../../common/pad/drawing.js" */
/** @import {State} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Limits} from "../../common/pad/ink.js" */

/** Links of a version that has been released must go on opening. */
const VERSION = 1;

/** @typedef {{state: State, scene: Scene, fit: Fit}} Snapshot */

/**
 * What a link asks for. With neither a sample nor strokes, that is the first sample.
 * @typedef {object} Link
 * @property {State} state
 * @property {Fit} fit
 * @property {Sample | null} sample
 * @property {Stroke[] | null} strokes
 * @property {boolean} hadUpload
 * @property {boolean} isNewer whether a later version of convscope wrote it
 * @property {string[]} damaged the names of the parts that were left out
 */

/**
 * @param {Snapshot} snapshot
 * @param {Wiring} wiring
 * @returns {Promise<string>}
 */
export async function writeLink({ state, scene: { picture, strokes }, fit }, wiring) {
  const { view, scale, hidden, selection, camera, presenting } = state;
  const hasStrokes = picture ? picture.sample && strokes.length > 0 : true;
  const numbers = camera && [camera.yaw, camera.pitch, camera.zoom, camera.x, camera.y];
  const fields = {
    view: view !== FIRST_STATE.view && view,
    layer: selection?.layer,
    unit: selection && wiring.indicesOf(selection).join(),
    show: selection?.level !== "unit" && selection?.level,
    scale: scale !== FIRST_STATE.scale && scale,
    hide: hidden.join(),
    camera: numbers?.map((n) => Number(n.toFixed(3))).join(),
    present: presenting && "1",
    fit: fit !== "ink" && fit,
    sample: picture?.sample,
    upload: picture && !picture.sample && "1",
    strokes: hasStrokes && (await pack(toRows(strokes))),
    // Coming last, the version also shows whether the link was cut short.
    v: String(VERSION),
  };
  const given = Object.entries(fields).flatMap(([key, text]) => (text ? [[key, text]] : []));
  return String(new URLSearchParams(given)).replaceAll("%2C", ",");
}

/**
 * Keeps every part that is sound.
 * @param {string} fragment
 * @param {{wiring: Wiring, samples: Sample[], limits: Limits}} known
 * @returns {Promise<Link>}
 */
export async function readLink(fragment, { wiring, samples, limits }) {
  const isNewer = Number(new URLSearchParams(fragment).get("v")) > VERSION;
  const fields = new URLSearchParams(isNewer ? "" : fragment);
  const damaged = fields.size && !fields.has("v") ? ["v"] : [];
  /**
   * @template T
   * @param {string} key
   * @param {(text: string) => T | null | undefined} read gives nothing if the text is unsound
   * @returns {T | null}
   */
  const take = (key, read) => {
    const text = fields.get(key);
    const value = text === null ? null : (read(text) ?? null);
    if (text !== null && value === null) damaged.push(key);
    fields.delete(key);
    return value;
  };
  /** @type {<T extends string>(options: readonly T[]) => (text: string) => T | undefined} */
  const among = (options) => (text) => options.find((option) => option === text);
  const names = wiring.layers.map(({ name }) => name);

  take("v", (text) => (Number.parseInt(text, 10) === VERSION ? VERSION : null));
  const layer = take("layer", among(names));
  const unit = take("unit", (text) => layer && wiring.unitAt(layer, numbersIn(text)));
  const level = take("show", among(LEVELS)) ?? (unit ? "unit" : "layer");
  const hidden = take("hide", (text) => {
    const own = names.filter((name) => text.split(",").includes(name));
    return own.length === text.split(",").length && own.length < names.length ? own : null;
  });
  const camera = take("camera", (text) => {
    const [yaw, pitch, zoom, x, y] = numbersIn(text);
    const isSound = [yaw, pitch, zoom, x, y].every(Number.isFinite);
    return isSound ? bounded({ yaw, pitch, zoom, x, y }) : null;
  });
  const state = {
    view: take("view", among(VIEWS)) ?? FIRST_STATE.view,
    scale: take("scale", among(SCALES)) ?? FIRST_STATE.scale,
    hidden: hidden ?? [],
    selection: layer ? { ...(unit || wiring.middleOf(wiring.layer(layer))), level } : null,
    camera,
    presenting: !!take("present", among(["1"])),
  };
  const fit = take("fit", among(/** @type {const} */ (["ink", "none"]))) ?? "ink";
  const hadUpload = !!take("upload", among(["1"]));
  const sample = take("sample", (text) => samples.find(({ id }) => id === text));
  const unpacked = await unpack(fields.get("strokes") ?? "", 16 * (limits.points + limits.strokes))
    .then((rows) => toStrokes(rows, limits))
    .catch(() => null);
  // On a sample, strokes can only be the eraser's; without that sample they mean nothing.
  const isUsable =
    !damaged.includes("sample") && (!sample || unpacked?.every(({ erase }) => erase));
  const strokes = take("strokes", () => (isUsable ? unpacked : null));
  return {
    state,
    fit,
    sample,
    strokes,
    hadUpload,
    isNewer,
    damaged: [...damaged, ...fields.keys()],
  };
}

/** @param {string} text */
function numbersIn(text) {
  return text.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
}
