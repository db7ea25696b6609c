/** The weights that the page has asked for: a small layer's whole, a large one's filter by filter. */

import { sizeOf } from "../../common/arrays.ts";
import { limitOf, limitOfMost } from "../../common/colours.ts";
import type { Engine, Layer } from "../../engine/engine.ts";
import { isMaps } from "../../engine/reads.ts";
import { changesOf } from "./edits/edits.ts";
import { kindOf } from "./kinds/kinds.ts";
import { hasOtherWeights, type Store, stepsOf } from "./store.ts";
import type { VisibleLayer } from "./visible-layers.ts";
import type { Wiring } from "./wiring.ts";

const MOST_AT_ONCE = 65_536;
/** This share of a colour layer's weights lies within its scale. */
const COLOUR_SHARE = 0.98;
/** A filter with more input channels than this is not drawn beside its map. */
const MOST_KERNELS = { overview: 8, closeup: 32 };
const MOST_BRANCHES = 2;

export class Weights {
  /** By the layer's name, and the index of a lone filter. */
  #held: Map<string, Float32Array> = new Map();
  #loading: Map<string, Promise<unknown>> = new Map();
  #engine;
  #store;
  #wiring;
  /** Another object whenever the weights are others. */
  version = {};

  constructor({ engine, store, wiring }: { engine: Engine; store: Store; wiring: Wiring }) {
    this.#engine = engine;
    this.#store = store;
    this.#wiring = wiring;
    store.subscribe((state, before) => {
      if (!hasOtherWeights(state, before)) return;
      this.version = {};
      if (!stepsOf(state).length && !stepsOf(before).length) return;
      this.#held = new Map();
      this.#loading = new Map();
    });
  }

  limit({ name, weight_peak: peak = 0 }: Layer) {
    const typed = this.#editsOf(name).flatMap(({ off, weight }) => (!off && weight) || []);
    return limitOf(typed, peak);
  }

  /** Drawn as colours, weights would all be near grey if the very largest set the scale. */
  colourLimit(layer: Layer) {
    const values = this.#held.get(layer.name);
    return values ? limitOfMost(values, COLOUR_SHARE) : this.limit(layer);
  }

  /** The weights from filter `index` on, with the user's edits, if they have been loaded. */
  from(layer: Layer, index: number) {
    const trained = this.trainedFrom(layer, index);
    const edits = this.#editsOf(layer.name);
    if (!trained || !edits.length) return trained;
    const values = trained.slice();
    const run = sizeOf(layer.weight_shape?.slice(1) ?? []);
    for (const { filter, off, weight } of edits) {
      const start = (filter - index) * run;
      if (start >= 0 && start < values.length)
        values.set((!off && weight) || new Float32Array(run), start);
    }
    return values;
  }

  #editsOf(name: string) {
    return this.#store.get("edits").filter(({ layer }) => layer === name);
  }

  trainedFrom({ name, weight_shape: shape = [] }: Layer, index: number) {
    const whole = this.#held.get(name)?.subarray(index * sizeOf(shape.slice(1)));
    return whole ?? this.#held.get(`${name} ${index}`);
  }

  /** Asks the engine once; after a failure, the next call asks again. */
  async load(layer: Layer, index: number) {
    const isWhole = isSmall(layer);
    const key = isWhole ? layer.name : `${layer.name} ${index}`;
    const held = this.#held;
    const loading = this.#loading;
    if (held.has(key)) return;
    if (!loading.has(key)) {
      const changes = changesOf(this.#store.state, this.#wiring);
      const weight = this.#engine
        .weight(layer.name, isWhole ? undefined : index, undefined, changes.updates && changes)
        .then(({ values }) => held.set(key, values))
        .finally(() => loading.delete(key));
      loading.set(key, weight);
    }
    await loading.get(key);
  }

  async loadKernels(layer: VisibleLayer) {
    if (kernelsOf(layer, "closeup")) await this.load(layer, 0);
  }
}

/** The shape of a convolution's weights, if there is room to draw them. */
export function kernelsOf(layer: VisibleLayer, view: keyof typeof MOST_KERNELS) {
  const { weight_shape: shape = [], fold, stacked = 1 } = layer;
  const hasRoom = view === "closeup" || (!fold && stacked <= MOST_BRANCHES);
  const isOnePicture = shape[1] === 1 || layer.reads_colours;
  const isWanted = view === "closeup" || layer.hasDeepKernels || isOnePicture;
  const isFew = isWanted && shape[1] <= MOST_KERNELS[view] && isSmall(layer);
  return kindOf(layer).hasKernels && isMaps(layer) && hasRoom && isFew ? shape : undefined;
}

export const isSmall = ({ weight_shape: shape = [] }: Layer) => sizeOf(shape) <= MOST_AT_ONCE;
