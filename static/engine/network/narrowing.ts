/** The part of a layer that a request names, as the API's `layers` does. */

import { split, sum, type Tensor, topPlaces, upTo } from "../../common/arrays.ts";
import { thumbnail } from "../pictures/raster.ts";
import { outputOf, type Run } from "./network.ts";

/**
 * @param entries each is `name:channels:size:top:base`, or the start of that
 * @returns with the channels that `top` chose
 */
export function narrowed(
  run: Run,
  entries: string[],
): { tensors: Map<string, Tensor>; channels: Record<string, number[]> } {
  const tensors = new Map();
  const chosen = {} as Record<string, number[]>;
  for (const entry of entries) {
    const [name, ranges, side, top, base] = entry.split(":");
    let tensor = outputOf(run, name);
    if (base) {
      const earlier = outputOf(run, base).values;
      tensor = { ...tensor, values: tensor.values.map((value, i) => value - earlier[i]) };
    }
    if (ranges || top) {
      const among = channelsIn(ranges, tensor.shape[0]);
      if (top) chosen[name] = mostActive(tensor, among, Number(top));
      tensor = gathered(tensor, chosen[name] ?? among);
    }
    tensors.set(name, thumbnail(tensor, side ? Number(side) : undefined));
  }
  return { tensors, channels: chosen };
}

/** Such as `0-3+7`. */
function channelsIn(ranges: string, count: number): number[] {
  const spans = (ranges || `0-${count}`).split("+").map((span) => span.split("-").map(Number));
  return upTo(count).filter((i) => spans.some(([first, last = first]) => first <= i && i <= last));
}

function gathered({ shape, values }: Tensor, channels: number[]): Tensor {
  const maps = split(values, shape[0]);
  const kept = new Float32Array(channels.length * maps[0].length);
  for (const [i, channel] of channels.entries()) kept.set(maps[channel], i * maps[0].length);
  return { shape: shape.with(0, channels.length), values: kept };
}

/** Of some channels, the `count` whose maps vary most from place to place. */
function mostActive({ shape, values }: Tensor, among: number[], count: number): number[] {
  const maps = split(values, shape[0]);
  const spreads = among.map((channel) => {
    const map = [...maps[channel]];
    const mean = sum(map) / map.length;
    return sum(map.map((value) => (value - mean) ** 2));
  });
  return topPlaces(spreads, count).map((place) => among[place]);
}
