/** The newest values and the weights, and the colour scale on which each is shown. */

import { argmax, sizeOf, split } from "../../common/arrays.ts";
import { GREY, limitOf, limitOfMost } from "../../common/colours.ts";
import { peakOfMaps, type Range, rangeOf } from "../../common/outliers.ts";
import { signedScale, unsignedScale } from "../../common/palette.ts";
import type { Engine, Layer, Reading } from "../../engine/engine.ts";
import { placeOnGrid, shapeAsMaps } from "../../engine/maps.ts";
import { isMaps } from "../../engine/reads.ts";
import type { Store } from "./store.ts";
import {
  entryOf,
  isReduced,
  isWhole,
  unitOfCell,
  type VisibleLayer,
  type VisibleLayers,
} from "./visible-layers.ts";
import { Weights } from "./weights.ts";
import type { Unit, Wiring } from "./wiring.ts";

export type Fetched = Reading & { asked: VisibleLayer[]; derived?: Derived };

/** The units that a unit's edges lead to. `share` is a weight's, of its scale. */
export type Links = { links: { unit: Unit | null; share: number }[]; isWeighted: boolean };

/** What the layers can show in place of their values. */
export interface Derived extends ActivationCache {
  /** What the colours above and below zero mean. */
  key: string[];
  /** @param name of a layer */
  covers(name: string): boolean;
  /** The units that its edges lead to, if not its inputs. */
  readers?(unit: Unit): Links;
}

/** As they are painted. */
type Kernels = Pick<Weights, "version" | "from" | "limit" | "colourLimit">;

/**
 * A map's own scale reaches this share of its layer's typical peak, so that noise stays faint. The
 * maps of a layer that is too large to show whole differ far more.
 */
const MAP_FLOOR = { whole: 0.1, part: 0.02 };
/** A layer too large to show whole has a long tail of values; its scale holds this share of them. */
const PART_SHARE = 0.997;
const TOKEN_SHARE = 0.97;

type Sources = { engine: Engine; wiring: Wiring; store: Store; visibleLayers: VisibleLayers };

export class ActivationCache {
  weights;
  /** Gradients, or the change that a step made, shown in place of the values. */
  derived: Derived | undefined;

  #held: Map<string, { visible: VisibleLayer; values: Float32Array; limit: number }> = new Map();
  #parts;

  constructor(parts: Sources, weights = new Weights(parts)) {
    this.#parts = parts;
    this.weights = weights;
  }

  /** What is painted for a layer. */
  of({ name }: { name: string }): ActivationCache {
    return this.derived?.covers(name) ? this.derived : this;
  }

  get kernels(): Kernels {
    return this.weights;
  }

  get signed() {
    return signedScale();
  }

  /** All that it takes to paint what is visible. */
  async fetch(input: object, ask: Engine["activations"]): Promise<Fetched> {
    const { asked, query } = this.#parts.visibleLayers.request;
    const [reading] = await Promise.all([
      ask(input, query ? { layers: query, dtype: "mixed", grid: "true" } : {}),
      ...asked.map((visible) => this.weights.loadKernels(visible)),
    ]);
    return { ...reading, asked };
  }

  /** @returns whether every layer ran as the graph describes */
  take({ tensors, channels, asked, derived }: Omit<Fetched, "prediction">): boolean {
    this.derived = derived;
    this.#held.clear();
    for (const visible of asked) {
      const values = tensors.get(visible.name)?.values;
      Object.assign(visible.channels, channels?.[visible.name]);
      if (values)
        this.#held.set(visible.name, { visible, values, limit: limitFor(visible, values) });
    }
    return this.#held.size === asked.length;
  }

  /** Nothing, until this very part has come. */
  values(visible: VisibleLayer) {
    const held = this.#held.get(visible.name);
    return held && entryOf(held.visible) === entryOf(visible) ? held.values : undefined;
  }

  /** Nothing, unless its exact value is here. */
  value({ layer, at }: Unit): number | undefined {
    const held = this.#held.get(layer);
    if (!held) return undefined;
    const [channel, ...place] = placeOnGrid(held.visible.whole, at);
    const sides = held.visible.shape.slice(1);
    const cell = place.reduce((within, index, axis) => within * sides[axis] + index, 0);
    return place.length === sides.length ? this.#exactMap(layer, channel)?.[cell] : undefined;
  }

