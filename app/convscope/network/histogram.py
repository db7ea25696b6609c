"""How a layer's values are spread."""

import math
from dataclasses import dataclass

import numpy as np

from convscope.arrays import Floats

BINS = 24


@dataclass(frozen=True)
class Histogram:
    """`counts` are of equal bins from `low` to `high`, without the exact `zeros`."""

    low: float
    high: float
    counts: list[int]
    zeros: int
    positive: int


def histogram(values: Floats, signed: bool, least_peak: float) -> Histogram:
    """The range reaches `least_peak` at least, and is rounded up to two figures."""
    # After a ReLU, the zeros would dwarf all the rest.
    others = values[(values != 0) & np.isfinite(values)].astype(np.float64)
    peak = float(np.abs(others).max(initial=least_peak)) or 1.0
    step = 10.0 ** (math.floor(math.log10(peak)) - 1)
    high = float(f"{math.ceil(peak / step - 1e-4) * step:.3g}")
    low = -high if signed or others.min(initial=0) < 0 else 0.0
    counts, _ = np.histogram(others.clip(low, high), BINS, (low, high))
    return Histogram(low, high, counts.tolist(), int((values == 0).sum()), int((values > 0).sum()))
