/** The patches of the samples that excite a filter most. */

import { folded, type Tensor } from "../../common/arrays.ts";
import { thumbnail } from "../pictures/raster.ts";
import { placesOf, unravel } from "../reads.ts";
import type { Patch, Winner } from "../types.ts";
import { layerOf, type Network } from "./network.ts";
import { regionOf } from "./working.ts";

/** @param winners strongest first */
export async function patchesOf(
  network: Network,
  winners: Winner[],
  { name, index, side }: { name: string; index: number; side: number },
  inputOf: (sample: string) => Promise<Tensor>,
): Promise<Patch[]> {
  const patches = [];
  for (const { id, label, place, value } of winners) {
    if (!Number.isFinite(value)) break;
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

const span = (first: number, last: number): number[] =>
  Array.from({ length: last + 1 - first }, (_value, i) => first + i);
