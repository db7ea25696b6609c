/** Live figures of one step of a network, for the tour and the lessons. They suit any small model. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { argmax, clamp, sizeOf, split, sum, topPlaces, upTo } from "../common/arrays.ts";
import { limitOf, planeFor } from "../common/colours.ts";
import { _ } from "../common/text.ts";
import type { Engine, Graph, Layer, Working } from "../engine/engine.ts";
import { isMaps } from "../engine/reads.ts";
import { type Load, whenLoaded } from "./loader.ts";
import {
  greyPlane,
  mapColumn,
  mapRow,
  mapRows,
  numberedMap,
  placeIn,
  planeOf,
  total,
} from "./map-row.ts";
import { mapView } from "./map-view.ts";
import { type Plane, pictureOf } from "./paint.ts";
import { Sliding, type SlidingMaps } from "./sliding.ts";
import type { Content } from "./view.ts";
import { roundingNote } from "./working.ts";

export type Model = { engine: Engine; graph: Graph };

export interface Setting extends Model {
  load: Load;
  /** What the API takes, and the map or unit that the scene is to follow. */
  subject: () => { input: object; channel: number } | undefined;
}

export interface Figure {
  view?: () => Content;
  /** It plays when the reader first comes to it. */
  motion?: { start: () => void; stop: () => void };
}

const MAGNIFIED = 7;
const MOST_MAPS = 6;

export const layerOf = ({ graph }: Model, name: string) =>
  graph.layers.find((one) => one.name === name) as Layer;

/** @param step of a snapshot from training */
export async function valuesOf({ engine }: Model, input: object, layers: Layer[], step?: number) {
  const names = layers.map(({ name }) => name);
  const query = { layers: [...new Set(names)].join(), ...(step !== undefined && { step }) };
  const { tensors } = await engine.activations(input, query);
  return layers.map(
    ({ name, shape }): Float32Array => tensors.get(name)?.values ?? new Float32Array(sizeOf(shape)),
  );
}

/** @param count of a list that is to be wrapped into rows */
export function columnsFor(count: number) {
  const side = Math.ceil(Math.sqrt(count));
  const candidates = upTo(side).map((i) => side + i);
  return candidates.find((columns) => count % columns === 0) ?? side;
}

const isPhoto = (layer: Layer) => !layer.sources.length && isMaps(layer) && layer.shape[0] === 3;

/** One map of a layer, or all of a list, on the scale of the whole layer. */
export function mapOf(layer: Layer, values: Float32Array, channel = 0): Plane {
  const { shape, sources, signed, typical_peak: peak } = layer;
  const whole = planeOf(values, columnsFor(values.length), peak / 2, signed);
  if (!isMaps(layer)) return whole;
  const [, rows, columns] = shape;
  const own = values.subarray(channel * rows * columns, (channel + 1) * rows * columns);
  return sources.length || signed || isPhoto(layer)
    ? { ...whole, values: own, columns }
    : { ...greyPlane(own, columns), limit: limitOf(own, 1) };
}

/** Nothing, unless the layer is an input in colour. */
const photoOf = ({ graph }: Model, layer: Layer, values: Float32Array) =>
  isPhoto(layer) ? pictureOf({ shape: layer.shape, values }, graph) : null;

/** The input, and the numbers in a small part of it. */
export function pixelsScene(setting: Setting): Figure {
  const [layer] = setting.graph.layers;
  const [, ...sides] = layer.shape;
  const side = Math.min(MAGNIFIED, ...sides);
  const chosen = signal<number[] | null>(null);
  const choose = (row: number, column: number) => (chosen.value = [row, column]);
  const loaded = setting.load(setting.subject, ({ input }) => valuesOf(setting, input, [layer]));
  const view = whenLoaded(loaded, ([values]) => {
    const photo = photoOf(setting, layer, values);
    const map = mapOf(layer, values, photo ? planeFor(0, setting.graph) : 0);
    const from = chosen.value ?? sharpestEdge(map);
    const [rows, columns] = from.map((at, axis) =>
      upTo(side).map((i) => clamp(at - (side >> 1), 0, sides[axis] - side) + i),
    );
    const numbers = rows.flatMap((row) => columns.map((at) => map.values[row * map.columns + at]));
    const whole = mapView(photo ?? map, {
      caption: _("What the network receives"),
      marked: [rows, columns],
      pointing: { choose },
    });
    const part = numberedMap(
      { ...map, values: numbers, columns: side },
      {
        caption: photo ? _("The red in the frame") : _("The numbers in the frame"),
        below: roundingNote("numbers"),
      },
    );
    return mapRow([whole, part], ["→"], "magnifier");
  });
  return { view };
}

/** A sharp step between two neighbours has both light and dark about it. Central ones count more. */
function sharpestEdge({ values, columns }: Plane) {
  const steps = upTo(values.length - 1).map(
    (i) => Math.abs(values[i + 1] - values[i]) * Math.min(i, values.length - i),
  );
  return placeIn(columns, argmax(steps));
}

