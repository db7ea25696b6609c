/** What can be saved of a selection, and the route that gives each. */

import { _ } from "../../../common/text.ts";
import { channelOf, placeOf } from "../captions.ts";
import { forApi } from "../edits/edits.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { State } from "../store.ts";
import type { Wiring } from "../wiring.ts";

export interface Export {
  title: string;
  /** For the file's name. */
  stem: string;
  path: string;
  query: Record<string, string>;
  /** If it is there, what is sent in place of the input. */
  body?: object;
  isJsonOnly?: boolean;
}

/** The closest look comes first. */
export function exportsOf(wiring: Wiring, { selection, edits, backward }: State): Export[] {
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
  const found: Export[] = [...first];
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
