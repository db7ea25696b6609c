/** What moving an input does to a network's maps, and to its answer. */

import { argmax, folded, sum, upTo } from "../../common/arrays.js";
import { motionOf, transformed } from "../pictures/input.js";
import { chain, inverse, warp } from "../pictures/raster.js";
import { isMaps } from "../reads.js";
import { forward, layerOf, logitsOf, outputOf, read, sharesOf } from "./network.js";
import { channelOf } from "./working.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {LayerMove, Moved, Shifts} from "../api.js" */
/** @import {Fitted} from "../pictures/fit.js" */
/** @import {Transform} from "../pictures/input.js" */
/** @import {Affine} from "../pictures/raster.js" */
/** @import {Job} from "../jobs.js" */
/** @import {Network} from "./network.js" */

/** @type {(network: Network, still: Fitted, transform: Transform, names: string[]) => Moved} */
export function moved(network, still, transform, names) {
  const [before, after] = [still, transformed(network, still, transform)].map((one) =>
    read(network, one),
  );
  const motion = motionOf(network, transform);
  const layers = names.map((name) =>
    compare(network, name, outputOf(before.run, name), outputOf(after.run, name), motion),
  );
  return { before: before.prediction, prediction: after.prediction, layers };
}

/** @type {(network: Network, name: string, old: Tensor, now: Tensor, motion: Affine) => LayerMove} */
function compare(network, name, old, now, motion) {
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
  const stride = /** @type {[number, number]} */ (field.stride);
  return { name, change, stride, mismatch, channel, before, after };
}

/** @param {number[]} values */
function variance(values) {
  const mean = sum(values) / values.length;
  return sum(values.map((value) => (value - mean) ** 2)) / values.length;
}

/**
 * 0 if they are equal, and 1 if they have nothing in common. Null if both are all zeros.
 * @type {(one: Float32Array, other: Float32Array, counts?: (at: number) => boolean) => number | null}
 */
function distance(one, other, counts = () => true) {
  let [error, length] = [0, 0];
  for (let at = 0; at < one.length; at++) {
    if (!counts(at)) continue;
    error += (one[at] - other[at]) ** 2;
    length += one[at] ** 2 + other[at] ** 2;
  }
  return length ? Math.sqrt(error / length) : null;
}

/**
 * What the network reads at every shift, in place of the transform's own.
 * @param {Network} network
 * @param {Fitted} still
 * @param {Transform} transform
 * @param {{target: number, reach: number}} question
 * @returns {Job<Shifts>}
 */
export function* shifts(network, still, transform, { target, reach }) {
  const offsets = upTo(2 * reach + 1).map((i) => i - reach);
  const found = [];
  for (const dy of offsets) {
    for (const dx of offsets) {
      const input = transformed(network, still, { ...transform, dx, dy });
      found.push(sharesOf(network, logitsOf(network, forward(network, input))));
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
