/** The gradient of the reader's drawing, on its way back through LeNet. */

import { signal } from "@preact/signals-core";
import { split } from "../../../common/arrays.ts";
import { _, decimal } from "../../../common/text.ts";
import { gradientShade } from "../../../components/gradient-colours.ts";
import { whenLoaded } from "../../../components/loader.ts";
import {
  greyPlane,
  mapRow,
  mapRows,
  numberedMap,
  oneCell,
  placeIn,
  planeOf,
} from "../../../components/map-row.ts";
import { mapView } from "../../../components/map-view.ts";
import type { Plane } from "../../../components/paint.ts";
import { layerOf } from "../../../components/scenes.ts";
import { Sliding, type SlidingMaps } from "../../../components/sliding.ts";
import { roundingNote } from "../../../components/working.ts";
import { filterGradient } from "../../../engine/network/gradient-working.ts";
import type { Layer } from "../../../engine/ops/types.ts";
import { cellWorking, outputOf } from "../../../engine/playground/sliding.ts";
import { Slider } from "../controls.ts";
import { finding, type Parts, type Start } from "../live-figure.ts";
import { trueClass } from "./loss.ts";
import { mosaic, NAMES } from "./maps.ts";

const gradientPlane = (values: ArrayLike<number>, columns: number): Plane => ({
  values,
  columns,
  ...gradientShade(values),
});

/** The gradient of every map. */
export const flow: Start = (parts) => {
  const truth = trueClass(parts);
  const gradients = parts.load(truth.example, ({ input, label }) =>
    parts.engine.gradients(input, { label, layers: NAMES.join(), with_weights: "false" }),
  );
  const view = whenLoaded(gradients, ({ tensors }) => {
    const maps = NAMES.map((name) => {
      const values = tensors.get(name)?.values ?? new Float32Array();
      const [count, , columns] = layerOf(parts, name).shape;
      return mapView(mosaic(gradientPlane(values, columns), split(values, count)), {
        caption: name,
      });
    });
    return mapRow(maps, ["←"], "pipeline");
  });
  return { view, controls: [truth.slider] };
};

/**
 * One filter of conv1 with its gradients, and the controls that choose it.
 * @param weightOf the place of one of its weights, given the kernel's side
 */
function firstFilter(parts: Parts, weightOf?: (side: number) => number) {
  const { engine, graph, load } = parts;
  const layers = graph.layers as Layer[];
  const [, layer] = layers;
  const [count, , columns] = layer.shape;
  const [, , side] = layer.weight_shape;
  const truth = trueClass(parts);
  const slider = new Slider(_("Filter"), { max: count - 1, value: 3 });
  const question = () => {
    const example = truth.example();
    return example && { ...example, filter: slider.value, weight: weightOf?.(side) };
  };
  const loaded = load(question, async ({ input, label, filter, weight }) => ({
    ...(await filterGradient({ engine, graph, layers, input, label }, layer, filter, weight)),
    kernel: (await engine.weight(layer.name, filter)).values,
  }));
  return { columns, side, loaded, controls: [slider, truth.slider] };
}

/** One filter of conv1, turned half a turn, sliding over its map's gradient. */
export const flipped: Start = (parts) => {
  const { columns, side, loaded, controls } = firstFilter(parts);
  const maps = whenLoaded(loaded, ({ map, kernel }): SlidingMaps => {
    const turned = Float64Array.from(kernel).reverse();
    const problem = {
      input: { shape: [columns, columns], values: Float64Array.from(map) },
      kernel: { shape: [side, side], values: turned },
      padding: side - 1,
    };
    const { shape, values } = outputOf(problem);
    const source = gradientPlane(map, columns);
    return {
      captions: {
        source: _("The map’s gradient"),
        result: _("Handed back to the input"),
        kernel: _("× the flipped filter"),
      },
      source,
      result: gradientPlane(values, shape[1]),
      windowAt(place) {
        const { reads, inputs } = cellWorking(problem, place);
        const [, rows, across] = reads[0].indices;
        const read = inputs.flat(2).map((value: number | null) => value ?? Number.NaN);
        const patch = { ...source, values: read, columns: side };
        return { rows, columns: across, patch, kernel: planeOf(turned, side), sum: _("Summed") };
      },
    };
  });
  const sliding = new Sliding(parts.load, maps);
  return { view: () => sliding.view(), motion: sliding, controls };
};

/** One weight of conv1: what it met at every place, times the gradient there. */
export const shared: Start = (parts) => {
  const chosen = signal<number | null>(null);
  const weightOf = (side: number) => chosen.value ?? (side * side) >> 1;
  const { columns, side, loaded, controls } = firstFilter(parts, weightOf);
  const choose = (row: number, column: number) => (chosen.value = row * side + column);
  const view = whenLoaded(loaded, ({ sum, weights, map }) => {
    if (!sum || !weights) return null;
    const maps = [
      mapView(greyPlane(sum.inputs, columns), { caption: _("What the weight met") }),
      mapView(gradientPlane(map, columns), { caption: _("The map’s gradient") }),
      mapView(gradientPlane(sum.products, columns), { caption: _("Products") }),
      numberedMap(gradientPlane(weights, side), {
        caption: _("The filter’s gradient"),
        marked: oneCell(placeIn(side, sum.weight)),
        pointing: { choose, from: placeIn(side, weightOf(side)) },
      }),
    ];
    const facts = { count: map.length, total: decimal(sum.total) };
    return mapRows(
      mapRow(maps, ["×", "=", "→"], "shared"),
      roundingNote("numbers"),
      finding(_("The %(count)s products add up to %(total)s.", facts)),
    );
  });
  return { view, controls };
};
