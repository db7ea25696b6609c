/** The server's JSON API, for one model. */

import { call, parse } from "./http.js";
import { readSafetensors } from "./safetensors.js";

/** @import {Tensor} from "./safetensors.js" */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} kind
 * @property {string[]} sources
 * @property {string[]} group
 * @property {number[]} shape
 * @property {number} parameters
 * @property {number} [dense_parameters]
 * @property {boolean} signed
 * @property {number} typical_peak
 * @property {boolean} cellwise
 * @property {number[]} [weight_shape]
 * @property {number} [weight_peak]
 * @property {string} [function]
 * @property {string} [formula]
 * @property {string} [shortcut]
 * @property {boolean} [count_padding]
 * @property {Record<"size" | "stride" | "padding" | "dilation", number[]>} [window]
 * @property {"max" | "average"} [mode]
 * @property {number} [groups]
 * @property {number[]} [receptive_field]
 * @property {{rows: number[][], columns: number[][]}} [taps]
 */

/** @typedef {{classes: string[], layers: Layer[], reads_digits: boolean, mean: number[], std: number[], invert: boolean}} Graph */
/** @typedef {{id: string, label: string}} Sample */
/** @typedef {"ink" | "crop" | "none"} Fit */
/** @typedef {{placement: number[] | null, input: {image?: string, tensor?: number[][][]}}} Copy */
/** @typedef {Record<"low" | "high" | "zeros" | "positive", number> & {counts: number[]}} Histogram */

/**
 * @typedef {object} Prediction
 * @property {string | null} label
 * @property {number | null} index
 * @property {number[] | null} probabilities
 * @property {boolean} blank
 * @property {number[] | null} placement
 */

/** @typedef {{prediction: Prediction, tensors: Map<string, Tensor>}} Reading */

/** @typedef {{top: number, left: number, bottom: number, right: number}} Region */

/**
 * Which fields there are beyond the first five depends on `kind`.
 * @typedef {object} Working
 * @property {string} kind
 * @property {number} value
 * @property {any[]} inputs
 * @property {{layer: string, indices: number[][]}[]} reads
 * @property {Region | null} region
 * @property {any[]} weight
 * @property {any[]} products
 * @property {number} bias
 * @property {number[]} channel_sums
 * @property {number[]} [winner]
 * @property {number} divisor
 * @property {number[]} exponentials
 * @property {number} [shortcut]
 * @property {string} formula
 * @property {number} mean
 * @property {number} deviation
 * @property {number} scale
 * @property {number} shift
 */

/**
 * @typedef {Record<"inputs" | "weight" | "partials" | "sum" | "bias" | "result", Tensor>
 *   & {firstChannel: number}} FilterMaps
 */

/**
 * @typedef {object} Patch
 * @property {string} sample
 * @property {string} label
 * @property {number[]} unit
 * @property {number} value
 * @property {number[][][]} pixels
 */

/** @param {Record<string, string | number>} query */
const searchOf = (query) =>
  new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));

export class Api {
  #base;

  /** @param {string} model */
  constructor(model) {
    this.#base = `api/v1/models/${encodeURIComponent(model)}`;
  }

  /** @returns {Promise<Graph>} */
  async graph() {
    return parse(await this.#call(""));
  }

  /** @returns {Promise<Sample[]>} */
  async samples() {
    return parse(await this.#call("/samples")).samples;
  }

  /** @param {string} id */
  sampleUrl(id) {
    return `${this.#base}/samples/${encodeURIComponent(id)}`;
  }

  /**
   * @param {string} id
   * @returns {Promise<Blob>}
   */
  async sample(id) {
    return new Blob([await this.#call(`/samples/${encodeURIComponent(id)}`)]);
  }

  /**
   * @param {string} layer
   * @param {number} [index] of one filter
   * @param {number} [step] of a training snapshot
   * @returns {Promise<Tensor>}
   */
  async weight(layer, index, step) {
    const part = index === undefined ? "weights" : `filters/${index}`;
    const search = searchOf({ format: "safetensors", ...(step === undefined ? {} : { step }) });
    const reply = await this.#call(`/layers/${layer}/${part}?${search}`);
    return /** @type {Tensor} */ (readSafetensors(reply).tensors.get("weight"));
  }

  /**
   * @param {object} input
   * @returns {Promise<Prediction>}
   */
  async predict(input) {
    return parse(await this.#call("/predict", input));
  }

  /**
   * @param {object | Blob} input JSON, or a picture file
   * @param {Fit} fit
   * @returns {Promise<Copy>}
   */
  async copy(input, fit) {
    return parse(await this.#call(`/input?fit=${fit}`, input, true));
  }

  /**
   * @param {string} layer
   * @param {object} input
   * @returns {Promise<Histogram>}
   */
  async histogram(layer, input) {
    return parse(await this.#call(`/layers/${layer}/histogram`, input));
  }

  /**
   * @param {object} input
   * @param {Record<string, string>} [query]
   * @returns {Promise<Reading>}
   */
  async activations(input, query = {}) {
    const search = new URLSearchParams({ format: "safetensors", ...query });
    const { tensors, metadata } = readSafetensors(
      await this.#call(`/activations?${search}`, input),
    );
    return { tensors, prediction: JSON.parse(metadata.prediction) };
  }

  /**
   * @param {string} layer
   * @param {number[]} unit
   * @param {object} input
   * @returns {Promise<Working>}
   */
  async working(layer, unit, input) {
    return parse(await this.#call(`/layers/${layer}/working?unit=${unit}`, input));
  }

  /**
   * @param {string} layer
   * @param {number} index
   * @param {object} input
   * @param {Record<string, string>} [query]
   * @returns {Promise<FilterMaps>}
   */
  async filterMaps(layer, index, input, query = {}) {
    const search = new URLSearchParams({ format: "safetensors", ...query });
    const path = `/layers/${layer}/filters/${index}/maps?${search}`;
    const { tensors, metadata } = readSafetensors(await this.#call(path, input));
    const firstChannel = Number(metadata.first_channel);
    return /** @type {FilterMaps} */ ({ ...Object.fromEntries(tensors), firstChannel });
  }

  /**
   * @param {string} layer
   * @param {number} index
   * @param {number} side at most
   * @returns {Promise<Patch[]>}
   */
  async patches(layer, index, side) {
    const path = `/layers/${layer}/patches/${index}?max_size=${side}`;
    return parse(await this.#call(path, undefined, true)).patches;
  }

  /**
   * The address of one of the model's routes, at which it reports its progress.
   * @param {string} path
   * @param {Record<string, string | number>} [query]
   */
  slowly(path, query = {}) {
    return `${this.#base}${path}?${searchOf({ ...query, progress: "true" })}`;
  }

  /**
   * Any of the model's routes that answers in JSON.
   * @param {string} path
   * @param {Record<string, string | number>} [query]
   * @param {object} [input]
   * @returns {Promise<any>}
   */
  async json(path, query = {}, input = undefined) {
    return parse(await this.#call(`${path}?${searchOf(query)}`, input));
  }

  /**
   * The whole address of one of the model's routes.
   * @param {string} path
   */
  url(path) {
    return new URL(this.#base + path, document.baseURI).href;
  }

  /**
   * @param {string} path
   * @param {object} [input]
   * @returns {Promise<Blob>}
   */
  async file(path, input) {
    return new Blob([await this.#call(path, input, true)]);
  }

  /**
   * @param {string} path
   * @param {object | Blob} [input]
   * @param {boolean} [isLong]
   */
  #call(path, input, isLong) {
    return call(this.#base + path, input, isLong);
  }
}
