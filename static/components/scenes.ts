/** Live pictures of one step of a network, for the tour and the lessons. They suit any small model. */

import { argmax, clamp, sizeOf, split, sum, topPlaces, upTo } from "../common/arrays.ts";
import { limitOf, planeFor } from "../common/colours.ts";
import { make, setText } from "../common/dom.ts";
import { _, decimal } from "../common/text.ts";
import type { Engine, Graph, Layer, Working } from "../engine/engine.ts";
import { isMaps } from "../engine/reads.ts";
import { greyPlane, MapView, operator, type Plane, planeOf, roundingNote } from "./map-view.ts";
import { type Slid, Sliding } from "./sliding.ts";

export type Model = { engine: Engine; graph: Graph };
/** `show` takes what the API takes, and the map or unit that the scene is to follow. */
export interface Scene {
  element: HTMLElement;
  show: (input: object, channel: number) => Promise<void>;
  motion?: { start: () => void; stop: () => void };
}

const MAGNIFIED = 7;

export const layerOf = ({ graph }: Model, name: string): Layer =>
  graph.layers.find((one) => one.name === name) as Layer;

export async function valuesOf(
  { engine }: Model,
  input: object,
  layers: Layer[],
  step?: number,
): Promise<Float32Array[]> {
  const names = layers.map(({ name }) => name);
  const query = { layers: [...new Set(names)].join(), ...(step !== undefined && { step }) };
  const { tensors } = await engine.activations(input, query);
  return layers.map(
    ({ name, shape }) => tensors.get(name)?.values ?? new Float32Array(sizeOf(shape)),
  );
}

/** @param count of a list that is to be wrapped into rows */
export function wrapped(count: number) {
  const side = Math.ceil(Math.sqrt(count));
  return (
    upTo(side)
      .map((i) => side + i)
      .find((columns) => count % columns === 0) ?? side
  );
}

/** One map of a layer, or all of a list, on the scale of the whole layer. */
export function mapOf({ graph }: Model, layer: Layer, values: Float32Array, channel = 0): Plane {
  const { shape, sources, signed, typical_peak: peak } = layer;
  const { scale, limit } = planeOf(values, 1, peak / 2, signed);
  if (!isMaps(layer)) return { values, columns: wrapped(values.length), scale, limit };
  const [count, rows, columns] = shape;
  if (!sources.length && count === 3)
    return { values, columns, scale, limit, normalisation: graph };
  const own = values.subarray(channel * rows * columns, (channel + 1) * rows * columns);
  return sources.length || signed
    ? { values: own, columns, scale, limit }
    : { ...greyPlane(own, columns), limit: limitOf(own, 1) };
}

/** The input, and the numbers in a small part of it. */
export function pixelsScene(model: Model): Scene {
  const [layer] = model.graph.layers;
  const [count, ...sides] = layer.shape;
  const side = Math.min(MAGNIFIED, ...sides);
  const whole = new MapView(_("What the network receives"));
  const part = new MapView(
    count === 3 ? _("The red in the frame") : _("The numbers in the frame"),
    { numbers: true },
  );
  part.element.append(roundingNote());
  let plane: Plane | null = null;
  let chosen: number[] | null = null;
  const magnify = () => {
    if (!plane) return;
    const { values, columns } = plane;
    const size = sizeOf(sides);
    // A sharp step between two neighbours has both light and dark about it. Central ones count more.
    const edge = argmax(
      upTo(size - 1).map((i) => Math.abs(values[i + 1] - values[i]) * Math.min(i, size - i)),
    );
    const [rows, across] = (chosen ?? [Math.floor(edge / columns), edge % columns]).map(
      (at, axis) => upTo(side).map((i) => clamp(at - (side >> 1), 0, sides[axis] - side) + i),
    );
    whole.show(plane).mark(rows, across);
    const red = planeFor(0, model.graph) * size;
    const numbers = rows.flatMap((row) => across.map((at) => values[red + row * columns + at]));
    part.show({ ...plane, values: numbers, columns: side, normalisation: undefined });
  };
  whole.onPoint((row, column) => {
    chosen = [row, column];
    magnify();
  });
  return {
    element: make("div", "map-row magnifier", whole.element, operator("→"), part.element),
    async show(input) {
      plane = mapOf(model, layer, (await valuesOf(model, input, [layer]))[0]);
      magnify();
    },
  };
}

