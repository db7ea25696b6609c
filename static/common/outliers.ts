/** Maps that would leave the rest of their layer blank. `pictures/outliers.py` has the same rule. */

/** An outlier's peak is more than this many times that of every map that is none. */
const GAP = 4;
/** As a share of the maps. */
const MOST_OUTLIERS = 0.25;
/** Below this share of the widest map's range, a map holds only noise. */
const NOISE = 1e-3;

export type Range = [low: number, high: number];

/** Of the finite values from `start` up to `end`. */
export function rangeOf(values: ArrayLike<number>, start = 0, end = values.length): Range {
  let low = Infinity;
  let high = -Infinity;
  for (let i = start; i < end; i++) {
    const value = values[i];
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

/**
 * The largest magnitude, but for outliers among the maps.
 * @param maps how many equal runs the values have
 * @param usual a map is no outlier if it is near this peak. Where that is not known, a map is none
 * merely because the others hold noise.
 */
export function peakOfMaps(values: ArrayLike<number>, maps: number, usual?: number) {
  const run = values.length / maps;
  let peaks = new Float64Array(maps);
  let widest = 0;
  for (let map = 0; map < maps; map++) {
    const [low, high] = rangeOf(values, map * run, (map + 1) * run);
    peaks[map] = Math.max(high, -low);
    widest = Math.max(widest, high - low);
  }
  peaks.sort().reverse();
  if (usual === undefined) {
    const noise = NOISE * (widest || peaks[0]);
    peaks = peaks.filter((peak) => peak >= noise);
  }
  const most = Math.min(Math.ceil(MOST_OUTLIERS * peaks.length), peaks.length - 1);
  for (let count = most; count > 0; count--)
    if (peaks[count - 1] > GAP * Math.max(peaks[count], usual ?? 0)) return peaks[count];
  return peaks[0];
}
