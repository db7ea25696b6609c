/** Which units feed which, looked up in the graph's description. Never touches the page. */

import { sizeOf, upTo } from "../common/arrays.js";

/** @import {Graph, Layer} from "../common/api.js" */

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
  /** The last learned layer and those after it. Before that, no unit stands for a class. */
  #last;

  /** @param {Graph} graph */
  constructor({ layers, classes, mean, std }) {
    this.layers = layers;
    this.classes = classes;
    this.input = layers[0];
    this.mean = mean;
    this.std = std;
    this.#byName = new Map(layers.map((layer) => [layer.name, layer]));
    const learned = Math.max(0, layers.findLastIndex(hasFilters));
    this.#last = new Set(layers.slice(learned).map(({ name }) => name));
  }

  /** @param {string} name */
  layer(name) {
    return /** @type {Layer} */ (this.#byName.get(name));
  }

  /**
   * Whether the layer has one unit for each class.
   * @param {Layer} layer
   */
  isClasses(layer) {
    const isAsMany = !isMaps(layer) && sizeOf(layer.shape) === this.classes.length;
    return isAsMany && this.#last.has(layer.name);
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
    if (layer.kind === "other") return [];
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
    const { kind, cellwise, sources } = this.layer(unit.layer);
    const passes = (cellwise || kind === "flatten") && sources.length === 1;
    return passes ? this.standIn({ layer: sources[0], at: unit.at }, isShown) : null;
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
   * @param {number[][]} indices
   * @returns {Cells[]}
   */
  #stepBack({ kind, cellwise, shape, sources: names, taps, groups }, indices) {
    const sources = names.map((name) => this.layer(name));
    const [first, ...rest] = indices;
    if (taps) {
      const count = groups ?? shape[0]; // A pool keeps each channel to itself.
      const [made, taken] = [shape[0] / count, sources[0].shape[0] / count];
      const own = distinct(first.map((channel) => Math.floor(channel / made)));
      const channels = own.flatMap((group) => upTo(taken).map((i) => group * taken + i));
      const places = [taps.rows, taps.columns].map((table, axis) =>
        distinct(rest[axis].flatMap((index) => table[index])),
      );
      return [{ layer: names[0], indices: [channels, ...places] }];
    }
    if (cellwise) return names.map((layer) => ({ layer, indices }));
    switch (kind) {
      case "flatten": {
        const each = sources[0].shape;
        const axes = each.map((size, axis) => {
          const run = sizeOf(each.slice(axis + 1));
          return distinct(first.map((at) => Math.floor(at / run) % size));
        });
        return [{ layer: names[0], indices: axes }];
      }
      case "concat": {
        let end = 0;
        return sources.flatMap(({ name, shape: [count] }) => {
          end += count;
          const own = first.map((i) => i - end + count).filter((i) => i >= 0 && i < count);
          return own.length ? [{ layer: name, indices: [own, ...rest] }] : [];
        });
      }
      default:
        return sources.map((source) => ({ layer: source.name, indices: source.shape.map(upTo) }));
    }
  }
}

/** @param {Layer} layer */
export const hasFilters = ({ kind }) => kind === "conv" || kind === "linear";

/**
 * Maps of one cell each count as a list.
 * @param {Layer} layer
 */
export const isMaps = ({ shape }) => shape.length === 3 && shape[1] * shape[2] > 1;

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