/** A convolution, an activation or a pool, making one of its maps cell by cell. */
export function windowScene(model: Model, layer: Layer): Scene {
  const source = layerOf(model, layer.sources[0]);
  const sliding = new Sliding([source.name, layer.name]);
  return {
    element: sliding.element,
    motion: sliding,
    async show(input, channel) {
      const [before, after] = await valuesOf(model, input, [source, layer]);
      const hasMaps = isMaps(source);
      // A filter reads every map, and the first stands for them.
      const from = mapOf(model, source, before, layer.weight_shape ? 0 : channel);
      const all = mapOf(model, layer, after, channel);
      // One filter's map may be faint beside the others of its layer.
      if (layer.weight_shape) all.limit = limitOf(all.values, layer.typical_peak / 4);
      const result =
        hasMaps && !isMaps(layer) ? { ...all, values: [after[channel]], columns: 1 } : all;
      const stopAt: Slid["stopAt"] = async (at) => {
        const place = [Math.floor(at / result.columns), at % result.columns];
        const unit = hasMaps
          ? [channel, ...place]
          : layer.shape.map((_size, axis) => (axis ? 0 : at));
        const working = await model.engine.working(layer.name, unit, input);
        const [rows, columns] = hasMaps
          ? working.reads[0].indices.slice(1)
          : place.map((one) => [one]);
        const read = working.weight ? working.inputs[0] : working.inputs;
        const values = read.flat().map((value: number | null) => value ?? Number.NaN);
        const patch = { ...from, values, columns: columns.length, normalisation: undefined };
        const kernel = working.weight && planeOf(working.weight[0].flat(), columns.length);
        return { rows, columns, patch, kernel, sum: sumOf(working) };
      };
      // An activation shows best on the value that it changes most.
      const changes =
        layer.cellwise && Array.from(from.values, (value, i) => Math.abs(value - result.values[i]));
      sliding.show({ source: from, result, stopAt, ...(changes && { rest: argmax(changes) }) });
    },
  };
}

function sumOf({ channel_sums: sums, winner, bias, divisor, formula }: Working) {
  if (sums?.length > 1)
    return bias ? _("Summed over all maps, with a bias") : _("Summed over all maps");
  if (sums) return summed(bias);
  if (winner || divisor) return winner ? _("The largest") : _("The average");
  return formula ?? "max(0, x)";
}

const summed = (bias: number) => (bias ? _("Summed, with a bias") : _("Summed"));

/** One unit of a dense layer: its inputs, its weights, and their products. */
export function denseScene(model: Model, layer: Layer): Scene {
  const views = [_("Inputs"), _("Weights"), _("Products")].map(
    (caption) => new MapView(caption, { legend: true }),
  );
  const words = make("span", "");
  const value = make("b", "");
  const [x, w, products] = views.map(({ element }) => element);
  const total = make("p", "total", words, value);
  const readsPixels =
    sizeOf(model.graph.layers[0].shape) === layer.weight_shape?.[1] &&
    !model.graph.layers[0].signed;
  return {
    element: make(
      "div",
      "map-rows",
      make("div", "map-row", x, operator("×"), w, operator("="), products),
      total,
    ),
    async show(input, unit) {
      const { inputs, weight, partials, bias, result } = await model.engine.filterMaps(
        layer.name,
        unit,
        input,
      );
      const [count, , side] = weight.shape;
      const columns = count === 1 && side ? side : wrapped(weight.values.length);
      views[0].show((readsPixels ? greyPlane : planeOf)(inputs.values, columns));
      views[1].show(planeOf(weight.values, columns));
      views[2].show(planeOf(partials.values, columns, limitOf(weight.values) / 4));
      setText(words, summed(bias.values[0]));
      setText(value, decimal(result.values[0]));
    },
  };
}

/**
 * A convolution that reads several maps: those that add most, their kernels, and the map that they make.
 */
export function deeperScene(model: Model, layer: Layer): Scene {
  const source = layerOf(model, layer.sources[0]);
  const count = Math.min(6, layer.weight_shape?.[1] ?? 1);
  const columns = upTo(count).map(() => [new MapView(""), new MapView("")]);
  const result = new MapView("", { legend: true });
  const stacks = columns.map(([map, kernel]) =>
    make("div", "map-column", map.element, operator("∗"), kernel.element),
  );
  return {
    element: make(
      "div",
      "map-row deeper",
      make("div", "gallery", ...stacks),
      operator("→"),
      result.element,
    ),
    async show(input, channel) {
      const maps = await model.engine.filterMaps(layer.name, channel, input);
      const [inputs, kernels, partials] = [maps.inputs, maps.weight, maps.partials].map(
        ({ shape: [all], values }) => split(values, all),
      );
      const sizes = partials.map((values) => sum([...values].map(Math.abs)));
      const [floor, weights] = [
        limitOf(maps.inputs.values, source.typical_peak / 2),
        limitOf(maps.weight.values),
      ];
      for (const [place, i] of topPlaces(sizes, count).entries()) {
        const [map, kernel] = columns[place];
        map.name(_("map %(index)s", { index: maps.firstChannel + i }));
        map.show(planeOf(inputs[i], source.shape[2], floor, source.signed));
        kernel.show(planeOf(kernels[i], maps.weight.shape[2], weights));
      }
      result.name(_("%(layer)s, map %(index)s", { layer: layer.name, index: channel }));
      result.show(planeOf(maps.result.values, layer.shape[2], layer.typical_peak / 4));
    },
  };
}
