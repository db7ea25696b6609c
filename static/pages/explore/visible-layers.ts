/**
 * What is visible: which layers, which of their maps, and how finely. Only that is asked of the
 * engine, for all of a large network would be tens of megabytes.
 */

import { computed, signal } from "@preact/signals-core";
import { sizeOf, sum, upTo } from "../../common/arrays.ts";
import type { Layer } from "../../engine/engine.ts";
import { isDepthwise, offGrid, placeOnGrid, queriesOf, shapeAsMaps } from "../../engine/maps.ts";
import { isMaps, unravel } from "../../engine/reads.ts";
import { displayIs } from "../../state/switches.ts";
import { columnsOf, lanesOf } from "./columns.ts";
import type { Folds, Group } from "./folds.ts";
import { isDetailed, type State, type Store } from "./store.ts";
import type { Wiring } from "./wiring.ts";

/** A layer as it is drawn. `shape` is that of the visible part, and `full` that of all its maps. */
export type VisibleLayer = Layer & Drawn;

export interface Drawn {
  whole: Layer;
  full: number[];
  /** The visible ones. The most active change in place with each reading. */
  channels: number[];
  /** If the most active are shown, the first channel that may be one of them. */
  among?: number;
  /** The layer that is subtracted, to show what a block added to it. */
  base?: string;
  /** Whether its three channels are drawn as one picture. */
  isPhoto?: boolean;
  /** The group that it stands for; `sources` are the nearest visible layers. */
  fold?: Group;
  /** How many layers share the height of its column. */
  stacked?: number;
  /** Whether its filters are drawn, even if each has several kernels. */
  hasDeepKernels?: boolean;
}

/** Up to this many values, a network is sent whole, so that changing the view needs no request. */
const SMALL_NETWORK = 32_000;
const MOST_MAPS = 64;
const MOST_LISTED = 16_384;
/** In the overview, a layer that would cover more pixels than `area` shows only `some` maps. */
const OVERVIEW = { area: 26_000, some: 8, side: 64, inputSide: 80, photoSide: 112, leastSide: 16 };
/** One layer alone shows half as many maps if they are larger than `smallSide`. */
const CLOSEUP = { values: 210_000, smallSide: 32 };

/** The parts of the state that decide what is visible. */
type Choices = Pick<State, "view" | "details" | "hidden" | "open" | "selection" | "backward">;

export class VisibleLayers {
  /** The layers that the diagram shows one map of. */
  inDiagram = signal<string[]>([]);

  #wiring;
  #folds;
  #isSmall;
  #layers;
  #request = computed(() => this.#requestFor(this.layers));
  /** The most active channels, by the entry that asks for them. */
  #active: Map<string, number[]> = new Map();

