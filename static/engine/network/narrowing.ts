/** The part of a layer that a request names, as the API's `layers` does. */

import { type Tensor, topPlaces, upTo } from "../../common/arrays.ts";
import { thumbnail } from "../pictures/raster.ts";
import { copyOf } from "./pass.ts";

/**
 * @param entries each is `name:channels:size:top:base`, or the start of that
 * @returns copies, with the channels that `top` chose
 */
export function narrowed(
  all: Map<string, Tensor>,
  entries: string[],
): { tensors: Map<string, Tensor>; channels: Record<string, number[]> } {
  const tensors = new Map();
  const chosen = {} as Record<string, number[]>;
  for (const entry of entries) {
    const [name, ranges, side, top, base] = entry.split(":");
    const whole = all.get(name) as Tensor;
    let tensor = whole;
    if (base) {
      const earlier = (all.get(base) as Tensor).values;
      tensor = copyOf(tensor);
      for (let i = 0; i < earlier.length; i++) tensor.values[i] -= earlier[i];
    }
    if (ranges || top) {
      const among = channelsIn(ranges, tensor.shape[0]);
      if (top) chosen[name] = mostActive(tensor, among, Number(top));
      tensor = gathered(tensor, chosen[name] ?? among);
    }
    tensor = thumbnail(tensor, side ? Number(side) : undefined);
    tensors.set(name, tensor === whole ? copyOf(whole) : tensor);
  }
  return { tensors, channels: chosen };
}

/** Such as `0-3+7`. */
function channelsIn(ranges: string, count: number): number[] {
  const spans = (ranges || `0-${count}`).split("+").map((span) => span.split("-").map(Number));
  return upTo(count).filter((i) => spans.some(([first, last = first]) => first <= i && i <= last));
}

function gathered({ shape, values }: Tensor, channels: number[]): Tensor {
  const run = values.length / shape[0];
  const kept = new Float32Array(channels.length * run);
  for (const [i, channel] of channels.entries())
    kept.set(values.subarray(channel * run, (channel + 1) * run), i * run);
  return { shape: shape.with(0, channels.length), values: kept };
}

/** Of some channels, the `count` whose maps vary most from place to place. */
function mostActive({ shape, values }: Tensor, among: number[], count: number): number[] {
  const run = values.length / shape[0];
  const spreads = among.map((channel) => {
    const first = values[channel * run];
    let total = 0;
    let squares = 0;
    for (let at = channel * run, end = at + run; at < end; at++) {
      const offset = values[at] - first;
      total += offset;
      squares += offset * offset;
    }
    return squares - total ** 2 / run;
  });
  return topPlaces(spreads, count).map((place) => among[place]);
}
