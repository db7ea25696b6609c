/** The playground's routes, which do all of its arithmetic. */

import { call, LONG_PATIENCE_MS, parse } from "../common/http.js";
import { readSafetensors } from "../common/safetensors.js";

/** @import {Working} from "../common/api.js" */
/** @import {Tensor} from "../common/safetensors.js" */

/**
 * Each is rows and columns.
 * @typedef {Record<"extent" | "before" | "after" | "size" | "dilation" | "span" | "stride" | "outputs", number[]>} Geometry
 */

/** @typedef {Working & {before_relu?: number}} CellWorking */
/** @typedef {{output: any[], geometry: Geometry, partials?: number[][][][], matrix: number[][]}} Slid */
/** @typedef {"convolve" | "pool"} Route */

/**
 * @typedef {object} LayerCost
 * @property {number[]} shape
 * @property {number} weight_count
 * @property {number} parameters
 * @property {number} multiply_adds
 * @property {number[] | null} receptive_field
 * @property {number | null} dense_weight_count
 */

const BASE = "api/v1/playground";

/**
 * @param {Route} route
 * @param {object} request
 * @returns {Promise<Slid>}
 */
export async function slide(route, request) {
  return parse(await call(`${BASE}/${route}`, request));
}

/**
 * The same at one byte for each value, which is enough to show a picture.
 * @param {Route} route
 * @param {object} request
 * @returns {Promise<{tensors: Map<string, Tensor>, geometry: Geometry}>}
 */
export async function slideRoughly(route, request) {
  const url = `${BASE}/${route}?format=safetensors&dtype=uint8`;
  const { tensors, metadata } = readSafetensors(await call(url, request, LONG_PATIENCE_MS));
  return { tensors, geometry: JSON.parse(metadata.geometry) };
}

/**
 * @param {Route} route
 * @param {object} request
 * @param {number[]} cell
 * @returns {Promise<CellWorking>}
 */
export async function workingOf(route, request, cell) {
  return parse(await call(`${BASE}/${route}`, { ...request, cell, with_output: false })).working;
}

/**
 * @param {string} text
 * @returns {Promise<{matrix: any[], notes: string[]}>}
 */
export async function readMatrix(text) {
  return parse(await call(`${BASE}/parse`, { text }));
}

/**
 * @param {number[]} input
 * @param {object[]} layers
 * @returns {Promise<{layers: LayerCost[], parameters: number, multiply_adds: number}>}
 */
export async function costOf(input, layers) {
  return parse(await call(`${BASE}/architecture`, { input, layers }));
}
