/** What moving an input does to a network's maps, and to its answer. */

import { argmax, folded, sum, type Tensor, upTo } from "../../common/arrays.ts";
import type { LayerMove, Moved, Shifts } from "../api.d.ts";
import type { Job } from "../jobs.ts";
import type { Fitted } from "../pictures/fit.ts";
import { motionOf, type Transform, transformed } from "../pictures/input.ts";
import { type Affine, chain, inverse, warp } from "../pictures/raster.ts";
import { isMaps } from "../reads.ts";
import { layerOf, type Network } from "./network.ts";
import { forward } from "./pass.ts";
import { logitsOf, read, sharesOf } from "./reading.ts";
import { channelOf } from "./working.ts";

export function moved(
  network: Network,
  still: Fitted,
  transform: Transform,
  names: string[],
): Moved {
  const [before, after] = [still, transformed(network, still, transform)].map((one) =>
    read(network, one, names),
  );
  const motion = motionOf(network, transform);
  const layers = [...before.tensors].map(([name, old]) =>
    compare(network, name, old, after.tensors.get(name) as Tensor, motion),
  );
  return { before: before.prediction, prediction: after.prediction, layers };
}

function compare(
  network: Network,
  name: string,
  old: Tensor,
  now: Tensor,
  motion: Affine,
): LayerMove {
  const change = distance(old.values, now.values);
  const unknown = { name, change, stride: null, mismatch: null, channel: null };
  if (!isMaps(layerOf(network, name)))
    return { ...unknown, before: [...old.values], after: [...now.values] };
  const [count, ...size] = old.shape;
  const channel = argmax(upTo(count).map((map) => variance([...channelOf(old, map).values])));
  const [before, after] = [old, now].map((maps) =>
    folded([...channelOf(maps, channel).values], size),
  );
  const field = network.fields[name];
  if (!field) return { ...unknown, channel, before, after };
  // The same motion, counted in this layer's cells.
  const [top, left] = field.size.map((span, i) => (span - field.stride[i]) / 2 - field.padding[i]);
  const toInput = [field.stride[1], 0, 0, field.stride[0], left, top];
  const own = chain(toInput, motion, inverse(toInput));
  const ones = { shape: [1, ...size], values: new Float32Array(size[0] * size[1]).fill(1) };
  const inside = warp(ones, own).values;
  const mismatch = distance(
    warp(old, own).values,
    now.values,
    (at) => inside[at % inside.length] > 0.9999,
  );
  const stride = field.stride as [number, number];
  return { name, change, stride, mismatch, channel, before, after };
}

function variance(values: number[]) {
  const mean = sum(values) / values.length;
  return sum(values.map((value) => (value - mean) ** 2)) / values.length;
}

/** 0 if they are equal, and 1 if they have nothing in common. Null if both are all zeros. */
function distance(
  one: Float32Array,
  other: Float32Array,
  counts: (at: number) => boolean = () => true,
): number | null {
  let error = 0;
  let length = 0;
  for (let at = 0; at < one.length; at++) {
    if (!counts(at)) continue;
    error += (one[at] - other[at]) ** 2;
    length += one[at] ** 2 + other[at] ** 2;
  }
  return length ? Math.sqrt(error / length) : null;
}

/** What the network reads at every shift, in place of the transform's own. */
export function* shifts(
  network: Network,
  still: Fitted,
  transform: Transform,
  { target, reach }: { target: number; reach: number },
): Job<Shifts> {
  const offsets = upTo(2 * reach + 1).map((i) => i - reach);
  const found = [];
  for (const dy of offsets) {
    for (const dx of offsets) {
      const input = transformed(network, still, { ...transform, dx, dy });
      found.push(sharesOf(network, logitsOf(forward(network, input))));
      yield found.length / offsets.length ** 2;
    }
  }
  const shape = [offsets.length, offsets.length];
  return {
    prediction: read(network, still).prediction,
    target,
    offsets,
    probabilities: folded(
      found.map((each) => each[target]),
      shape,
    ),
    indices: folded(found.map(argmax), shape),
  };
}
