/** Some filters of a layer, each above what it makes of the input. */

import { sizeOf, upTo } from "../common/arrays.js";
import { limitOf } from "../common/colours.js";
import { make } from "../common/dom.js";
import { _, decimal } from "../common/text.js";
import { isMaps } from "../engine/reads.js";
import { MapView, operator, planeOf } from "./map-view.js";
import { mapOf, valuesOf, wrapped } from "./scenes.js";

/** @import {Layer} from "../engine/engine.js" */
/** @import {Model, Scene} from "./scenes.js" */

const MOST_FILTERS = 6;

/**
 * Of a larger layer, it shows those that answer most.
 * @param {Model} model
 * @param {Layer} layer
 * @param {() => number | undefined} [stepOf] a snapshot from training, in place of the trained network
 * @returns {Scene}
 */
export function galleryScene(model, layer, stepOf = () => undefined) {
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
        model.engine.weight(layer.name, undefined, step),
      ]);
      const run = values.length / count;
      const peaks = upTo(count).map((i) =>
        values.subarray(i * run, (i + 1) * run).reduce((a, b) => Math.max(a, b)),
      );
      const strongest = upTo(count)
        .sort((a, b) => peaks[b] - peaks[a])
        .slice(0, columns.length);
      for (const [place, index] of strongest.sort((a, b) => a - b).entries()) {
        const { filter, map, value } = columns[place];
        const own = weight.values.subarray(index * sizeOf(sides), (index + 1) * sizeOf(sides));
        if (hasMaps) {
          const limit = limitOf(weight.values);
          const kernel = planeOf(own.subarray(0, sides[1] * sides[2]), sides[2], limit);
          const level = (/** @type {number} */ each) => (1 + each / limit) / 2;
          filter.name(_("filter %(index)s", { index }));
          filter.show(layer.reads_colours ? { ...kernel, values: own, level } : kernel);
          map.show(mapOf(model, layer, values, index));
        } else {
          filter.name(_("unit %(index)s", { index }));
          filter.show(
            planeOf(own, own.length === sizeOf(picture) ? picture[1] : wrapped(own.length)),
          );
          value.textContent = decimal(values[index]);
        }
      }
    },
  };
}
