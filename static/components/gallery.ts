/** Some filters of a layer, each above what it makes of the input. */

import { html } from "lit";
import { largest, sizeOf, split, topPlaces } from "../common/arrays.ts";
import { aboutGrey, limitOf } from "../common/colours.ts";
import { _, decimal } from "../common/text.ts";
import type { Layer } from "../engine/engine.ts";
import type { Edit } from "../engine/network/network.ts";
import { isMaps } from "../engine/reads.ts";
import { whenLoaded } from "./loader.ts";
import { mapColumn, planeOf } from "./map-row.ts";
import { mapView } from "./map-view.ts";
import { pictureOf } from "./paint.ts";
import { columnsFor, type Figure, mapOf, type Setting, valuesOf } from "./scenes.ts";

const MOST_FILTERS = 6;

/**
 * Of a larger layer, it shows those that answer most.
 * @param stepOf a snapshot from training, in place of the trained network
 */
export function galleryScene(setting: Setting, layer: Layer, stepOf?: () => number): Figure {
  const { engine, graph, load, subject } = setting;
  const [count, ...sides] = layer.weight_shape ?? [];
  const [, ...picture] = graph.layers[0].shape;
  const question = () => {
    const input: { edits?: Edit[] } | undefined = subject()?.input;
    return input && { input, step: stepOf?.() };
  };
  const loaded = load(question, async ({ input, step }) => {
    const [[values], weight] = await Promise.all([
      valuesOf(setting, input, [layer], step),
      engine.weight(layer.name, undefined, step, input),
    ]);
    const edits = input.edits?.filter((edit) => edit.layer === layer.name) ?? [];
    return { values, edits, ...edited(weight.values, count, edits) };
  });
  const view = whenLoaded(loaded, ({ values, edits, filters, limit }) => {
    const columns = topPlaces(split(values, count).map(largest), MOST_FILTERS).map((index) => {
      const own = filters[index];
      const caption = captionOf(layer, index, edits);
      if (!isMaps(layer)) {
        const width = own.length === sizeOf(picture) ? picture[1] : columnsFor(own.length);
        const value = html`<b>${decimal(values[index])}</b>`;
        return mapColumn(mapView(planeOf(own, width), { caption }), "↓", value);
      }
      const kernel = layer.reads_colours
        ? pictureOf({ shape: sides, values: own }, aboutGrey(limit, graph))
        : planeOf(own.subarray(0, sides[1] * sides[2]), sides[2], limit);
      return mapColumn(mapView(kernel, { caption }), "↓", mapView(mapOf(layer, values, index)));
    });
    return html`<div class="gallery ${isMaps(layer) ? "filtering" : ""}">${columns}</div>`;
  });
  return { view };
}

/** The filters as the user has left them, and a limit that holds the trained weights too. */
function edited(weights: Float32Array, count: number, edits: Edit[]) {
  const filters = split(weights, count);
  let limit = limitOf(weights);
  for (const { filter, weight } of edits) {
    filters[filter] = new Float32Array(weights.length / count);
    filters[filter].set(weight?.flat(2) ?? []);
    limit = limitOf(filters[filter], limit);
  }
  return { filters, limit };
}

function captionOf(layer: Layer, index: number, edits: Edit[]) {
  const name = isMaps(layer) ? _("filter %(index)s", { index }) : _("unit %(index)s", { index });
  const edit = edits.find(({ filter }) => filter === index);
  if (!edit) return name;
  return edit.weight ? _("%(name)s, edited", { name }) : _("%(name)s, off", { name });
}
