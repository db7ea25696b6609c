/** Which units feed which, looked up in the graph's description. Never touches the page. */

import { sizeOf, sum } from "../common/arrays.js";
import { offGrid, placeOnGrid, shapeAsMaps } from "../engine/maps.js";
import { fieldOf, placesOf, stepBack, unravel } from "../engine/reads.js";
import { kindOf } from "./kinds/kinds.js";

/** @import {Graph, Layer} from "../engine/engine.js" */
/** @import {Cells} from "../engine/reads.js" */

/**
 * `at` counts through the layer's values in storage order.
 * @typedef {{layer: string, at: number}} Unit
 */

export class Wiring {
  #byName;

  /** @param {Graph} graph */
  constructor({ layers, classes, mean, std, bgr }) {
    this.layers = layers;
    this.classes = classes;
    this.input = layers[0];
    this.mean = mean;
    this.std = std;
    this.bgr = bgr;
    this.#byName = new Map(layers.map((layer) => [layer.name, layer]));
  }

  /** @param {string} name */
  layer(name) {
    return /** @type {Layer} */ (this.#byName.get(name));
  }

  /** @param {Unit} unit */
  indicesOf({ layer, at }) {
    return unravel(at, this.layer(layer).shape);
  }

  /**
   * Which map it is in, which also counts the filters. In a list, that is its index.
   * @param {Unit} unit
   */
  channelOf({ layer, at }) {
    const own = this.layer(layer);
    return own.kind === "linear" ? at % Number(own.shape.at(-1)) : placeOnGrid(own, at)[0];
  }

  /**
   * The same number where it was made, before any reshapes.
   * @param {Unit} unit
   * @returns {Unit}
   */
  unreshaped(unit) {
    const { kind, sources, offset = 0, strides = [] } = this.layer(unit.layer);
    if (kind !== "reshape") return unit;
    const at = offset + sum(this.indicesOf(unit).map((index, axis) => index * strides[axis]));
    return this.unreshaped({ layer: sources[0], at });
  }

  /**
   * The unit at `indices`, or null if they lie off the layer, as padding does.
   * @param {string} layer
   * @param {number[]} indices
   * @returns {Unit | null}
   */
  unitAt(layer, indices) {
    const { shape } = this.layer(layer);
    const fits = (/** @type {number} */ size, /** @type {number} */ axis) =>
      Number.isInteger(indices[axis]) && indices[axis] >= 0 && indices[axis] < size;
    if (indices.length !== shape.length || !shape.every(fits)) return null;
    return { layer, at: indices.reduce((at, index, axis) => at * shape[axis] + index, 0) };
  }

  /**
   * A unit to start from: the middle of a map.
   * @param {Layer} layer
   * @param {number} [channel]
   */
  middleOf(layer, channel = 0) {
    const place = shapeAsMaps(layer).map((size, axis) => (axis ? size >> 1 : channel));
    return { layer: layer.name, at: offGrid(layer, place) };
  }

  /**
   * Each of the cells in storage order, with null for padding.
   * @param {Cells} cells
   */
  unitsIn({ layer, indices }) {
    const places = placesOf(indices, this.layer(layer).shape);
    return places.map((at) => (at === null ? null : { layer, at }));
  }

  /**
   * What a unit reads, in the order of its weights, with null for padding.
   * @param {Unit} unit
   */
  inputsOf(unit) {
    const layer = this.layer(unit.layer);
    if (kindOf(layer).edges === "none") return [];
    if (layer.kind === "reshape") return [this.unreshaped(unit)];
    const own = this.indicesOf(unit).map((index) => [index]);
    return stepBack(this.layers, layer, own).flatMap((cells) => this.unitsIn(cells));
  }

  /**
   * The receptive field: for the unit's own layer and each earlier one, the indices in its reach.
   * @param {Unit} unit
   * @returns {Map<string, number[][]>}
   */
  fieldOf(unit) {
    return fieldOf(this.layers, unit.layer, this.indicesOf(unit));
  }

  /**
   * The same unit in the nearest layer that is shown, going back through those that only pass it on.
   * @param {Unit} unit
   * @param {(name: string) => boolean} isShown
   * @returns {Unit | null}
   */
  standIn(unit, isShown) {
    if (isShown(unit.layer)) return unit;
    const layer = this.layer(unit.layer);
    if (layer.kind === "reshape") return this.standIn(this.unreshaped(unit), isShown);
    const passes = (layer.cellwise || kindOf(layer).passesOn) && layer.sources.length === 1;
    const [source] = passes ? this.inputsOf(unit) : [];
    const same = { layer: layer.sources[0], at: unit.at };
    return passes ? this.standIn(source ?? same, isShown) : null;
  }

  /**
   * The unit of another layer that lies most nearly where this one does.
   * @param {Unit} unit
   * @param {Layer} other
   * @returns {Unit}
   */
  counterpart(unit, other) {
    const { shape } = this.layer(unit.layer);
    if (sizeOf(shape) === sizeOf(other.shape)) return { layer: other.name, at: unit.at };
    if (shape.length !== other.shape.length) return this.middleOf(other);
    const indices = this.indicesOf(unit).map((index, axis) =>
      axis
        ? Math.floor(((index + 0.5) * other.shape[axis]) / shape[axis])
        : Math.min(index, other.shape[0] - 1),
    );
    return /** @type {Unit} */ (this.unitAt(other.name, indices));
  }
}
