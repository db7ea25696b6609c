/** Some filters of a layer, each above what it makes of the input. */

import { largest, sizeOf, split, topPlaces, upTo } from "../common/arrays.ts";
import { aboutGrey, limitOf } from "../common/colours.ts";
import { make } from "../common/dom.ts";
import { _, decimal } from "../common/text.ts";
import type { Layer } from "../engine/engine.ts";
import { isMaps } from "../engine/reads.ts";
import { MapView, operator, planeOf } from "./map-view.ts";
import { type Model, mapOf, type Scene, valuesOf, wrapped } from "./scenes.ts";

/** As the API takes it; without weights, the filter is off. */
export type Edit = { layer: string; filter: number; weight?: any[] };

const MOST_FILTERS = 6;

function withEdit(name: string, edit?: Edit): string {
  if (!edit) return name;
  return edit.weight ? _("%(name)s, edited", { name }) : _("%(name)s, off", { name });
}

/**
 * Of a larger layer, it shows those that answer most.
 * @param stepOf a snapshot from training, in place of the trained network
 */
export function galleryScene(
  model: Model,
  layer: Layer,
  stepOf: () => number | undefined = () => undefined,
): Scene {
  const [count, ...sides] = layer.weight_shape ?? [];
  const hasMaps = isMaps(layer);
  const columns = upTo(Math.min(MOST_FILTERS, count)).map(() => ({
    filter: new MapView(""),
    map: new MapView(""),
    value: make("b", ""),
  }));
  const stacks = columns.map(({ filter, map, value }) =>
    make("div", "map-column", filter.element, operator("↓"), hasMaps ? map.element : value),
  );
  const [, ...picture] = model.graph.layers[0].shape;
  return {
    element: make("div", `gallery ${hasMaps ? "filtering" : ""}`, ...stacks),
    async show(input) {
      const step = stepOf();
      const [[values], weight] = await Promise.all([
        valuesOf(model, input, [layer], step),
        model.engine.weight(layer.name, undefined, step, input),
      ]);
      const peaks = split(values, count).map(largest);
      const filters = split(weight.values, count);
      const edits = (input as { edits?: Edit[] }).edits?.filter(
        (edit) => edit.layer === layer.name,
      );
      let limit = limitOf(weight.values);
      for (const { filter, weight: typed } of edits ?? []) {
        filters[filter] = new Float32Array(sizeOf(sides));
        filters[filter].set(typed?.flat(2) ?? []);
        limit = limitOf(filters[filter], limit);
      }
      for (const [place, index] of topPlaces(peaks, columns.length).entries()) {
        const { filter, map, value } = columns[place];
        const own = filters[index];
        const name = hasMaps ? _("filter %(index)s", { index }) : _("unit %(index)s", { index });
        filter.name(
          withEdit(
            name,
            edits?.find((edit) => edit.filter === index),
          ),
        );
        if (hasMaps) {
          const kernel = planeOf(own.subarray(0, sides[1] * sides[2]), sides[2], limit);
          const normalisation = aboutGrey(limit, model.graph);
          filter.show(layer.reads_colours ? { ...kernel, values: own, normalisation } : kernel);
          map.show(mapOf(model, layer, values, index));
        } else {
          filter.show(
            planeOf(own, own.length === sizeOf(picture) ? picture[1] : wrapped(own.length)),
          );
          value.textContent = decimal(values[index]);
        }
      }
    },
  };
}
