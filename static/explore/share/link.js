/** The fields of a share link that say what Explore shows, written from its state and read back. */

import { sizeOf } from "../../common/arrays.js";
import { saved } from "../../common/work.js";
import { FIRST_STATE, firstViewOf, LEVELS, SCALES, VIEWS } from "../store.js";
import { hasTour } from "../tour/offer.js";

/** @import {View} from "../../input/address.js" */
/** @import {Fields} from "../../common/fragment.js" */
/** @import {SavedChanges} from "../edits/saved.js" */
/** @import {Folds} from "../folds.js" */
/** @import {State, Store} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

/** No layer's name or module's path is a lone dot. */
const NONE = ".";

/** @typedef {{model: string, wiring: Wiring, folds: Folds, limits: {edits: number, value: number}}} Known */

/**
 * @param {Store} store
 * @param {() => Promise<SavedChanges>} loadChanges only a page with edits or steps waits for it
 * @param {Known} known
 * @returns {View<State>}
 */
export function linkedView(store, loadChanges, known) {
  const own = {
    edits: saved(`edits ${known.model}`) ?? [],
    backward: saved(`steps ${known.model}`),
  };
  /** @param {Pick<State, "edits" | "backward">} state */
  const hasChanges = ({ edits, backward }) => edits.length > 0 || !!backward;
  let isOpening = true;
  return {
    hasWork: !!(own.edits.length || own.backward?.steps.length),
    state: () => store.state,
    write: async (state) => ({
      ...viewFields(state),
      ...layerFields(state, known),
      ...(hasChanges(state) && (await (await loadChanges()).write(state))),
    }),
    read: async (fields, usesWork, isLink) => {
      const namesChanges = ["off", "weights", "label"].some((key) => fields.peek(key));
      const changes =
        namesChanges || hasChanges(isOpening ? own : store.state) ? await loadChanges() : null;
      const state = {
        ...(await readState(fields, known)),
        ...(await changes?.read(fields, usesWork, isOpening)),
      };
      for (const part of /** @type {const} */ (["edits", "backward"])) {
        if (JSON.stringify(state[part]) === JSON.stringify(store.state[part]))
          Object.assign(state, { [part]: store.state[part] });
      }
      return () => {
        if (changes) changes.show(state, isLink, isOpening);
        else store.update(state);
        isOpening = false;
      };
    },
  };
}

/**
 * The fields that mean the same for any model.
 * @param {Pick<State, "view" | "scale" | "tour" | "presenting">} state
 */
export function viewFields({ view, scale, tour, presenting }) {
  return {
    view: view !== FIRST_STATE.view && view,
    scale: scale !== FIRST_STATE.scale && scale,
    tour,
    present: presenting && "1",
  };
}

/**
 * @param {State} state
 * @param {Known} known
 */
function layerFields({ view, block, hidden, open, selection, camera, focus }, { wiring, folds }) {
  const numbers = camera && [camera.yaw, camera.pitch, camera.zoom, camera.x, camera.y];
  const ids = folds.groups.map(({ id }) => id).filter((id) => open.includes(id));
  const isUsual = String(ids) === String(folds.usual);
  return {
    ...(firstViewOf(wiring) === "diagram" && { view }),
    block,
    layer: selection?.layer,
    unit: selection && wiring.indicesOf(selection).join(),
    show: selection?.level !== "unit" && selection?.level,
    weight: selection?.weight?.toString(),
    hide: String(hidden) !== String(folds.minor) && (hidden.join() || NONE),
    open: !isUsual && (ids.map(encodeURIComponent).join() || NONE),
    camera: numbers?.map((n) => Number(n.toFixed(3))).join(),
    focus,
  };
}

/**
 * Keeps every part that is sound.
 * @param {Fields} fields
 * @param {Known} known
 * @returns {Promise<State>} with no edits or steps
 */
async function readState(fields, known) {
  const { wiring, folds } = known;
  const names = wiring.layers.map(({ name }) => name);

  const layer = fields.choice("layer", names);
  const unit = fields.take("unit", (text) => layer && wiring.unitAt(layer, numbersIn(text)));
  const level = fields.choice("show", LEVELS) ?? (unit ? "unit" : "layer");
  const weight = fields.take("weight", (text) => {
    const [, ...shape] = (layer && wiring.layer(layer).weight_shape) || [];
    return /^\d+$/.test(text) && Number(text) < sizeOf(shape) ? { weight: Number(text) } : null;
  });
  const hidden = fields.take("hide", (text) => {
    const given = text === NONE ? [] : text.split(",");
    const own = names.filter((name) => given.includes(name));
    return own.length === given.length && own.length < names.length ? own : null;
  });
  const open = fields.take("open", (text) => {
    const given = text === NONE ? [] : text.split(",");
    const own = folds.groups
      .map(({ id }) => id)
      .filter((id) => given.includes(encodeURIComponent(id)));
    return own.length === given.length ? own : null;
  });
  const cameras = fields.peek("camera") ? await import("../space/camera.js") : null;
  const camera = fields.take("camera", (text) => {
    const [yaw, pitch, zoom, x, y] = numbersIn(text);
    const isSound = [yaw, pitch, zoom, x, y].every(Number.isFinite);
    return isSound ? cameras?.bounded({ yaw, pitch, zoom, x, y }) : null;
  });
  const tour = fields.take("tour", (text) => /^[a-z]{1,12}$/.exec(text)?.[0]);
  const isAboutMaps = layer || hidden || open || fields.peek("label") || fields.peek("edits");
  return {
    view: fields.choice("view", VIEWS) ?? (isAboutMaps ? FIRST_STATE.view : firstViewOf(wiring)),
    block: fields.take("block", (id) => (wiring.layers.some((one) => isIn(one, id)) ? id : null)),
    scale: fields.choice("scale", SCALES) ?? FIRST_STATE.scale,
    hidden: hidden ?? folds.minor.filter((name) => name !== layer),
    open: open ?? folds.usual,
    selection: layer
      ? { ...(unit || wiring.middleOf(wiring.layer(layer))), level, ...weight }
      : null,
    camera,
    focus: fields.choice("focus", names),
    tour: hasTour(wiring) ? tour : null,
    presenting: !!fields.choice("present", ["1"]),
    edits: [],
    backward: null,
  };
}

/** @type {(layer: Wiring["input"], block: string) => boolean} A run of layers has the name of its first. */
const isIn = ({ name, group }, block) =>
  name === block || `${group.join(".")}.`.startsWith(`${block}.`);

/** @param {string} text */
function numbersIn(text) {
  return text.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
}
