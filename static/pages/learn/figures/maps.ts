/** Figures that follow the reader's drawing through LeNet's maps. */

import { signal } from "@preact/signals-core";
import { argmax, split } from "../../../common/arrays.ts";
import { _, dimensions } from "../../../common/text.ts";
import { whenLoaded } from "../../../components/loader.ts";
import { mapRow, mapRows, placeIn } from "../../../components/map-row.ts";
import { mapView } from "../../../components/map-view.ts";
import type { Plane } from "../../../components/paint.ts";
import { layerOf, mapOf, valuesOf } from "../../../components/scenes.ts";
import { fieldOf, unravel } from "../../../engine/reads.ts";
import { finding, type Parts, type Start } from "../live-figure.ts";

export const NAMES = ["input", "conv1", "pool1", "conv2", "pool2"];

function loadLayers(parts: Parts) {
  const layers = NAMES.map((name) => layerOf(parts, name));
  return parts.load(parts.subject, async ({ input }) => {
    const all = await valuesOf(parts, input, layers);
    return layers.map((layer, i) => ({ ...layer, values: all[i] }));
  });
}

/** Every map of each layer. */
export const pipeline: Start = (parts) => {
  const view = whenLoaded(loadLayers(parts), (layers) => {
    const maps = layers.map((layer) => {
      const { name, shape, values } = layer;
      const all = mosaic(mapOf(layer, values), split(values, shape[0]));
      return mapView(all, { caption: `${name} ${dimensions(shape)}` });
    });
    return mapRow(maps, ["→"], "pipeline");
  });
  return { view };
};

/** Square maps in rows, with an empty cell between them. Each has the side and colours of `like`. */
export function mosaic(like: Plane, maps: Float32Array[]): Plane {
  const side = like.columns;
  const perRow = Math.min(2, maps.length) * Math.ceil(maps.length / 8);
  const columns = perRow * (side + 1) - 1;
  const rows = Math.ceil(maps.length / perRow) * (side + 1) - 1;
  const values = new Float32Array(rows * columns).fill(Number.NaN);
  for (const [i, map] of maps.entries()) {
    const [top, left] = placeIn(perRow, i).map((at) => at * (side + 1));
    for (const [y, row] of split(map, side).entries()) values.set(row, (top + y) * columns + left);
  }
  return { ...like, values, columns };
}

/** The most active map of each layer, and on each, what one later unit sees. */
export const field: Start = (parts) => {
  const chosen = signal({ name: NAMES[NAMES.length - 1], row: 2, column: 2 });
  const view = whenLoaded(loadLayers(parts), (layers) => {
    const { name, row, column } = chosen.value;
    const seen = fieldOf(parts.graph.layers, name, [0, row, column]);
    const maps = layers.map((layer) => {
      const [channel] = unravel(argmax(layer.values), layer.shape);
      const [, rows = [], columns = []] = seen.get(layer.name) ?? [];
      const choose = (row: number, column: number) =>
        (chosen.value = { name: layer.name, row, column });
      return mapView(mapOf(layer, layer.values, channel), {
        caption: layer.name,
        marked: [rows, columns],
        pointing: { choose },
      });
    });
    const [, ...pixels] = seen.get(NAMES[0]) ?? [];
    const size = dimensions(pixels.map(({ length }) => length));
    const words = _("One unit of %(name)s sees %(size)s pixels.", { name, size });
    return mapRows(mapRow(maps, ["→"], "fields"), finding(words));
  });
  return { view };
};
