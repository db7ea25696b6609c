/**
 * What is visible: which layers, which of their maps, and how finely. Only that is asked of the
 * engine, for all of a large network would be tens of megabytes.
 */

import { sizeOf, sum } from "../common/arrays.js";
import { displayIs } from "../common/switches.js";
import { isMaps, unravel } from "../engine/reads.js";
import { kindOf } from "./kinds/kinds.js";

/** @import {Layer} from "../engine/engine.js" */
/** @import {Folds, Group} from "./folds.js" */
/** @import {State, Store} from "./store.js" */
/** @import {Wiring} from "./wiring.js" */

/**
 * A layer as it is drawn. `shape` is that of the visible part, which starts at `first` on the first
 * axis. `sources` are the nearest visible layers, and `fold` is the group that it stands for.
 * `crowd` counts the layers in its column.
 * @typedef {Layer & {whole: Layer, first: number, fold?: Group, crowd?: number}} VisibleLayer
 */

/** Up to this many values, a network is sent whole, so that changing the view needs no request. */
const SMALL_NETWORK = 32_000;
const MOST_MAPS = 64;
const MOST_LISTED = 16_384;
/** In the overview, a layer that would cover more pixels than `area` shows only `some` maps. */
const OVERVIEW = { area: 26_000, some: 8, side: 64, inputSide: 80, leastSide: 16 };
/** One layer alone shows half as many maps if they are larger than `smallSide`. */
const CLOSEUP = { values: 210_000, smallSide: 32 };

export class VisibleLayers {
  /** @type {VisibleLayer[]} */
  layers = [];
  /** @type {VisibleLayer[]} what to ask the engine for */
  asked = [];
  /** That, as the `layers` of a request; empty for everything. */
  query = "";
  /** Called when `query` has changed. */
  onChange = () => {};

  #wiring;
  #folds;
  #isSmall;

  /**
   * @param {Wiring} wiring
   * @param {Folds} folds
   * @param {Store} store
   */
  constructor(wiring, folds, store) {
    this.#wiring = wiring;
    this.#folds = folds;
    this.#isSmall = sum(wiring.layers.map(({ shape }) => sizeOf(shape))) <= SMALL_NETWORK;
    store.subscribe((state, _before, gesture) => gesture === "camera" || this.#update(state));
    addEventListener("displaychange", () => this.#update(store.state));
    this.#update(store.state);
  }

  /** @param {State} state */
  #update(state) {
    const isLarge = state.view === "layer" && state.selection;
    this.layers = isLarge ? this.#closeup(state) : this.#overview(state);
    const own = new Map(this.layers.map((visible) => [visible.name, visible]));
    this.asked = this.#isSmall
      ? this.#wiring.layers.map((whole) => own.get(whole.name) ?? { ...whole, whole, first: 0 })
      : this.layers;
    const entries = this.asked.map(entryOf);
    const isAll = entries.length === this.#wiring.layers.length && this.asked.every(isWhole);
    const [before, query] = [this.query, isAll ? "" : entries.join()];
    this.query = query;
    if (query !== before) this.onChange();
  }

  /** @param {State} state */
  #overview(state) {
    const { hidden, open } = state;
    const unfolded = this.#folds.unfolded(open);
    const wanted = unfolded.filter(({ name }) => !hidden.includes(name));
    const shown = new Set(
      this.#cropped(wanted.length ? wanted : unfolded, state).map(({ name }) => name),
    );
    /** @type {Map<string, string[]>} */
    const nearest = new Map();
    const linked = this.#wiring.layers.flatMap((whole) => {
      const sources = [...new Set(whole.sources.flatMap((name) => nearest.get(name) ?? []))];
      nearest.set(whole.name, shown.has(whole.name) ? [whole.name] : sources);
      const fold = this.#folds.foldOf(whole, open);
      return shown.has(whole.name) ? [{ ...whole, whole, first: 0, sources, fold }] : [];
    });
    const columns = columnsOf(linked);
    return linked.map((visible) => {
      const own = columns.find((column) => column.includes(visible));
      return this.#small(visible, state.view === "flat" ? (own?.length ?? 1) : 1, state);
    });
  }

  /**
   * Nothing may scroll on a slide. So where the inspector leaves too little of it, the flat view keeps
   * only the selected layer and the nearest that it reads.
   * @type {(layers: Layer[], state: State) => Layer[]}
   */
  #cropped(layers, { view, selection }) {
    const isShort = !this.#isSmall || displayIs("embedded") || selection?.level === "filter";
    const own = layers.find(({ name }) => name === selection?.layer);
    if (!own || !isShort || !displayIs("slide") || view !== "flat") return layers;
    /** @type {(layer: Layer) => Layer[]} */
    const read = ({ sources }) =>
      sources
        .map((name) => this.#wiring.layer(name))
        .flatMap((one) =>
          layers.includes(one) ? [one] : read({ ...one, sources: one.sources.slice(0, 1) }),
        );
    return layers.filter((layer) => layer === own || read(own).includes(layer));
  }

  /** @param {State} state */
  #closeup(state) {
    const large = this.#wiring.layer(state.selection?.layer ?? "");
    return this.#wiring.layers
      .filter((whole) => whole === large || large.sources.includes(whole.name))
      .map((whole) => {
        const visible = { ...whole, whole, first: 0 };
        if (whole !== large) return this.#small(visible, 1, state);
        const [all, ...sides] = whole.shape;
        const count = Math.min(all, MOST_MAPS / (Math.max(...sides) > CLOSEUP.smallSide ? 2 : 1));
        return this.#part(visible, count, Math.sqrt(CLOSEUP.values / count), state);
      });
  }

  /**
   * @param {VisibleLayer} visible
   * @param {number} crowd how many layers share its column
   * @param {State} state
   */
  #small(visible, crowd, state) {
    const [count, ...sides] = visible.shape;
    const area = count * Math.max(OVERVIEW.leastSide, ...sides) ** 2;
    const fits = count <= MOST_MAPS && area * crowd <= OVERVIEW.area;
    const some = Math.max(2, Math.floor(OVERVIEW.some / (crowd > 1 ? crowd + 0.5 : 1)));
    const usual = count <= 3 ? OVERVIEW.inputSide : OVERVIEW.side;
    const side = displayIs("embedded") && displayIs("slide") ? usual / 2 : usual;
    return this.#part({ ...visible, crowd }, fits ? count : some, side, state);
  }

  /**
   * The run of maps, or of a long list, that holds the selection's channel.
   * @param {VisibleLayer} visible
   * @param {number} maps at most
   * @param {number} side at most
   * @param {State} state
   * @returns {VisibleLayer}
   */
  #part(visible, maps, side, { selection }) {
    const [all, ...rest] = visible.shape;
    const listed = Math.max(1, Math.floor(MOST_LISTED / sizeOf(rest)));
    const count = Math.min(all, isMaps(visible) ? maps : listed);
    const isAlike = selection && this.#wiring.layer(selection.layer).shape[0] === all;
    const [chosen] = isAlike ? this.#wiring.indicesOf(selection) : [0];
    const first = Math.min(chosen - (chosen % count), all - count);
    const longest = Math.max(...rest);
    const size = isMaps(visible) ? Math.ceil(longest / Math.ceil(longest / side)) : longest;
    const sides = rest.map((each) => Math.max(1, Math.round((each * size) / longest)));
    return { ...visible, first, shape: [count, ...sides] };
  }
}

