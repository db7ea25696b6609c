/** The server's JSON API, for one model. */

import { readSafetensors } from "./safetensors.js";

/** @import {Tensor} from "./safetensors.js" */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} kind
 * @property {string[]} sources
 * @property {number[]} shape
 * @property {number} parameters
 * @property {boolean} signed
 * @property {number} typical_peak
 * @property {{size: number[], stride: number[]}} [window]
 * @property {"max" | "average"} [mode]
 * @property {number[]} [receptive_field]
 */

/** @typedef {{classes: string[], layers: Layer[]}} Graph */
/** @typedef {{id: string, label: string}} Sample */
/** @typedef {"ink" | "none"} Fit */

/**
 * @typedef {object} Prediction
 * @property {string | null} label
 * @property {number | null} index
 * @property {number[] | null} probabilities
 * @property {boolean} blank
 * @property {number[] | null} placement
 */

/** @typedef {{prediction: Prediction, tensors: Map<string, Tensor>}} Reading */

/** The server understood, and said no. The message is its sentence. */
export class Refusal extends Error {}

/** The server did not answer, or cannot just now: the same request may work later. */
export class Unreachable extends Error {}

const PATIENCE_MS = 6000;
const UPLOAD_PATIENCE_MS = 120_000;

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
   * @returns {Promise<Tensor>}
   */
  async weight(layer) {
    const reply = await this.#call(`/layers/${layer}/weights?format=safetensors`);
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
   * @param {string} path
   * @param {object | Blob} [input]
   * @returns {Promise<ArrayBuffer>}
   */
  async #call(path, input) {
    /** @type {RequestInit} */
    const request = {
      signal: AbortSignal.timeout(input instanceof Blob ? UPLOAD_PATIENCE_MS : PATIENCE_MS),
    };
    if (input instanceof Blob) {
      // In a form, a file is taken for a picture whatever it holds.
      const form = new FormData();
      form.append("file", input, "picture");
      Object.assign(request, { method: "POST", body: form });
    } else if (input) {
      const headers = { "Content-Type": "application/json" };
      Object.assign(request, { method: "POST", headers, body: JSON.stringify(input) });
    }
    let response;
    let body;
    try {
      response = await fetch(this.#base + path, request);
      body = await response.arrayBuffer();
    } catch (cause) {
      throw new Unreachable("No reply", { cause });
    }
    if (response.ok) return body;
    if (response.status > 500) throw new Unreachable(`HTTP ${response.status}`);
    const isProblem = response.headers.get("Content-Type") === "application/problem+json";
    throw new Refusal(isProblem ? parse(body).detail : `HTTP ${response.status}`);
  }
}

/**
 * @param {ArrayBuffer} body
 * @returns {any}
 */
function parse(body) {
  return JSON.parse(new TextDecoder().decode(body));
}
