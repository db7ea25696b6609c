/** Explore's state, in a link and in the tab's saved work. */

import { sizeOf } from "../../common/arrays.ts";
import {
  choiceField,
  type Field,
  flagField,
  PRESENTING,
  type Table,
  textField,
  writeState,
} from "../../state/fields.ts";
import { backwardField } from "./backward/link.ts";
import type { Limits } from "./edits/edits.ts";
import { editsField } from "./edits/link.ts";
import type { Folds } from "./folds.ts";
import { bounded, type Camera } from "./space/camera.ts";
import {
  FIRST_STATE,
  firstViewOf,
  LEVELS,
  SCALES,
  type Selection,
  type State,
  VIEWS,
} from "./store.ts";
import { hasTour } from "./tour/offer.ts";
import type { Wiring } from "./wiring.ts";

/** No layer's name or module's path is a lone dot. */
const NONE = ".";

/** These mean the same for any model. */
const LOOKS: Table<Pick<State, "view" | "scale" | "details" | "tour" | "presenting">> = {
  view: choiceField("view", VIEWS, FIRST_STATE.view),
  scale: choiceField("scale", SCALES, FIRST_STATE.scale),
  details: flagField("details"),
  tour: textField<string | null>("tour", null, (text) => /^[a-z]{1,12}$/.exec(text)?.[0]),
  presenting: PRESENTING,
};

/** What goes along to another model, which has other layers. */
export const looksOf = (state: State) =>
  writeState(LOOKS, { ...state, view: state.view === "layer" ? "flat" : state.view });

export function tableOf(model: string, wiring: Wiring, folds: Folds, limits: Limits): Table<State> {
  const names = wiring.layers.map(({ name }) => name);
  const ids = folds.groups.map(({ id }) => id);
  const isBlock = (id: string) => wiring.layers.some((layer) => isIn(layer, id));
  return {
    ...LOOKS,
    view: viewField(names, firstViewOf(wiring)),
    tour: {
      ...LOOKS.tour,
      read: async (fields, before) => {
        const step = await LOOKS.tour.read(fields, before);
        return hasTour(model, wiring) ? step : null;
      },
    },
    block: textField<string | null>("block", null, (id) => (isBlock(id) ? id : null)),
    selection: selectionField(wiring, names),
    hidden: hiddenField(names, folds.minor),
    open: textField(
      "open",
      folds.usual,
      (text) => listIn(text, ids, encodeURIComponent),
      (open) =>
        ids
          .filter((id) => open.includes(id))
          .map(encodeURIComponent)
          .join() || NONE,
    ),
    camera: textField<Camera | null>("camera", null, cameraIn, ({ yaw, pitch, zoom, x, y }) =>
      [yaw, pitch, zoom, x, y].map((n) => Number(n.toFixed(3))).join(),
    ),
    focus: choiceField("focus", names, null),
    edits: editsField(model, wiring, limits),
    backward: backwardField({ model, wiring, limits }),
  };
}

/** A large model opens as a diagram, unless the link is about its maps. */
function viewField(names: string[], first: State["view"]): Field<State["view"]> {
  return {
    read(fields) {
      const isAboutMaps =
        names.includes(fields.peek("layer")) ||
        ["hide", "open", "label", "details"].some((key) => fields.peek(key));
      return fields.choice("view", VIEWS) ?? (isAboutMaps ? FIRST_STATE.view : first);
    },
    write: (view) => (first === "diagram" ? { view } : LOOKS.view.write(view)),
  };
}

function selectionField(wiring: Wiring, names: string[]): Field<Selection | null> {
  return {
    read(fields) {
      const layer = fields.choice("layer", names);
      const unit = fields.take("unit", (text) => layer && wiring.unitAt(layer, numbersIn(text)));
      const level = fields.choice("show", LEVELS) ?? (unit ? "unit" : "layer");
      const weight = fields.take("weight", (text) => {
        const [, ...shape] = (layer && wiring.layer(layer).weight_shape) || [];
        return /^\d+$/.test(text) && Number(text) < sizeOf(shape) ? { weight: Number(text) } : null;
      });
      const kernel = fields.take("kernel", (text) =>
        unit && level === "unit" && /^\d{1,5}$/.test(text) ? { kernel: Number(text) } : null,
      );
      if (!layer) return null;
      return { ...(unit || wiring.middleOf(wiring.layer(layer))), level, ...weight, ...kernel };
    },
    write: (selection) => ({
      layer: selection?.layer,
      unit: selection && wiring.indicesOf(selection).join(),
      show: selection?.level !== "unit" && selection?.level,
      weight: selection?.weight?.toString(),
      kernel: selection?.kernel?.toString(),
    }),
  };
}

/** At least one layer stays. A minor layer is hidden at first, unless the link selects it. */
function hiddenField(names: string[], minor: string[]): Field<string[], State> {
  const someOf = (text: string) => {
    const hidden = listIn(text, names);
    return hidden && hidden.length < names.length ? hidden : null;
  };
  return {
    read: (fields, { selection }) =>
      fields.take("hide", someOf) ?? minor.filter((name) => name !== selection?.layer),
    write: (hidden) => ({ hide: String(hidden) !== String(minor) && (hidden.join() || NONE) }),
  };
}

/** @returns those of `all` that the text lists, or null if it lists any other */
function listIn(text: string, all: string[], written: (name: string) => string = String) {
  const given = text === NONE ? [] : text.split(",");
  const listed = all.filter((name) => given.includes(written(name)));
  return listed.length === given.length ? listed : null;
}

function cameraIn(text: string) {
  const [yaw, pitch, zoom, x, y] = numbersIn(text);
  return [yaw, pitch, zoom, x, y].every(Number.isFinite)
    ? bounded({ yaw, pitch, zoom, x, y })
    : null;
}

/** A run of layers has the name of its first. */
const isIn = ({ name, group }: Wiring["input"], block: string) =>
  name === block || `${group.join(".")}.`.startsWith(`${block}.`);

const numbersIn = (text: string) =>
  text.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
