/** Figures that follow the reader's drawing through LeNet's maps. */

import { argmax, upTo } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { _, dimensions } from "../../../common/text.ts";
import { MapView, operator, type Plane } from "../../../components/map-view.ts";
import { layerOf, mapOf, valuesOf } from "../../../components/scenes.ts";
import { fieldOf, unravel } from "../../../engine/reads.ts";
import type { Start } from "../live-figure.ts";

export const NAMES = ["input", "conv1", "pool1", "conv2", "pool2"];

export const chain = (views: MapView[], className: string, arrow = "→"): HTMLElement =>
  make(
    "div",
    `map-row ${className}`,
    ...views.flatMap(({ element }) => [operator(arrow), element]).slice(1),
  );

/** Every map of each layer. */
export const pipeline: Start = (parts) => {
  const layers = NAMES.map((name) => layerOf(parts, name));
  const views = layers.map(({ name, shape }) => new MapView(`${name} ${dimensions(shape)}`));
  return {
    element: chain(views, "pipeline"),
    async show({ input }) {
      for (const [i, values] of (await valuesOf(parts, input, layers)).entries()) {
        const maps = upTo(layers[i].shape[0]).map((map) => mapOf(parts, layers[i], values, map));
        views[i].show(mosaic(maps));
      }
    },
  };
};

/** Square maps in rows, with an empty cell between them. */
export function mosaic(maps: Plane[]): Plane {
  const [side, perRow] = [maps[0].columns, Math.min(2, maps.length) * Math.ceil(maps.length / 8)];
  const [rows, columns] = [Math.ceil(maps.length / perRow), perRow].map(
    (count) => count * (side + 1) - 1,
  );
  const values = upTo(rows * columns).map((at) => {
    const [[down, row], [across, column]] = [Math.floor(at / columns), at % columns].map((cell) => [
      Math.floor(cell / (side + 1)),
      cell % (side + 1),
    ]);
    const map = row < side && column < side ? maps[down * perRow + across] : null;
    return map?.values[row * side + column] ?? Number.NaN;
  });
  return { ...maps[0], values, columns };
}

/** The strongest map of each layer, and on each, what one later unit sees. */
export const field: Start = (parts) => {
  const layers = NAMES.map((name) => layerOf(parts, name));
  const sentence = make("p", "finding");
  let chosen = { place: layers.length - 1, row: 2, column: 2 };
  const mark = () => {
    const { name } = layers[chosen.place];
    const seen = fieldOf(parts.graph.layers, name, [0, chosen.row, chosen.column]);
    for (const [i, view] of views.entries()) {
      const [, rows = [], columns = []] = seen.get(NAMES[i]) ?? [];
      view.mark(rows, columns);
    }
    const size = dimensions(
      seen
        .get(NAMES[0])
        ?.slice(1)
        .map(({ length }) => length) ?? [],
    );
    setText(sentence, _("One unit of %(name)s sees %(size)s pixels.", { name, size }));
  };
  const views = NAMES.map((name, place) =>
    new MapView(name).onPoint((row, column) => {
      chosen = { place, row, column };
      mark();
    }),
  );
  return {
    element: make("div", "map-rows", chain(views, "fields"), sentence),
    async show({ input }) {
      for (const [i, values] of (await valuesOf(parts, input, layers)).entries())
        views[i].show(mapOf(parts, layers[i], values, unravel(argmax(values), layers[i].shape)[0]));
      mark();
    },
  };
};
