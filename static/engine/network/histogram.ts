/** How a layer's values are spread. */

import { clamp } from "../../common/arrays.ts";
import type { Histogram, Layer } from "../types.ts";

const BINS = 24;

/** The range reaches the layer's typical peak at least, and is rounded up to two figures. */
export function histogramOf(
  values: Float32Array,
  { signed, typical_peak: usual }: Layer,
): Histogram {
  // After a ReLU, the zeros would dwarf all the rest.
  const others = values.filter((value) => value !== 0);
  const peak = others.reduce((most, value) => Math.max(most, Math.abs(value)), usual) || 1;
  const step = 10 ** (Math.floor(Math.log10(peak)) - 1);
  const high = Number((Math.ceil(peak / step - 1e-4) * step).toPrecision(3));
  const positive = others.filter((value) => value > 0).length;
  const low = signed || positive < others.length ? -high : 0;
  const counts = new Array(BINS).fill(0);
  for (const value of others)
    counts[clamp(Math.floor(((value - low) / (high - low)) * BINS), 0, BINS - 1)]++;
  return { low, high, counts, zeros: values.length - others.length, positive };
}
