/** The user's changes to filters: as the page holds them, and as the API takes them. */

import { folded } from "../../../common/arrays.ts";
import { type Edit, type State, stepsOf } from "../store.ts";
import type { Wiring } from "../wiring.ts";

export type Limits = { edits: number; value: number };

export const areWithin = (values: number[], limits: Limits) =>
  values.every((value) => Number.isFinite(value) && Math.abs(value) <= limits.value);

export function editOf(edits: Edit[], layer: string, filter: number): Edit {
  const found = edits.find((edit) => edit.layer === layer && edit.filter === filter);
  return found ?? { layer, filter, off: false, weight: null };
}

/** @param edit takes the place of that filter's earlier one */
export function withEdit(edits: Edit[], edit: Edit) {
  const earlier = editOf(edits, edit.layer, edit.filter);
  const all = edits.includes(earlier) ? edits : [...edits, earlier];
  return all.map((one) => (one === earlier ? edit : one)).filter((one) => one.off || one.weight);
}

export function forApi(edits: Edit[], wiring: Wiring): object[] | undefined {
  if (!edits.length) return undefined;
  return edits.map(({ layer, filter, off, weight }) => {
    const [, ...shape] = wiring.layer(layer).weight_shape ?? [];
    return { layer, filter, ...(off || !weight ? { off } : { weight: folded(weight, shape) }) };
  });
}

/** The part of an input that says how the user has changed the network. */
export function changesOf(state: Pick<State, "edits" | "backward">, wiring: Wiring) {
  const updates = stepsOf(state);
  return { edits: forApi(state.edits, wiring), ...(updates.length > 0 && { updates }) };
}