  constructor(wiring: Wiring, folds: Folds, store: Store) {
    this.#wiring = wiring;
    this.#folds = folds;
    this.#isSmall = sum(wiring.layers.map(({ shape }) => sizeOf(shape))) <= SMALL_NETWORK;
    this.#layers = computed((): VisibleLayer[] => {
      const state = {
        view: store.get("view"),
        details: store.get("details"),
        hidden: store.get("hidden"),
        open: store.get("open"),
        selection: store.get("selection"),
        backward: store.get("backward"),
      };
      if (state.view === "diagram") return this.#diagram(state);
      return state.view === "layer" ? this.#closeup(state) : this.#overview(state);
    });
  }

  get layers(): VisibleLayer[] {
    return this.#layers.value;
  }

  /** What to ask the engine for. `query` is that, as the `layers` of a request; empty for all. */
  get request() {
    return this.#request.value;
  }

  #requestFor(layers: VisibleLayer[]) {
    const own = new Map(layers.map((visible) => [visible.name, visible]));
    const asked = this.#isSmall
      ? this.#wiring.layers.map((whole) => own.get(whole.name) ?? drawnWhole(whole))
      : layers;
    const isAll =
      asked.length === this.#wiring.layers.length &&
      asked.every((visible) => isWhole(visible) && !visible.tokens);
    return { asked, query: isAll ? "" : asked.map(entryOf).join() };
  }

  #overview(state: Choices) {
    const { hidden, open } = state;
    const unfolded = this.#folds.unfolded(open);
    const wanted = unfolded.filter(
      (layer) => !hidden.includes(layer.name) && !this.#folds.isOutOfSight(layer, state),
    );
    const some =
      [this.#withoutEnds(wanted, state), wanted].find(({ length }) => length) ?? unfolded;
    const shown = new Set(this.#cropped(some, state).map(({ name }) => name));
    const nearest: Map<string, string[]> = new Map();
    const linked = this.#wiring.layers.flatMap((whole) => {
      const sources = [...new Set(whole.sources.flatMap((name) => nearest.get(name) ?? []))];
      nearest.set(whole.name, shown.has(whole.name) ? [whole.name] : sources);
      const fold = this.#folds.foldOf(whole, open);
      return shown.has(whole.name) ? [{ ...drawnWhole(whole), sources, fold }] : [];
    });
    const columns = columnsOf(linked);
    const lanes = lanesOf(linked);
    return linked.map((visible) => {
      const own = columns.find((column) => column.includes(visible))?.length ?? 1;
      const stacked = Math.max(own, Math.round(1 / (lanes.get(visible.name)?.height ?? 1)));
      return this.#small(visible, state.view === "flat" ? stacked : 1, state);
    });
  }

  /**
   * The pad stands for the input, and the answer for the scores. The input appears with a selection
   * that reads it, or where there is no pad, and the scores with one of theirs.
   */
  #withoutEnds(layers: Layer[], state: Choices) {
    if (state.view !== "flat" || isDetailed(state)) return layers;
    const selected = layers.find(({ name }) => name === state.selection?.layer);
    const hasInput = displayIs("bare") || (selected && layers.indexOf(selected) <= 1);
    return layers.filter(({ sources, per_class }) =>
      per_class ? selected?.per_class : sources.length || hasInput,
    );
  }

  #diagram(state: Choices) {
    const [input, ...rest] = [this.#wiring.input.name, ...this.inDiagram.value].map((name) =>
      drawnWhole(this.#wiring.layer(name)),
    );
    const maps = rest.map((one) => this.#mostActive(this.#part(one, 1, OVERVIEW.side), state));
    return [this.#small(input, 1, state), ...maps];
  }

  /**
   * Nothing may scroll on a slide. So where the inspector leaves too little of it, the flat view keeps
   * only the selected layer and the nearest that it reads.
   */
  #cropped(layers: Layer[], { view, selection }: Choices): Layer[] {
    const isShort = !this.#isSmall || displayIs("embedded") || selection?.level === "filter";
    const own = layers.find(({ name }) => name === selection?.layer);
    if (!own || !isShort || !displayIs("slide") || view !== "flat") return layers;
    const read = ({ sources }: Layer): Layer[] =>
      sources
        .map((name) => this.#wiring.layer(name))
        .flatMap((one) =>
          layers.includes(one) ? [one] : read({ ...one, sources: one.sources.slice(0, 1) }),
        );
    return layers.filter((layer) => layer === own || read(own).includes(layer));
  }

  #closeup(state: Choices) {
    const large = this.#wiring.layer(state.selection?.layer ?? "");
    // The heads' pictures leave no room for attention's scores.
    const isAlone = isPairs(large) && state.selection?.level !== "unit";
    const sources = (isAlone ? [] : large.sources).map(
      (name) => this.#wiring.unreshaped({ layer: name, at: 0 }).layer,
    );
    return this.#wiring.layers
      .filter((whole) => whole === large || sources.includes(whole.name))
      .map((whole) => {
        const visible = drawnWhole(whole);
        if (whole !== large) return this.#small(visible, 1, state);
        const [all, ...sides] = visible.full;
        const count = Math.min(all, MOST_MAPS / (Math.max(...sides) > CLOSEUP.smallSide ? 2 : 1));
        return this.#part(visible, count, Math.sqrt(CLOSEUP.values / count), state.selection);
      });
  }

  #small(visible: VisibleLayer, stacked: number, state: Choices) {
    const [count, ...sides] = visible.shape;
    const area = count * Math.max(OVERVIEW.leastSide, ...sides) ** 2;
    const isInput = !visible.whole.sources.length;
    const isPhoto =
      isInput && count === 3 && ["flat", "diagram"].includes(state.view) && !state.backward;
    // A photo model may have many stages, which all fit only if each keeps to one column.
    const isStage = visible.fold?.depth === 0 && sizeOf(this.#wiring.input.shape) > SMALL_NETWORK;
    const fits = !isStage && count <= MOST_MAPS && area * stacked <= OVERVIEW.area;
    const some = Math.max(
      stacked > 4 ? 1 : 2,
      Math.floor(OVERVIEW.some / (stacked > 1 ? stacked + 0.5 : 1)),
    );
    const usual = isPhoto ? OVERVIEW.photoSide : count <= 3 ? OVERVIEW.inputSide : OVERVIEW.side;
    const side = displayIs("embedded") && displayIs("slide") ? usual / 2 : usual;
    const own = { ...visible, stacked, isPhoto, hasDeepKernels: isDetailed(state) };
    return this.#mostActive(this.#part(own, fits ? count : some, side, state.selection), state);
  }

  /**
   * The run of maps, or of a long list, that holds the selection's channel. Of attention, it is
   * each head's map for the selection's query.
   * @param maps at most
   * @param side at most
   */
  #part(
    visible: VisibleLayer,
    maps: number,
    side: number,
    selection?: State["selection"],
  ): VisibleLayer {
    const [all, ...rest] = visible.shape;
    const selected = selection && this.#wiring.layer(selection.layer);
    const isAlike = selected && shapeAsMaps(selected)[0] === all;
    const [chosen] = isAlike ? placeOnGrid(selected, selection.at) : [0];
    const queries = queriesOf(visible.whole);
    const listed = Math.max(1, Math.floor(MOST_LISTED / sizeOf(rest)));
    const count = Math.min(all / queries, isMaps(visible) ? maps : listed);
    const place = Math.floor(chosen / queries);
    const first = Math.min(place - (place % count), all / queries - count);
    const longest = Math.max(...rest);
    const size = isMaps(visible) ? Math.ceil(longest / Math.ceil(longest / side)) : longest;
    const sides = rest.map((each) => Math.max(1, Math.round((each * size) / longest)));
    const channels = upTo(count).map((i) => (first + i) * queries + (chosen % queries));
    return { ...visible, channels, shape: [count, ...sides] };
  }

  /** In place of a run of maps, the most active, unless that would hide the selection. */
  #mostActive(run: VisibleLayer, { view, selection, backward }: Choices): VisibleLayer {
    const { name, whole, shape, full, fold } = run;
    if (!isMaps(run) || shape[0] === full[0] || isPairs(run)) return run;
    const added = fold ? this.#folds.addedBy(fold, whole) : {};
    const among = Math.min(added.from ?? 0, full[0] - shape[0]);
    const active = {
      ...run,
      among,
      ...(added.to && !backward && { base: added.to, signed: true }),
    };
    const entry = entryOf(active);
    const channels = this.#active.get(entry) ?? upTo(shape[0]).map((i) => among + i);
    this.#active.set(entry, channels);
    if (!selection) return { ...active, channels };
    const selected = this.#wiring.layer(selection.layer);
    const isRead = selected.sources.includes(name);
    // Each map of such a layer comes from the map of the same number.
    const isPaired = isRead && isDepthwise(selected) && selected.shape[0] === full[0];
    if (isPaired && view === "layer") return run;
    if (selection.level === "layer") return { ...active, channels };
    const isTraced = selected === whole || isPaired || (isRead && selected.cellwise);
    const isHidden = isTraced && !channels.includes(placeOnGrid(selected, selection.at)[0]);
    return isHidden ? run : { ...active, channels };
  }
}