  #exactMap(name: string, channel: number): Float32Array | undefined {
    const { visible, values } = this.#held.get(name) ?? {};
    const index = visible?.channels.indexOf(channel) ?? -1;
    if (!visible || index < 0 || isReduced(visible) || visible.base) return undefined;
    const run = sizeOf(visible.shape.slice(1));
    return values?.subarray(index * run, (index + 1) * run);
  }

  /**
   * The unit with the largest value among those that are here; failing that, the middle one.
   * @param channel the map to look in
   */
  activeUnit(layer: Layer, channel?: number): Unit {
    const held = this.#held.get(layer.name);
    const usual = this.#parts.wiring.middleOf(layer, channel);
    if (!held) return usual;
    const { visible, values } = held;
    const run = sizeOf(visible.shape.slice(1));
    const start = channel === undefined ? 0 : visible.channels.indexOf(channel) * run;
    if (start < 0) return usual;
    const own = channel === undefined ? values : values.subarray(start, start + run);
    return { layer: layer.name, at: unitOfCell(visible, start + argmax(own)) };
  }

  /**
   * One map, exactly.
   * @param input what to ask the engine with, if the map is not here
   */
  async map(layer: Layer, channel: number, input: object) {
    const { name } = layer;
    const query = { layers: `${name}:${channel}`, grid: "true" };
    return (
      this.#exactMap(name, channel) ??
      (await this.#parts.engine.activations(input, query)).tensors.get(name)?.values ??
      new Float32Array(sizeOf(shapeAsMaps(layer).slice(1)))
    );
  }

  /** @param isDark by default, as the theme is */
  scale({ kind, signed }: Layer, isDark?: boolean) {
    if (kind === "input" && !signed) return GREY;
    return signed ? signedScale(isDark) : unsignedScale(isDark);
  }

  /** The least limit for values that are drawn alone. Those of a small layer keep its scale. */
  floor(layer: Layer) {
    const held = this.#held.get(layer.name);
    if (layer.tokens) return 0;
    return held && isWhole(held.visible)
      ? held.limit
      : limitOf([MAP_FLOOR.part * layer.typical_peak]);
  }

  /** For some of a layer's maps that are drawn together, on a scale that no outlier sets. */
  limitOfMaps(layer: Layer, values: ArrayLike<number>, maps: number) {
    const floor = this.floor(layer);
    return limitOf([peakOfMaps(values, maps, Math.max(floor, usualPeakOf(layer)))], floor);
  }

  /** Of the values that the layer's legend stands for. Where each map has a scale, none is beyond it. */
  range(visible: VisibleLayer): Range | undefined {
    const values = this.values(visible);
    const isOwn = this.#parts.store.get("scale") === "map" && isMaps(visible);
    return values && !isOwn ? rangeOf(values) : undefined;
  }

  /** The limits under the chosen scale: one for each map, or one for them all. */
  limits(visible: VisibleLayer): number[] {
    const scale = this.#parts.store.get("scale");
    const values = this.values(visible);
    const own = this.#held.get(visible.name)?.limit ?? limitOf([visible.typical_peak]);
    if (visible.fixed_scale || !values) return [own];
    if (scale === "network") {
      const free = [...this.#held.values()].filter((held) => !held.visible.fixed_scale);
      return [Math.max(...free.map(({ limit }) => limit))];
    }
    if (scale === "layer" || !isMaps(visible)) return [own];
    const floor = MAP_FLOOR[isWhole(visible) ? "whole" : "part"] * visible.typical_peak;
    return split(values, visible.shape[0]).map((map) => limitOf(map, floor));
  }
}

/**
 * What an outlier must lie far beyond. An input has none, and nor have numbers of no typical size,
 * such as gradients: their small ones may be noise.
 */
const usualPeakOf = ({ typical_peak: peak, fixed_scale, kind }: Layer) =>
  peak && !fixed_scale && kind !== "input" ? peak : Infinity;

function limitFor(visible: VisibleLayer, values: Float32Array) {
  if (visible.fixed_scale) return limitOf(values, 1);
  const [maps] = visible.shape;
  if (visible.tokens?.length === 1)
    return Math.min(limitOfMost(values, TOKEN_SHARE), limitOf([peakOfMaps(values, maps)]));
  const peak = peakOfMaps(values, maps, usualPeakOf(visible));
  if (isWhole(visible)) return limitOf([peak], visible.typical_peak);
  const floor = MAP_FLOOR.whole * visible.typical_peak;
  return Math.min(limitOfMost(values, PART_SHARE, floor), limitOf([peak], floor));
}
