/** The fragment of a share link, written from the page's state and read back. */

import { Fields, writeFields } from "../../common/fragment.js";
import { pack, unpack } from "../../common/packing.js";
import { toRows, toStrokes } from "../../common/pad/ink.js";
import { bounded } from "../stage/camera.js";
import { FIRST_STATE, LEVELS, SCALES, VIEWS } from "../store.js";

/** @import {Fit, Sample} from "../../common/api.js" */
/** @import {Scene, Stroke} from "../../common/pad/drawing.js" */
/** @import {Folds} from "../folds.js" */
/** @import {State} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Limits} from "../../common/pad/ink.js" */

/** Links of a version that has been released must go on opening. */
const VERSION = 1;
/** No module's path is a lone dot. */
const NO_GROUP = ".";

/**
 * @typedef {object} Known
 * @property {string} model
 * @property {Fit} fit the model's own
 * @property {Wiring} wiring
 * @property {Folds} folds
 * @property {Sample[]} samples
 * @property {Limits} limits
 */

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

/** @param {Parameters<typeof writeFields>[0]} fields */
export const writeLink = (fields) => writeFields(fields, VERSION);

/**
 * The fields that mean the same for any model.
 * @param {Pick<State, "view" | "scale" | "presenting">} state
 */
export function viewFields({ view, scale, presenting }) {
  return {
    view: view !== FIRST_STATE.view && view,
    scale: scale !== FIRST_STATE.scale && scale,
    present: presenting && "1",
  };
}

/**
 * @param {State} state
 * @param {Known} known
 */
export function layerFields({ hidden, open, selection, camera }, { wiring, folds }) {
  const numbers = camera && [camera.yaw, camera.pitch, camera.zoom, camera.x, camera.y];
  const ids = folds.groups.map(({ id }) => id).filter((id) => open.includes(id));
  const isUsual = String(ids) === String(folds.usual);
  return {
    layer: selection?.layer,
    unit: selection && wiring.indicesOf(selection).join(),
    show: selection?.level !== "unit" && selection?.level,
    hide: hidden.join(),
    open: !isUsual && (ids.map(encodeURIComponent).join() || NO_GROUP),
    camera: numbers?.map((n) => Number(n.toFixed(3))).join(),
  };
}

/**
 * @param {Scene} scene
 * @param {Fit | false} fit unless it is the model's own
 */
export async function inputFields({ picture, strokes }, fit) {
  const hasStrokes = picture ? picture.sample && strokes.length > 0 : true;
  return {
    fit,
    sample: picture?.sample,
    upload: picture && !picture.sample && "1",
    strokes: hasStrokes && (await pack(toRows(strokes))),
  };
}

/**
 * Keeps every part that is sound.
 * @param {string} fragment
 * @param {Known} known
 * @returns {Promise<Link>}
 */
export async function readLink(fragment, { wiring, folds, samples, limits, fit: usualFit }) {
  const fields = new Fields(fragment, VERSION);
  const names = wiring.layers.map(({ name }) => name);

  const layer = fields.choice("layer", names);
  const unit = fields.take("unit", (text) => layer && wiring.unitAt(layer, numbersIn(text)));
  const level = fields.choice("show", LEVELS) ?? (unit ? "unit" : "layer");
  const hidden = fields.take("hide", (text) => {
    const own = names.filter((name) => text.split(",").includes(name));
    return own.length === text.split(",").length && own.length < names.length ? own : null;
  });
  const open = fields.take("open", (text) => {
    const given = text === NO_GROUP ? [] : text.split(",");
    const own = folds.groups
      .map(({ id }) => id)
      .filter((id) => given.includes(encodeURIComponent(id)));
    return own.length === given.length ? own : null;
  });
  const camera = fields.take("camera", (text) => {
    const [yaw, pitch, zoom, x, y] = numbersIn(text);
    const isSound = [yaw, pitch, zoom, x, y].every(Number.isFinite);
    return isSound ? bounded({ yaw, pitch, zoom, x, y }) : null;
  });
  const state = {
    view: fields.choice("view", VIEWS) ?? FIRST_STATE.view,
    scale: fields.choice("scale", SCALES) ?? FIRST_STATE.scale,
    hidden: hidden ?? [],
    open: open ?? folds.usual,
    selection: layer ? { ...(unit || wiring.middleOf(wiring.layer(layer))), level } : null,
    camera,
    presenting: !!fields.choice("present", ["1"]),
  };
  const fit = fields.choice("fit", /** @type {const} */ (["ink", "crop", "none"])) ?? usualFit;
  const hadUpload = !!fields.choice("upload", ["1"]);
  const sample = fields.take("sample", (text) => samples.find(({ id }) => id === text));
  const unpacked = await unpack(fields.peek("strokes"), 16 * (limits.points + limits.strokes))
    .then((rows) => toStrokes(rows, limits))
    .catch(() => null);
  // On a sample, strokes can only be the eraser's; without that sample they mean nothing.
  const isUsable =
    !fields.health.damaged.includes("sample") && (!sample || unpacked?.every(({ erase }) => erase));
  const strokes = fields.take("strokes", () => (isUsable ? unpacked : null));
  return {
    state,
    fit,
    sample,
    strokes,
    hadUpload,
    ...fields.health,
  };
}

/** @param {string} text */
function numbersIn(text) {
  return text.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
}
