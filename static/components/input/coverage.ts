/** How much of the input a picture that the model makes is about. */

import type { Layer } from "../../engine/engine.ts";
import { isMaps } from "../../engine/reads.ts";

/**
 * The share of the input's rows, and of its columns, that the last layer covers. Windows without
 * padding lose a border, whereas a stride or a resize only changes the size of the cells.
 */
export function coverageOf(layers: Layer[]): number[] {
  return [1, 2].map((axis) => {
    const input = layers[0];
    const output = layers[layers.length - 1];
    // However it was made, a picture of the input's size is meant pixel for pixel.
    if (output.shape[axis] === input.shape[axis]) return 1;
    const known: Map<string, { size: number; share: number }> = new Map();
    for (const layer of layers.filter((one) => isMaps(one) || one.tokens)) {
      const sources = layer.sources.flatMap((name) => known.get(name) ?? []);
      const shares = sources.map(({ size, share }) => share * kept(layer, axis, size));
      known.set(layer.name, {
        size: layer.shape[axis],
        share: shares.length ? Math.min(...shares) : 1,
      });
    }
    return Math.min(1, known.get(output.name)?.share ?? 1);
  });
}

/** The layer's extent as a share of its source's. */
function kept(layer: Layer, axis: number, sourceSize: number): number {
  const ratio = layer.shape[axis] / sourceSize;
  if (layer.window) return ratio * layer.window.stride[axis - 1];
  if (layer.stamp) return ratio / layer.stamp.stride[axis - 1];
  const reach = layer.reads[0][axis];
  const isCrop = isMaps(layer) && layer.kind === "reshape" && reach?.axis === axis && !reach.taps;
  return isCrop || layer.function === "pad" ? ratio : 1;
}
