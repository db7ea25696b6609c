/** The newest values and the weights, and the colour scale on which each is shown. */

import { sizeOf, upTo } from "../common/arrays.js";
import { limitOf, limitOfMost, Scale } from "../common/colours.js";
import { signedScale, unsignedScale } from "../common/palette.js";
import { entryOf, isReduced, isWhole } from "./sight.js";
import { Weights } from "./weights.js";
import { isMaps } from "./wiring.js";

/** @import {Api, Layer, Reading} from "../common/api.js" */
/** @import {Seen, Sight} from "./sight.js" */
/** @import {Store} from "./store.js" */
/** @import {Unit, Wiring} from "./wiring.js" */

/** @typedef {Reading & {asked: Seen[], isRough: boolean}} Fetched */

/**
 * A map's own scale reaches this share of its layer's typical peak, so that noise stays faint. The
 * maps of a layer that is too large to show whole differ far more.
 */
const MAP_FLOOR = { whole: 0.1, part: 0.02 };
/** A layer too large to show whole has a long tail of values; its scale holds this share of them. */
const PART_SHARE = 0.997;
/** Their scale reaches 1 at least, and is their own whatever the choice of scale. */
const FIXED = ["input", "softmax"];

export class Shading {
  weights;

  /** @type {Map<string, {seen: Seen, values: Float32Array, limit: number}>} */
  #held = new Map();
  #grey = Scale.grey();
  #isRough = false;
  #api;
  #store;
  #sight;

  /** @param {{api: Api, wiring: Wiring, store: Store, sight: Sight}} parts */
  constructor({ api, wiring, store, sight }) {
    this.#api = api;
    this.#store = store;
    this.#sight = sight;
    this.weights = new Weights(api, wiring, store);
  }

  get signed() {
    return signedScale();
  }

  /**
   * All that it takes to paint what is in sight.
   * @param {object} input
   * @param {boolean} isRough whether a byte for each value will do
   * @returns {Promise<Fetched>}
   */
  async fetch(input, isRough) {
    const { asked, query } = this.#sight;
    const dtype = isRough ? "uint8" : query ? "mixed" : "float32";
    const [reading] = await Promise.all([
      this.#api.activations(input, query ? { layers: query, dtype } : { dtype }),
      ...asked.map((seen) => this.weights.loadKernels(seen)),
    ]);
    return { ...reading, asked, isRough };
  }

  /**
   * @param {Fetched} fetched
   * @returns {boolean} whether every layer ran as the graph describes
   */
  take({ tensors, asked, isRough }) {
    this.#isRough = isRough;
    this.#held.clear();
    for (const seen of asked) {
      const values = tensors.get(seen.name)?.values;
      if (values) this.#held.set(seen.name, { seen, values, limit: limitFor(seen, values) });
    }
    return this.#held.size === asked.length;
  }

  /**
   * Nothing, until this very part has come.
   * @param {Seen} seen
   */
  values(seen) {
    const held = this.#held.get(seen.name);
    return held && entryOf(held.seen) === entryOf(seen) ? held.values : undefined;
  }

  /**
   * Nothing, unless its exact value is here.
   * @param {Unit} unit
   * @returns {number | undefined}
   */
  value({ layer, at }) {
    const held = this.#held.get(layer);
    if (!held || this.#isRough || isReduced(held.seen)) return undefined;
    return held.values[at - held.seen.first * sizeOf(held.seen.shape.slice(1))];
  }

  /**
   * One map, exactly.
   * @param {Layer} layer
   * @param {number} channel
   * @param {object} input what to ask the server with, if the map is not here
   */
  async map({ name, shape }, channel, input) {
    const run = sizeOf(shape.slice(1));
    const held = this.#held.get(name);
    if (held && this.value({ layer: name, at: channel * run }) !== undefined) {
      return held.values.subarray((channel - held.seen.first) * run).subarray(0, run);
    }
    const { tensors } = await this.#api.activations(input, { layers: `${name}:${channel}` });
    return tensors.get(name)?.values ?? new Float32Array(run);
  }

  /** @param {Layer} layer */
  scale({ kind, signed }) {
    if (kind === "input" && !signed) return this.#grey;
    return signed ? signedScale() : unsignedScale();
  }

  /**
   * The least limit for values that are drawn alone. Those of a small layer keep its scale.
   * @param {Layer} layer
   */
  floor(layer) {
    const held = this.#held.get(layer.name);
    return held && isWhole(held.seen) ? held.limit : limitOf([MAP_FLOOR.part * layer.typical_peak]);
  }

  /**
   * The limits under the chosen scale: one for each map, or one for them all.
   * @param {Seen} seen
   * @returns {number[]}
   */
  limits(seen) {
    const { scale } = this.#store.state;
    const values = this.values(seen);
    const own = this.#held.get(seen.name)?.limit ?? limitOf([seen.typical_peak]);
    if (FIXED.includes(seen.kind) || !values) return [own];
    if (scale === "network") {
      const free = [...this.#held.values()].filter((held) => !FIXED.includes(held.seen.kind));
      return [Math.max(...free.map(({ limit }) => limit))];
    }
    if (scale === "layer" || !isMaps(seen)) return [own];
    const run = sizeOf(seen.shape.slice(1));
    const floor = MAP_FLOOR[isWhole(seen) ? "whole" : "part"] * seen.typical_peak;
    return upTo(seen.shape[0]).map((map) =>
      limitOf(values.subarray(map * run, (map + 1) * run), floor),
    );
  }
}

/**
 * @param {Seen} seen
 * @param {Float32Array} values
 */
function limitFor(seen, values) {
  if (FIXED.includes(seen.kind)) return limitOf(values, 1);
  if (isWhole(seen)) return limitOf(values, seen.typical_peak);
  return limitOfMost(values, PART_SHARE, MAP_FLOOR.whole * seen.typical_peak);
}
