"""Maps that would leave the rest of their layer blank. `common/outliers.ts` has the same rule."""

import math

import numpy as np

from convscope.arrays import Floats

GAP = 4
"""An outlier's peak is more than this many times that of every map that is none."""
MOST_OUTLIERS = 0.25
"""As a share of the maps."""
NOISE = 1e-3
"""Below this share of the widest map's range, a map holds only noise."""


def peak_of_maps(values: Floats, usual: float | None = None) -> float:
    """The largest magnitude, but for outliers among the maps, which lie along the first axis.

    A map is no outlier if it is near the `usual` peak. Where that is not known, a map is none
    merely because the others hold noise.
    """
    maps = np.atleast_1d(values)
    maps = np.where(np.isfinite(maps), maps, 0).reshape(len(maps), -1)
    highs, lows = maps.max(axis=1).astype(float), maps.min(axis=1).astype(float)
    peaks = np.sort(np.maximum(highs, -lows))[::-1]
    if usual is None:
        widest = (highs - lows).max() or peaks[0]
        peaks = peaks[peaks >= NOISE * widest]
    for count in range(min(math.ceil(MOST_OUTLIERS * len(peaks)), len(peaks) - 1), 0, -1):
        if peaks[count - 1] > GAP * max(peaks[count], usual or 0):
            return abs(float(peaks[count]))
    return abs(float(peaks[0]))
