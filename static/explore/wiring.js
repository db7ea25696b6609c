/** Which units feed which, looked up in the graph's description. Never touches the page. */

import { sizeOf, upTo } from "../common/arrays.js";
import { kindOf } from "./kinds/kinds.js";

/** @import {Graph, Layer} from "../engine/engine.js" */

/**
 * `at` counts through the layer's values in storage order.
 * @typedef {{layer: string, at: number}} Unit
 */

/**
 * Units of one layer: every combination of these indices, with a list for each axis.
 * @typedef {{layer: string, indices: number[][]}} Cells
 */

export class Wiring {
  #byName;

  /** @param {Graph} graph */
  constructor({ layers, classes, mean, std }) {
    this.layers = layers;
    this.classes = classes;
    this.input = layers[0];
    this.mean = mean;
    this.std = std;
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
  middleOf({ name, shape }, channel = 0) {
    const indices = shape.map((size, axis) => (axis ? size >> 1 : channel));
    return /** @type {Unit} */ (this.unitAt(name, indices));
  }

  /**
   * Each of the cells in storage order, with null for padding.
   * @param {Cells} cells
   */
  unitsIn({ layer, indices }) {
    const lengths = indices.map((axis) => axis.length);
    return upTo(sizeOf(lengths)).map((i) => {
      const own = unravel(i, lengths).map((place, axis) => indices[axis][place]);
      return this.unitAt(layer, own);
    });
  }

  /**
   * What a unit reads, in the order of its weights, with null for padding.
   * @param {Unit} unit
   */
  inputsOf(unit) {
    const layer = this.layer(unit.layer);
    if (kindOf(layer).edges === "none") return [];
    const own = this.indicesOf(unit).map((index) => [index]);
    return this.#stepBack(layer, own).flatMap((cells) => this.unitsIn(cells));
  }

  /**
   * The receptive field: for the unit's own layer and each earlier one, the indices in its reach.
   * @param {Unit} unit
   * @returns {Map<string, number[][]>}
   */
  fieldOf(unit) {
    const seen = new Map([[unit.layer, this.indicesOf(unit).map((index) => [index])]]);
    for (const later of this.layers.toReversed()) {
      const own = seen.get(later.name);
      for (const { layer, indices } of own ? this.#stepBack(later, own) : []) {
        const { shape } = this.layer(layer);
        const real = indices.map((along, axis) => along.filter((i) => i >= 0 && i < shape[axis]));
        if (real.some((along) => !along.length)) continue;
        const known = seen.get(layer);
        seen.set(
          layer,
          real.map((along, axis) => distinct([...along, ...(known?.[axis] ?? [])])),
        );
      }
    }
    return seen;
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
    const passes = (layer.cellwise || kindOf(layer).passesOn) && layer.sources.length === 1;
    return passes ? this.standIn({ layer: layer.sources[0], at: unit.at }, isShown) : null;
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

  /**
   * @param {Layer} layer
   * @param {number[][]} own
   * @returns {Cells[]}
   */
  #stepBack({ sources, reads }, own) {
    const each = sources.map((layer, source) => ({
      layer,
      indices: this.layer(layer).shape.map((size, axis) => reached(reads[source][axis], own, size)),
    }));
    return each.filter(({ indices }) => indices.every((along) => along.length));
  }
}

/**
 * The indices that some units read on one axis of a source, as the description gives them.
 * @param {Layer["reads"][0][0]} reach
 * @param {number[][]} own
 * @param {number} size
 */
function reached({ axis, offset, taps, every }, own, size) {
  if (typeof axis !== "number") return upTo(size);
  if (!taps) return own[axis].map((i) => i + (offset ?? 0)).filter((i) => i >= 0 && i < size);
  const rows = distinct(own[axis].map((i) => Math.floor(i / (every ?? 1)) % taps.length));
  return distinct(rows.flatMap((row) => taps[row]));
}

/**
 * Maps of one cell each count as a list.
 * @param {Layer} layer
 */
export const isMaps = ({ axes, shape }) => axes[1] === "row" && shape[1] * shape[2] > 1;

/**
 * @param {number} at
 * @param {number[]} shape
 */
function unravel(at, shape) {
  return shape.map((size, axis) => Math.floor(at / sizeOf(shape.slice(axis + 1))) % size);
}

/** @param {number[]} numbers */
function distinct(numbers) {
  return [...new Set(numbers)].sort((a, b) => a - b);
}
