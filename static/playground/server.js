/** The playground's routes, which do all of its arithmetic. */

import { call, parse } from "../common/http.js";
import { readSafetensors } from "../common/safetensors.js";
import { valuesOf } from "./nested.js";
import { dusted } from "./numbers.js";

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

/** @param {any[]} nested */
const largestOf = (nested) => Math.max(...valuesOf(nested).map(Math.abs));

/**
 * @param {any} reply
 * @param {string[]} sums those of its fields that are
 * @param {number} largest
 */
function withoutDust(reply, sums, largest) {
  for (const key of sums) reply[key] &&= dusted(reply[key], largest);
  return reply;
}

/**
 * @param {Route} route
 * @param {object} request
 * @returns {Promise<Slid>}
 */
export async function slide(route, request) {
  const reply = parse(await call(`${BASE}/${route}`, request));
  const { input, kernel = [1] } = /** @type {{input: any[], kernel?: any[]}} */ (request);
  return withoutDust(reply, ["output", "partials"], largestOf(input) * largestOf(kernel));
}

/**
 * The same at one byte for each value, which is enough to show a picture.
 * @param {Route} route
 * @param {object} request
 * @returns {Promise<{tensors: Map<string, Tensor>, geometry: Geometry}>}
 */
export async function slideRoughly(route, request) {
  const url = `${BASE}/${route}?format=safetensors&dtype=uint8`;
  const { tensors, metadata } = readSafetensors(await call(url, request, true));
  return { tensors, geometry: JSON.parse(metadata.geometry) };
}

/**
 * @param {Route} route
 * @param {object} request
 * @param {number[]} cell
 * @returns {Promise<CellWorking>}
 */
export async function workingOf(route, request, cell) {
  const { working } = parse(
    await call(`${BASE}/${route}`, { ...request, cell, with_output: false }),
  );
  const largest = largestOf(working.products ?? working.inputs);
  return withoutDust(working, ["value", "before_relu", "channel_sums"], largest);
}

/**
 * @param {number[]} input
 * @param {object[]} layers
 * @returns {Promise<{layers: LayerCost[], parameters: number, multiply_adds: number}>}
 */
export async function costOf(input, layers) {
  return parse(await call(`${BASE}/architecture`, { input, layers }));
}