/** A convolution, an activation or a pool, making one of its maps cell by cell. */
export function windowScene(setting: Setting, layer: Layer): Figure {
  const { engine, load, subject } = setting;
  const source = layerOf(setting, layer.sources[0]);
  const hasMaps = isMaps(source);
  const loaded = load(subject, async ({ input, channel }) => {
    const [before, after] = await valuesOf(setting, input, [source, layer]);
    return { input, channel, before, after };
  });
  const maps = whenLoaded(loaded, ({ input, channel, before, after }): SlidingMaps => {
    // A filter reads every map, and the first stands for them.
    const from = mapOf(source, before, layer.weight_shape ? 0 : channel);
    const all = mapOf(layer, after, channel);
    // One filter's map may be faint beside the others of its layer.
    if (layer.weight_shape) all.limit = limitOf(all.values, layer.typical_peak / 4);
    const result =
      hasMaps && !isMaps(layer) ? { ...all, values: [after[channel]], columns: 1 } : all;
    const change = (value: number, i: number) => Math.abs(value - result.values[i]);
    return {
      captions: { source: source.name, result: layer.name },
      source: photoOf(setting, source, before) ?? from,
      result,
      // An activation shows best on the value that it changes most.
      rest: layer.cellwise ? argmax(Array.from(from.values, change)) : undefined,
      async windowAt([row, column]) {
        const unit = hasMaps
          ? [channel, row, column]
          : layer.shape.map((_size, axis) => (axis ? 0 : row * result.columns + column));
        const working = await engine.working(layer.name, unit, input);
        const [rows, columns] = hasMaps ? working.reads[0].indices.slice(1) : [[row], [column]];
        const read = working.weight ? working.inputs[0] : working.inputs;
        const values = read.flat().map((value: number | null) => value ?? Number.NaN);
        const patch = { ...from, values, columns: columns.length };
        const kernel = working.weight && planeOf(working.weight[0].flat(), columns.length);
        return { rows, columns, patch, kernel, sum: sumOf(working) };
      },
    };
  });
  const sliding = new Sliding(load, maps);
  return { view: () => sliding.view(), motion: sliding };
}

function sumOf({ channel_sums: sums, winner, bias, divisor, formula }: Working) {
  if (sums?.length > 1)
    return bias ? _("Summed over all maps, with a bias") : _("Summed over all maps");
  if (sums) return summed(bias);
  if (winner || divisor) return winner ? _("The largest") : _("The average");
  return formula ?? "max(0, x)";
}

const summed = (bias: number) => (bias ? _("Summed, with a bias") : _("Summed"));

const loadFilter = ({ engine, load, subject }: Setting, { name }: Layer) =>
  load(subject, async ({ input, channel }) => ({
    ...(await engine.filterMaps(name, channel, input)),
    channel,
  }));

/** One unit of a dense layer: its inputs, its weights, and their products. */
export function denseScene(setting: Setting, layer: Layer): Figure {
  const [first] = setting.graph.layers;
  const readsPixels = sizeOf(first.shape) === layer.weight_shape?.[1] && !first.signed;
  const shown = (caption: string, plane: Plane) => mapView(plane, { caption, hasLegend: true });
  const loaded = loadFilter(setting, layer);
  const view = whenLoaded(loaded, ({ inputs, weight, partials, bias, result }) => {
    const [count, , side] = weight.shape;
    const columns = count === 1 && side ? side : columnsFor(weight.values.length);
    const maps = [
      shown(_("Inputs"), (readsPixels ? greyPlane : planeOf)(inputs.values, columns)),
      shown(_("Weights"), planeOf(weight.values, columns)),
      shown(_("Products"), planeOf(partials.values, columns, limitOf(weight.values) / 4)),
    ];
    return mapRows(mapRow(maps, ["×", "="]), total(summed(bias.values[0]), result.values[0]));
  });
  return { view };
}

/** A convolution of several maps: those that add most, their kernels, and the map that they make. */
export function deeperScene(setting: Setting, layer: Layer): Figure {
  const source = layerOf(setting, layer.sources[0]);
  const view = whenLoaded(loadFilter(setting, layer), (maps) => {
    const [inputs, kernels, partials] = [maps.inputs, maps.weight, maps.partials].map(
      ({ shape: [count], values }) => split(values, count),
    );
    const sizes = partials.map((values) => sum([...values].map(Math.abs)));
    const inputLimit = limitOf(maps.inputs.values, source.typical_peak / 2);
    const weightLimit = limitOf(maps.weight.values);
    const pairs = topPlaces(sizes, MOST_MAPS).map((i) => {
      const map = planeOf(inputs[i], source.shape[2], inputLimit, source.signed);
      const kernel = planeOf(kernels[i], maps.weight.shape[2], weightLimit);
      const caption = _("map %(index)s", { index: maps.firstChannel + i });
      return mapColumn(mapView(map, { caption }), "∗", mapView(kernel));
    });
    const result = mapView(planeOf(maps.result.values, layer.shape[2], layer.typical_peak / 4), {
      caption: _("%(layer)s, map %(index)s", { layer: layer.name, index: maps.channel }),
      hasLegend: true,
    });
    return mapRow([html`<div class="gallery">${pairs}</div>`, result], ["→"], "deeper");
  });
  return { view };
}
