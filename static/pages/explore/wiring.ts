/** Which units feed which, looked up in the graph's description. Never touches the page. */

import { sizeOf, sum } from "../../common/arrays.ts";
import type { Graph, Layer } from "../../engine/engine.ts";
import { offGrid, placeOnGrid, shapeAsMaps } from "../../engine/maps.ts";
import { type Cells, fieldOf, placesOf, stepBack, unravel } from "../../engine/reads.ts";
import { kindOf } from "./kinds/kinds.ts";

/** `at` counts through the layer's values in storage order. */
export type Unit = { layer: string; at: number };

export class Wiring {
  layers;
  classes;
  input;
  mean;
  std;
  bgr;
  #byName;

  constructor({ layers, classes, mean, std, bgr }: Graph) {
    this.layers = layers;
    this.classes = classes;
    this.input = layers[0];
    this.mean = mean;
    this.std = std;
    this.bgr = bgr;
    this.#byName = new Map(layers.map((layer) => [layer.name, layer]));
  }

  layer(name: string) {
    return this.#byName.get(name) as Layer;
  }

  indicesOf({ layer, at }: Unit) {
    return unravel(at, this.layer(layer).shape);
  }

  /** Which map it is in, which also counts the filters. In a list, that is its index. */
  channelOf({ layer, at }: Unit) {
    const own = this.layer(layer);
    return own.kind === "linear" ? at % Number(own.shape.at(-1)) : placeOnGrid(own, at)[0];
  }

  /** The same number where it was made, before any reshapes. */
  unreshaped(unit: Unit): Unit {
    const { kind, sources, offset = 0, strides = [] } = this.layer(unit.layer);
    if (kind !== "reshape") return unit;
    const at = offset + sum(this.indicesOf(unit).map((index, axis) => index * strides[axis]));
    return this.unreshaped({ layer: sources[0], at });
  }

  /** The unit at `indices`, or null if they lie off the layer, as padding does. */
  unitAt(layer: string, indices: number[]): Unit | null {
    const { shape } = this.layer(layer);
    const fits = (size: number, axis: number) =>
      Number.isInteger(indices[axis]) && indices[axis] >= 0 && indices[axis] < size;
    if (indices.length !== shape.length || !shape.every(fits)) return null;
    return { layer, at: indices.reduce((at, index, axis) => at * shape[axis] + index, 0) };
  }

  /** A unit to start from: the middle of a map. */
  middleOf(layer: Layer, channel = 0) {
    const place = shapeAsMaps(layer).map((size, axis) => (axis ? size >> 1 : channel));
    return { layer: layer.name, at: offGrid(layer, place) };
  }

  /** Each of the cells in storage order, with null for padding. */
  unitsIn({ layer, indices }: Cells) {
    const places = placesOf(indices, this.layer(layer).shape);
    return places.map((at) => (at === null ? null : { layer, at }));
  }

  /** What a unit reads, in the order of its weights, with null for padding. */
  inputsOf(unit: Unit) {
    const layer = this.layer(unit.layer);
    if (kindOf(layer).edges === "none") return [];
    if (layer.kind === "reshape") return [this.unreshaped(unit)];
    const own = this.indicesOf(unit).map((index) => [index]);
    return stepBack(this.layers, layer, own).flatMap((cells) => this.unitsIn(cells));
  }

  /** The receptive field: the indices in a unit's reach, in its own layer and each earlier one. */
  fieldOf(unit: Unit): Map<string, number[][]> {
    return fieldOf(this.layers, unit.layer, this.indicesOf(unit));
  }

  /** The same unit in the nearest shown layer, going back through those that only pass it on. */
  nearestShown(unit: Unit, isShown: (name: string) => boolean): Unit | null {
    if (isShown(unit.layer)) return unit;
    const layer = this.layer(unit.layer);
    if (layer.kind === "reshape") return this.nearestShown(this.unreshaped(unit), isShown);
    const passes = (layer.cellwise || kindOf(layer).passesOn) && layer.sources.length === 1;
    const [source] = passes ? this.inputsOf(unit) : [];
    const same = { layer: layer.sources[0], at: unit.at };
    return passes ? this.nearestShown(source ?? same, isShown) : null;
  }

  /** The unit of another layer that lies most nearly where this one does. */
  counterpart(unit: Unit, other: Layer): Unit {
    const { shape } = this.layer(unit.layer);
    if (sizeOf(shape) === sizeOf(other.shape)) return { layer: other.name, at: unit.at };
    if (shape.length !== other.shape.length) return this.middleOf(other);
    const indices = this.indicesOf(unit).map((index, axis) =>
      axis
        ? Math.floor(((index + 0.5) * other.shape[axis]) / shape[axis])
        : Math.min(index, other.shape[0] - 1),
    );
    return this.unitAt(other.name, indices) as Unit;
  }
}
