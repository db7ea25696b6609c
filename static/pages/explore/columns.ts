/** Where the layers stand when they are side by side: in columns, and each branch in a lane. */

import { sum } from "../../common/arrays.ts";
import type { Layer } from "../../engine/engine.ts";
import { isMaps } from "../../engine/reads.ts";
import { kindOf } from "./kinds/kinds.ts";

/** Its `sources` are the nearest visible layers. */
type Visible = Layer & { whole: Layer; fold?: object };

/** As shares of a column's height. */
export type Lane = { top: number; height: number };

/**
 * Layers in columns, by their longest path from the input. A list that only passes on another
 * shares its column, and a skip that passes columns by lies lowest, where the wires run.
 */
export function columnsOf<T extends Visible>(layers: T[]) {
  const places: Map<string, { depth: number; isList: boolean }> = new Map();
  const columns: T[][] = [];
  for (const layer of layers) {
    const { whole, sources, fold } = layer;
    const deepest = Math.max(-1, ...sources.map((name) => places.get(name)?.depth ?? -1));
    const passesOn = kindOf(layer).passesOn && !fold;
    const shares = passesOn && places.get(whole.sources[0])?.isList;
    const depth = deepest + (shares ? 0 : 1);
    places.set(layer.name, { depth, isList: !isMaps(layer) && !shares });
    columns[depth] = [...(columns[depth] ?? []), layer];
  }
  const lanes = lanesOf(layers);
  const topOf = ({ name }: Layer) => lanes.get(name)?.top ?? 0;
  const next = ({ name }: Layer) =>
    Math.min(
      columns.length,
      ...layers.flatMap((one) => (one.sources.includes(name) && places.get(one.name)?.depth) || []),
    );
  return columns.map((column) => column.sort((a, b) => topOf(a) - topOf(b) || next(a) - next(b)));
}

/**
 * Where branches are stacked, as in an Inception module, they share out the lane of their join.
 * @returns only for the layers within such a branch
 */
export function lanesOf(layers: Layer[]): Map<string, Lane> {
  const read = layers.flatMap(({ sources }) => sources);
  const isReadOnce = (name: string) => read.indexOf(name) === read.lastIndexOf(name);
  const isJoin = ({ kind, sources }: Layer) => kind === "concat" && sources.every(isReadOnce);
  /** How many branches lie side by side within each layer's own. */
  const widths: Map<string, number> = new Map();
  const widthOf = (name: string) => widths.get(name) ?? 1;
  for (const layer of layers.filter(isJoin))
    widths.set(layer.name, sum(layer.sources.map(widthOf)));

  const lanes: Map<string, Lane> = new Map();
  for (const layer of layers.toReversed()) {
    const lane = lanes.get(layer.name) ?? { top: 0, height: 1 };
    let { top } = lane;
    for (const source of layer.sources) {
      const height = lane.height * (isJoin(layer) ? widthOf(source) / widthOf(layer.name) : 1);
      const other = lanes.get(source) ?? { top, height };
      const from = Math.min(top, other.top);
      const to = Math.max(top + height, other.top + other.height);
      lanes.set(source, { top: from, height: to - from });
      if (isJoin(layer)) top += height;
    }
  }
  return new Map([...lanes].filter(([, { height }]) => height < 0.999));
}
