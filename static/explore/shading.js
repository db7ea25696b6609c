/** The newest values and the weights, and the colour scale on which each is shown. */

import { sizeOf, upTo } from "../common/arrays.js";
import { darkTheme, limitOf, Scale } from "../common/colours.js";
import { isMaps } from "./wiring.js";

/** @import {Api, Layer} from "../common/api.js" */
/** @import {Tensor} from "../common/safetensors.js" */
/** @import {Store} from "./store.js" */
/** @import {Unit, Wiring} from "./wiring.js" */

/** A map's own scale reaches this share of its layer's typical peak, so that noise stays faint. */
const MAP_FLOOR = 0.1;
/** These lie between 0 and 1 by their nature, and are shown so whatever the choice of scale. */
const FIXED = ["input", "softmax"];

export class Shading {
  /** @type {Map<string, Tensor>} */
  #tensors = new Map();
  /** @type {Map<string, Tensor & {limit: number}>} */
  #weights = new Map();
  /** @type {Map<string, Promise<void>>} */
  #loading = new Map();
  /** @type {Map<string, number>} */
  #limits = new Map();
  #grey = Scale.grey();
  #themes;
  #api;
  #wiring;
  #store;

  /**
   * @param {Api} api
   * @param {Wiring} wiring
   * @param {Store} store
   * @param {{light: number[], dark: number[]}} colours
   */
  constructor(api, wiring, store, colours) {
    this.#api = api;
    this.#wiring = wiring;
    this.#store = store;
    this.#themes = [colours.light, colours.dark].map((rgb) => ({
      signed: new Scale(rgb, true),
      unsigned: new Scale(rgb, false),
    }));
  }

  get signed() {
    return this.#themes[Number(darkTheme.matches)].signed;
  }

  /** @param {Map<string, Tensor>} tensors */
  take(tensors) {
    this.#tensors = tensors;
    for (const { name, kind, typical_peak: typical } of this.#wiring.layers) {
      const values = this.values(name) ?? [];
      this.#limits.set(name, limitOf(values, FIXED.includes(kind) ? 1 : typical));
    }
  }

  /** @param {string} layer */
  values(layer) {
    return this.#tensors.get(layer)?.values;
  }

  /** @param {Unit} unit */
  value({ layer, at }) {
    return this.values(layer)?.[at] ?? 0;
  }

  /** @param {Layer} layer */
  scale({ kind, signed }) {
    if (kind === "input") return this.#grey;
    return this.#themes[Number(darkTheme.matches)][signed ? "signed" : "unsigned"];
  }

  /**
   * The limit of the layer's own scale, whatever the choice of scale.
   * @param {Layer} layer
   */
  limit({ name }) {
    return this.#limits.get(name) ?? 1;
  }

  /**
   * The limits under the chosen scale: one for each map, or one for them all.
   * @param {Layer} layer
   * @returns {number[]}
   */
  limits(layer) {
    const { scale } = this.#store.state;
    const values = this.values(layer.name);
    if (FIXED.includes(layer.kind) || !values) return [this.limit(layer)];
    if (scale === "network") {
      const free = this.#wiring.layers.filter(({ kind }) => !FIXED.includes(kind));
      return [Math.max(...free.map((each) => this.limit(each)))];
    }
    if (scale === "layer" || !isMaps(layer)) return [this.limit(layer)];
    const run = sizeOf(layer.shape.slice(1));
    return upTo(layer.shape[0]).map((map) =>
      limitOf(values.subarray(map * run, (map + 1) * run), MAP_FLOOR * layer.typical_peak),
    );
  }

  /**
   * A layer's weights, if they have been loaded.
   * @param {string} layer
   */
  weights(layer) {
    return this.#weights.get(layer);
  }

  /**
   * Asks the server once; after a failure, the next call asks again.
   * @param {string} layer
   */
  async loadWeights(layer) {
    const load = async () => {
      const weight = await this.#api.weight(layer);
      this.#weights.set(layer, { ...weight, limit: limitOf(weight.values) });
    };
    if (this.#weights.has(layer)) return;
    if (!this.#loading.has(layer)) {
      const loading = load().finally(() => this.#loading.delete(layer));
      this.#loading.set(layer, loading);
    }
    await this.#loading.get(layer);
  }
}
