/** The gradient of the reader's drawing, on its way back through LeNet. */

import { split } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { _, decimal } from "../../../common/text.ts";
import { gradientShade } from "../../../components/gradient-colours.ts";
import {
  greyPlane,
  MapView,
  operator,
  type Plane,
  planeOf,
  roundingNote,
} from "../../../components/map-view.ts";
import { layerOf } from "../../../components/scenes.ts";
import { Sliding } from "../../../components/sliding.ts";
import { filterGradient } from "../../../engine/network/gradient-working.ts";
import type { Layer } from "../../../engine/ops/types.ts";
import { cellWorking, outputOf } from "../../../engine/playground/sliding.ts";
import { Slider } from "../controls.ts";
import type { Parts, Start } from "../live-figure.ts";
import { truthSlider } from "./loss.ts";
import { chain, mosaic, NAMES } from "./maps.ts";

const gradientPlane = (values: ArrayLike<number>, columns: number): Plane => ({
  values,
  columns,
  ...gradientShade(values),
});

/** The gradient of every map. */
export const flow: Start = (parts) => {
  const truth = truthSlider(parts);
  const views = NAMES.map((name) => new MapView(name));
  return {
    element: chain(views, "pipeline", "←"),
    controls: [truth.element],
    async show({ input }) {
      const query = {
        label: await truth.labelFor(input),
        layers: NAMES.join(),
        with_weights: "false",
      };
      const { tensors } = await parts.engine.gradients(input, query);
      for (const [i, name] of NAMES.entries()) {
        const [values, [count, , columns]] = [
          tensors.get(name)?.values ?? new Float32Array(),
          layerOf(parts, name).shape,
        ];
        const shade = gradientShade(values);
        views[i].show(
          mosaic(split(values, count).map((own) => ({ values: own, columns, ...shade }))),
        );
      }
    },
  };
};

/** The controls of a figure about one filter of conv1, and that filter's gradients. */
function firstFilter(parts: Parts) {
  const layers = parts.graph.layers as Layer[];
  const [, layer] = layers;
  const [[count, , columns], [, , side]] = [layer.shape, layer.weight_shape];
  const truth = truthSlider(parts);
  const slider = new Slider(_("Filter"), { max: count - 1, value: 3 }, parts.refresh);
  return {
    columns,
    side,
    controls: [slider.element, truth.element],
    kernel: async () => (await parts.engine.weight(layer.name, slider.value)).values,
    async gradients(input: object, weight?: number): ReturnType<typeof filterGradient> {
      const { engine, graph } = parts;
      const question = { engine, graph, layers, input, label: await truth.labelFor(input) };
      return filterGradient(question, layer, slider.value, weight);
    },
  };
}

/** One filter of conv1, turned half a turn, sliding over its map's gradient. */
export const flipped: Start = (parts) => {
  const { columns, side, controls, kernel, gradients } = firstFilter(parts);
  const sliding = new Sliding([
    _("The map’s gradient"),
    _("Handed back to the input"),
    _("× the flipped filter"),
  ]);
  return {
    element: sliding.element,
    motion: sliding,
    controls,
    async show({ input }) {
      const [{ map }, turned] = [
        await gradients(input),
        Float64Array.from(await kernel()).reverse(),
      ];
      const problem = {
        input: { shape: [columns, columns], values: Float64Array.from(map) },
        kernel: { shape: [side, side], values: turned },
        padding: side - 1,
      };
      const {
        shape: [, width],
        values,
      } = outputOf(problem);
      const source = gradientPlane(map, columns);
      sliding.show({
        source,
        result: gradientPlane(values, width),
        async stopAt(at) {
          const { reads, inputs } = cellWorking(problem, [Math.floor(at / width), at % width]);
          const [, rows, across] = reads[0].indices;
          const read = inputs.flat(2).map((value: number | null) => value ?? Number.NaN);
          const patch = { ...source, values: read, columns: side };
          return { rows, columns: across, patch, kernel: planeOf(turned, side), sum: _("Summed") };
        },
      });
    },
  };
};

/** One weight of conv1: what it met at every place, times the gradient there. */
export const shared: Start = (parts) => {
  const { columns, side, controls, gradients } = firstFilter(parts);
  let place = [side >> 1, side >> 1];
  const [met, map, products] = [
    _("What the weight met"),
    _("The map’s gradient"),
    _("Products"),
  ].map((caption) => new MapView(caption));
  const kernel = new MapView(_("The filter’s gradient"), { numbers: true }).onPoint(
    (row, column) => {
      place = [row, column];
      parts.refresh();
    },
  );
  const sentence = make("p", "finding");
  const row = [
    met.element,
    operator("×"),
    map.element,
    operator("="),
    products.element,
    operator("→"),
    kernel.element,
  ];
  return {
    element: make(
      "div",
      "map-rows",
      make("div", "map-row shared", ...row),
      roundingNote(),
      sentence,
    ),
    controls,
    async show({ input }) {
      const { sum, weights, map: grad } = await gradients(input, place[0] * side + place[1]);
      if (!sum || !weights) return;
      met.show(greyPlane(sum.inputs, columns));
      map.show(gradientPlane(grad, columns));
      products.show(gradientPlane(sum.products, columns));
      kernel.show(gradientPlane(weights, side)).mark([place[0]], [place[1]]);
      setText(
        sentence,
        _("The %(count)s products add up to %(total)s.", {
          count: grad.length,
          total: decimal(sum.total),
        }),
      );
    },
  };
};
