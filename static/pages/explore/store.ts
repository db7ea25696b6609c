/** What the user has chosen to look at. */

import { untracked } from "@preact/signals-core";
import type { Update } from "../../engine/network/loss.ts";
import { type Gesture, Store as PageStore } from "../../state/store.ts";
import type { Folds, Group } from "./folds.ts";
import type { Camera } from "./space/camera.ts";
import type { Unit, Wiring } from "./wiring.ts";

export const VIEWS = ["flat", "layer", "3d", "diagram"] as const;
export const SCALES = ["map", "layer", "network"] as const;
export const LEVELS = ["layer", "filter", "unit"] as const;

/**
 * Always a unit, so that a closer look has somewhere to go. `level` says how closely it is shown.
 * In the backward pass, a filter's `weight` may be chosen too. `kernel` counts through the maps of
 * a unit's working, and says which is written out; by default that is the strongest.
 */
export type Selection = Unit & { level: (typeof LEVELS)[number]; weight?: number; kernel?: number };

/** A filter that is off keeps its typed weights, for when it is switched on again. */
export type Edit = { layer: string; filter: number; off: boolean; weight: number[] | null };

/** The backward pass. */
export interface Backward {
  /** The true class. */
  label: number;
  /** The last two are about the last step. */
  shows: "values" | "gradients" | "before" | "change";
  rate: number;
  steps: Update[];
  /** The class that the input is nudged towards. */
  fool: number | null;
  /** The nudge's size, once the user has chosen one. */
  nudge: number | null;
}

export interface State {
  /** "layer" shows the selection's layer alone. */
  view: (typeof VIEWS)[number];
  /** What shares one colour scale. */
  scale: (typeof SCALES)[number];
  /** Whether the maps come with every layer's shape, legends and kernels. */
  details: boolean;
  /** The names of layers. */
  hidden: string[];
  /** The groups that are not folded. */
  open: string[];
  /** The one that is open in the diagram, unless it is the usual one. */
  block: string | null;
  selection: Selection | null;
  /** Null until the user moves it. */
  camera: Camera | null;
  /** The layer that the camera turns about. */
  focus: string | null;
  /** The step of the tour that is on show. */
  tour: string | null;
  presenting: boolean;
  edits: Edit[];
  backward: Backward | null;
}

export const FIRST_STATE: State = {
  view: "flat",
  scale: "layer",
  details: false,
  hidden: [],
  open: [],
  block: null,
  selection: null,
  camera: null,
  focus: null,
  tour: null,
  presenting: false,
  edits: [],
  backward: null,
};

/** The steps that the network on show has taken. */
export const stepsOf = ({ backward }: Pick<State, "backward">) =>
  backward?.steps.slice(0, backward.shows === "before" ? -1 : undefined) ?? [];

export const hasOtherWeights = (state: State, before: State): boolean =>
  state.edits !== before.edits || stepsOf(state).at(-1) !== stepsOf(before).at(-1);

/** Gradients have scales of their own, so the backward pass needs its legends. */
export const isDetailed = (state: Pick<State, "view" | "details" | "backward">) =>
  state.details || !!state.backward || state.view === "layer";

/** A first look: one line from the pad, through the maps, to the answer. */
export const isBrief = (state: Pick<State, "view" | "details" | "backward" | "selection">) =>
  state.view === "flat" && !state.selection && !isDetailed(state);

/** A large model opens as a diagram, since its maps would not fit on one screen. */
export const firstViewOf = ({ layers }: Wiring): State["view"] =>
  layers.length > 100 || layers.some(({ parameters }) => parameters > 5e7) ? "diagram" : "flat";

export class Store extends PageStore<State> {
  #wiring;
  #folds;

  constructor(wiring: Wiring, folds: Folds) {
    super({ ...FIRST_STATE, view: firstViewOf(wiring), open: folds.usual, hidden: folds.minor });
    this.#wiring = wiring;
    this.#folds = folds;
  }

  /** Brings a selection into view if a first look had left it out. */
  update(change: Partial<State>, gesture?: Gesture) {
    const state = { ...untracked(() => this.state), ...change };
    if (state.view === "layer" && !state.selection) state.view = "flat";
    if (state.selection) state.tour = null;
    const layer = state.selection && this.#wiring.layer(state.selection.layer);
    if (layer) state.open = this.#folds.revealing(layer, state.open);
    const isMinor = layer && this.#folds.minor.includes(layer.name);
    if (isMinor && change.selection && !change.hidden && state.hidden.includes(layer.name))
      state.hidden = state.hidden.filter((name) => name !== layer.name);
    super.update(state, gesture);
  }

  /** Moves the selection, and by default keeps its level and, within a layer, its kernel. */
  select(unit: Unit & Partial<Selection>, gesture?: Gesture) {
    const { selection: before, backward } = this.state;
    const { layer, at, level = before?.level ?? "unit", weight } = unit;
    const kernel = unit.kernel ?? (layer === before?.layer ? before.kernel : undefined);
    const selection: Selection = { layer, at, level };
    if (level === "filter" && backward?.shows === "gradients") selection.weight = weight;
    if (level === "unit" && kernel !== undefined) selection.kernel = kernel;
    this.update({ selection }, gesture);
  }

  /** Folding away what is selected closes the inspector. */
  fold({ id, members, exits }: Group, isFolded: boolean) {
    const { selection, open } = this.state;
    const holds = (layers: typeof members) => layers.some(({ name }) => name === selection?.layer);
    this.update({
      open: isFolded ? open.filter((other) => other !== id) : [...open, id],
      selection: isFolded && holds(members) && !holds(exits) ? null : selection,
    });
  }
}
