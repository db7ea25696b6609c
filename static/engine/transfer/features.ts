/** What the frozen MobileNet makes of a photo. */

import { split, type Tensor } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { once } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { pageOnly } from "../engine.ts";
import type { Pixels } from "../frame.ts";
import { resample, scaling } from "../pictures/raster.ts";
import { site } from "../site.ts";
import { inputOf, SIDE } from "./square.ts";

export const BASE = "mobilenet";
/** Its last maps. */
export const LAST = { name: "layer8.relu", count: 1280, side: 7, peak: 6 };
/** The network that starts from scratch takes photos at this size. */
export const SMALL_SIDE = 32;

export interface Features {
  /** The mean of each last map, which is all that the last layer reads. */
  means: Float32Array;
  /** Those maps, in 255ths of their peak. They are only for showing. */
  maps: Uint8Array;
  /** The input itself, reduced. */
  small: Tensor;
}

/** Why there are no features here, if there are none. */
export function lackOfBase() {
  if (site.networks?.[BASE]?.[""]) return "";
  return site.exported
    ? _(
        "This copy does not include MobileNetV2. Its maker can run convscope pull mobilenet, and export again.",
      )
    : _(
        "This needs MobileNetV2, which is not downloaded. Run convscope pull mobilenet on the server, and reload this page.",
      );
}

/** It never asks the server, so no photo leaves the browser. */
export const loadBase = once(async () => {
  if (lackOfBase()) throw new Refusal(lackOfBase());
  return pageOnly(BASE);
});

export async function featuresOf(square: Pixels): Promise<Features> {
  const input = inputOf(square);
  const engine = await loadBase();
  const tensor = [[Array.from(input.values)]];
  const { tensors } = await engine.activations({ tensor }, { layers: LAST.name });
  const { values } = tensors.get(LAST.name) as Tensor;
  const meanOf = (map: Float32Array) => map.reduce((total, value) => total + value) / map.length;
  const shrink = SMALL_SIDE / SIDE;
  return {
    means: Float32Array.from(split(values, LAST.count), meanOf),
    maps: new Uint8Array(values.map((value) => Math.round((255 * value) / LAST.peak))),
    small: resample(input, scaling(shrink, shrink), [SMALL_SIDE, SMALL_SIDE]),
  };
}
