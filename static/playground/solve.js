/** The playground's arithmetic, with the dust of binary fractions taken off. */

import { engineFor } from "../engine/engine.js";
import { valuesOf } from "./nested.js";
import { dusted } from "./numbers.js";

/** @import {Working} from "../engine/engine.js" */
/** @typedef {import("../engine/api.js").Geometry} Geometry */
/** @typedef {Working & {before_relu?: number}} CellWorking */
/** @typedef {{output: any[], geometry: Geometry, partials?: number[][][][], matrix: number[][]}} Slid */
/** @typedef {"convolve" | "pool"} Route */

export const engine = engineFor();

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
  const reply = await engine.slide(route, request);
  const { input, kernel = [1] } = /** @type {{input: any[], kernel?: any[]}} */ (request);
  return withoutDust(reply, ["output", "partials"], largestOf(input) * largestOf(kernel));
}

/**
 * @param {Route} route
 * @param {object} request
 * @param {number[]} cell
 * @returns {Promise<CellWorking>}
 */
export async function workingOf(route, request, cell) {
  const { working } = await engine.slide(route, { ...request, cell, with_output: false });
  const largest = largestOf(working.products ?? working.inputs);
  return withoutDust(working, ["value", "before_relu", "channel_sums"], largest);
}