export function drawnWhole(whole: Layer): VisibleLayer {
  const full = shapeAsMaps(whole);
  const visible = { ...whole, whole, full, shape: full, channels: upTo(full[0]) };
  if (!whole.tokens) return visible;
  // A few tokens hold huge values, and one query's weights are far below the largest of all.
  return { ...visible, axes: ["channel", "row", "column"], typical_peak: 0 };
}

/** Whether it has a unit for each query and key. */
export const isPairs = ({ tokens }: Layer) => tokens?.length === 2;

export const isWhole = ({ shape, full }: VisibleLayer) => String(shape) === String(full);

/** Whether its maps have been averaged down. */
export const isReduced = ({ shape, full }: VisibleLayer) =>
  String(shape.slice(1)) !== String(full.slice(1));

/** How a request names it. */
export function entryOf(visible: VisibleLayer) {
  const { name, channels, shape, full, among, base = "" } = visible;
  if (isWhole(visible)) return name;
  const size = isReduced(visible) ? Math.max(...shape.slice(1)) : "";
  const first = channels[0];
  const last = channels[channels.length - 1];
  const own = last - first < channels.length ? `${first}-${last}` : channels.join("+");
  const parts =
    among === undefined ? [own, size] : [`${among}-${full[0] - 1}`, size, shape[0], base];
  return [name, ...parts].join(":").replace(/:+$/, "");
}

/** Where the unit that a cell shows is stored. Of a thumbnail's cell, that is the middle one. */
export function unitOfCell({ whole, channels, shape, full }: VisibleLayer, cell: number): number {
  const [index, ...place] = unravel(cell, shape);
  const fine = place.map((at, i) => Math.floor(((at + 0.5) * full[i + 1]) / shape[i + 1]));
  return offGrid(whole, [channels[index], ...fine]);
}
