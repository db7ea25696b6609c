/** The patches of the samples that excite a filter most, from the search that an export has made. */

import { folded } from "../../common/arrays.js";
import { thumbnail } from "../pictures/raster.js";
import { placesOf, unravel } from "../reads.js";
import { layerOf } from "./network.js";
import { channelOf, regionOf } from "./working.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {Patch, Sample} from "../engine.js" */
/** @import {Network} from "./network.js" */

/**
 * @param {Network} network
 * @param {{samples: Sample[], layers: Map<string, Tensor>}} winners for each channel of a layer and
 *   each rank: which sample, where in the map, and how strongly
 * @param {{name: string, index: number, side: number}} wanted
 * @param {(sample: string) => Promise<Tensor>} inputOf
 * @returns {Promise<Patch[]>}
 */
export async function patchesOf(network, { samples, layers }, { name, index, side }, inputOf) {
  const { shape, values } = channelOf(/** @type {Tensor} */ (layers.get(name)), index);
  const patches = [];
  for (const [number, place, value] of folded([...values], shape)) {
    if (!Number.isFinite(value)) break;
    const { id, label } = samples[number];
    const unit = [index, ...unravel(place, layerOf(network, name).shape.slice(1))];
    const region = regionOf(network.layers, name, unit);
    const input = await inputOf(id);
    const { top = 0, left = 0, bottom = -1, right = -1 } = region ?? {};
    const indices = [span(0, input.shape[0] - 1), span(top, bottom), span(left, right)];
    const inside = Float32Array.from(
      placesOf(indices, input.shape),
      (at) => input.values[Number(at)],
    );
    const small = thumbnail({ shape: indices.map(({ length }) => length), values: inside }, side);
    patches.push({
      sample: id,
      label,
      unit,
      value,
      region,
      pixels: folded([...small.values], small.shape),
    });
  }
  return patches;
}

/** @type {(first: number, last: number) => number[]} */
const span = (first, last) => Array.from({ length: last + 1 - first }, (_value, i) => first + i);
