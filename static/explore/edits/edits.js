/** The user's changes to filters: as the page holds them, and as the API takes them. */

import { folded } from "../../common/arrays.js";
import { stepsOf } from "../store.js";

/** @import {Wiring} from "../wiring.js" */

/**
 * A filter that is off keeps its typed weights, for when it is switched on again.
 * @typedef {{layer: string, filter: number, off: boolean, weight: number[] | null}} Edit
 */

/** @typedef {{edits: number, value: number}} Limits */

/**
 * @param {Edit[]} edits
 * @param {string} layer
 * @param {number} filter
 * @returns {Edit}
 */
export function editOf(edits, layer, filter) {
  const found = edits.find((edit) => edit.layer === layer && edit.filter === filter);
  return found ?? { layer, filter, off: false, weight: null };
}

/**
 * @param {Edit[]} edits
 * @param {Edit} edit takes the place of that filter's earlier one
 */
export function withEdit(edits, edit) {
  const earlier = editOf(edits, edit.layer, edit.filter);
  const all = edits.includes(earlier) ? edits : [...edits, earlier];
  return all.map((one) => (one === earlier ? edit : one)).filter((one) => one.off || one.weight);
}

/**
 * @param {Edit[]} edits
 * @param {Wiring} wiring
 * @returns {object[] | undefined}
 */
export function forApi(edits, wiring) {
  if (!edits.length) return undefined;
  return edits.map(({ layer, filter, off, weight }) => {
    const [, ...shape] = wiring.layer(layer).weight_shape ?? [];
    return { layer, filter, ...(off || !weight ? { off } : { weight: folded(weight, shape) }) };
  });
}

/**
 * The part of an input that says how the user has changed the network.
 * @param {Pick<import("../store.js").State, "edits" | "backward">} state
 * @param {Wiring} wiring
 */
export function changesOf(state, wiring) {
  const updates = stepsOf(state);
  return { edits: forApi(state.edits, wiring), ...(updates.length > 0 && { updates }) };
}
