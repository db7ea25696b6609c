/** What can be saved of a selection, and the route that gives each. */

import { _ } from "../../common/text.js";
import { channelOf, placeOf } from "../captions.js";
import { forApi } from "../edits/edits.js";
import { hasFilters } from "../kinds/kinds.js";

/** @import {State} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

/**
 * @typedef {object} Export
 * @property {string} title
 * @property {string} stem for the file's name
 * @property {string} path
 * @property {Record<string, string>} query
 * @property {object} [body] if it is there, what is sent in place of the input
 * @property {boolean} [isJsonOnly]
 */

/**
 * The closest look comes first.
 * @param {Wiring} wiring
 * @param {State} state
 * @returns {Export[]}
 */
export function exportsOf(wiring, { selection, edits, backward }) {
  const all = { title: _("All layers"), stem: "layers", path: "/activations", query: {} };
  const label = String(backward?.label);
  const gradients = {
    title: _("All gradients"),
    stem: "gradients",
    path: "/gradients",
    query: { label },
  };
  const first = backward?.shows === "gradients" ? [gradients] : [];
  if (!selection) return [...first, all];
  const layer = wiring.layer(selection.layer);
  const { name } = layer;
  const indices = wiring.indicesOf(selection);
  const index = String(wiring.channelOf(selection));
  /** @type {Export[]} */
  const found = [...first];
  if (selection.level === "unit") {
    found.push({
      title: _("%(name)s, %(place)s: working", { name, place: placeOf(wiring, selection) }),
      stem: `${name}-${indices.join("-")}-working`,
      path: `/layers/${name}/working`,
      query: { unit: indices.join() },
      isJsonOnly: true,
    });
  }
  if (selection.level !== "layer") {
    const words = { name, place: channelOf(wiring, selection) };
    const stem = `${name}-${index}`;
    found.push(
      hasFilters(layer)
        ? {
            title: _("%(name)s, %(place)s: weights and values", words),
            stem,
            path: `/layers/${name}/filters/${index}/maps`,
            query: {},
          }
        : {
            ...all,
            title: _("%(name)s, %(place)s: values", words),
            stem,
            query: { layers: name, channels: index, ...(layer.tokens && { grid: "true" }) },
          },
    );
  }
  found.push({
    ...all,
    title: _("%(name)s: values", { name }),
    stem: name,
    query: { layers: name },
  });
  if (layer.weight_shape) {
    const own = forApi(
      edits.filter((edit) => edit.layer === name),
      wiring,
    );
    const title = own ? _("%(name)s: edited weights", { name }) : _("%(name)s: weights", { name });
    found.push({
      title,
      stem: `${name}-weights`,
      path: `/layers/${name}/weights`,
      query: {},
      body: own && { edits: own },
    });
  }
  return [...found, all];
}
