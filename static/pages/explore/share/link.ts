/** The fields of a share link that say what Explore shows, written from its state and read back. */

import { sizeOf } from "../../../common/arrays.ts";
import type { View } from "../../../components/input/address.ts";
import type { Fields } from "../../../state/fragment.ts";
import { saved } from "../../../state/work.ts";
import type { SavedChanges } from "../edits/saved.ts";
import type { Folds } from "../folds.ts";
import { bounded } from "../space/camera.ts";
import {
  FIRST_STATE,
  firstViewOf,
  LEVELS,
  SCALES,
  type State,
  type Store,
  VIEWS,
} from "../store.ts";
import { hasTour } from "../tour/offer.ts";
import type { Wiring } from "../wiring.ts";

/** No layer's name or module's path is a lone dot. */
const NONE = ".";

export type Known = {
  model: string;
  wiring: Wiring;
  folds: Folds;
  limits: { edits: number; value: number };
};

export function linkedView(store: Store, savedChanges: SavedChanges, known: Known): View<State> {
  const own = {
    edits: saved(`edits ${known.model}`) ?? [],
    backward: saved(`steps ${known.model}`),
  };
  const hasChanges = ({ edits, backward }: Pick<State, "edits" | "backward">) =>
    edits.length > 0 || !!backward;
  let isOpening = true;
  return {
    hasWork: !!(own.edits.length || own.backward?.steps.length),
    state: () => store.state,
    write: async (state) => ({
      ...viewFields(state),
      ...layerFields(state, known),
      ...(hasChanges(state) && (await savedChanges.write(state))),
    }),
    read: async (fields, usesWork, isLink) => {
      const namesChanges = ["off", "weights", "label"].some((key) => fields.peek(key));
      const changes =
        namesChanges || hasChanges(isOpening ? own : store.state) ? savedChanges : null;
      const state = {
        ...(await readState(fields, known)),
        ...(await changes?.read(fields, usesWork, isOpening)),
      };
      for (const part of ["edits", "backward"] as const) {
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

/** The fields that mean the same for any model. */
export function viewFields({
  view,
  scale,
  tour,
  presenting,
}: Pick<State, "view" | "scale" | "tour" | "presenting">) {
  return {
    view: view !== FIRST_STATE.view && view,
    scale: scale !== FIRST_STATE.scale && scale,
    tour,
    present: presenting && "1",
  };
}

function layerFields(
  { view, block, hidden, open, selection, camera, focus }: State,
  { wiring, folds }: Known,
) {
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
 * @returns with no edits or steps
 */
async function readState(fields: Fields, known: Known): Promise<State> {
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
  const camera = fields.take("camera", (text) => {
    const [yaw, pitch, zoom, x, y] = numbersIn(text);
    const isSound = [yaw, pitch, zoom, x, y].every(Number.isFinite);
    return isSound ? bounded({ yaw, pitch, zoom, x, y }) : null;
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

/** A run of layers has the name of its first. */
const isIn = ({ name, group }: Wiring["input"], block: string): boolean =>
  name === block || `${group.join(".")}.`.startsWith(`${block}.`);

function numbersIn(text: string) {
  return text.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
}