/** @param {VisibleLayer} visible */
export const isWhole = ({ shape, whole }) => String(shape) === String(whole.shape);

/**
 * Whether its maps have been averaged down.
 * @param {VisibleLayer} visible
 */
export const isReduced = ({ shape, whole }) =>
  String(shape.slice(1)) !== String(whole.shape.slice(1));

/**
 * How a request names it.
 * @param {VisibleLayer} visible
 */
export function entryOf(visible) {
  const { name, first, shape } = visible;
  if (isWhole(visible)) return name;
  const size = isReduced(visible) ? `:${Math.max(...shape.slice(1))}` : "";
  return `${name}:${first}-${first + shape[0] - 1}${size}`;
}

/**
 * Layers in columns, by their longest path from the input. A list that only passes on another
 * shares its column, and a branch that passes columns by lies lowest, where the wires run.
 * @param {VisibleLayer[]} layers
 * @returns {VisibleLayer[][]}
 */
export function columnsOf(layers) {
  /** @type {Map<string, {depth: number, isList: boolean}>} */
  const places = new Map();
  /** @type {VisibleLayer[][]} */
  const columns = [];
  for (const layer of layers) {
    const { whole, sources, fold } = layer;
    const deepest = Math.max(-1, ...sources.map((name) => places.get(name)?.depth ?? -1));
    const passesOn = kindOf(layer).passesOn && !fold;
    const shares = passesOn && places.get(whole.sources[0])?.isList;
    const depth = deepest + (shares ? 0 : 1);
    places.set(layer.name, { depth, isList: !isMaps(layer) && !shares });
    columns[depth] = [...(columns[depth] ?? []), layer];
  }
  /** @param {VisibleLayer} layer */
  const next = ({ name }) =>
    Math.min(
      columns.length,
      ...layers.flatMap((one) => (one.sources.includes(name) && places.get(one.name)?.depth) || []),
    );
  return columns.map((column) => column.sort((a, b) => next(a) - next(b)));
}

/**
 * The indices, in the whole layer, of the unit that a cell shows. Of a thumbnail's cell, that is the middle one.
 * @type {(visible: VisibleLayer, cell: number) => number[]}
 */
export function indicesOfCell({ whole, first, shape }, cell) {
  const [channel, ...place] = unravel(cell, shape);
  const fine = place.map((at, i) => Math.floor(((at + 0.5) * whole.shape[i + 1]) / shape[i + 1]));
  return [first + channel, ...fine];
}
