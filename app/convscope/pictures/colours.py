"""The colour scales, shared by the pages and the PNG figures.

Values that cannot be negative use the upper half of the diverging scale, so that a ReLU is seen
to remove the blue.
"""

import math
from functools import cache
from typing import Literal

import numpy as np

from convscope.arrays import Bytes, Floats

Theme = Literal["light", "dark"]

# Both run from blue to red, which colour-blind viewers can tell apart, and have nearly the page's
# own lightness at zero. Most values of a map are small, so the colours leave zero quickly.
_STOPS = (-1, -0.6, -0.22, 0, 0.22, 0.6, 1)
_DIVERGING = {
    "light": ("#0a2463", "#1a5fd4", "#6aaaf4", "#e9edf3", "#f99b5f", "#d92f1c", "#650a26"),
    "dark": ("#b5edff", "#3f93f5", "#24509e", "#181c26", "#93321f", "#f46a2c", "#ffe9a6"),
}
HALF = 127
COLOUR_SHARE = 0.98
"""Of weights that are drawn as colours, this share lies within the scale."""


def limit_of(values: Floats, floor: float = 0.0) -> float:
    """The end of a scale, rounded up to two figures as `limitOf` in the pages rounds it."""
    peak = max(float(np.abs(values).max(where=np.isfinite(values), initial=0)), floor)
    if not peak:
        return 1.0
    step = 10.0 ** (math.floor(math.log10(peak)) - 1)
    return math.ceil(peak / step - 1e-4) * step


def colour_limit(weights: Floats) -> float:
    """All would be near grey if the largest set the scale. Of many, the pages take a sample."""
    sizes = np.abs(weights).ravel()[:: 11 if weights.size > 16_384 else 1]
    return limit_of(np.quantile(sizes, [COLOUR_SHARE], method="lower"))


@cache
def diverging(theme: Theme) -> Bytes:
    """255 RGB colours from most negative to most positive; entry 127 is zero."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in _DIVERGING[theme]])
    levels = np.linspace(-1, 1, 2 * HALF + 1)
    planes = [np.interp(levels, _STOPS, plane) for plane in stops.T]
    return np.array(np.rint(np.stack(planes, axis=-1)), np.uint8)


def colourise(values: Floats, limit: float) -> Bytes:
    """The light theme's colour for each value, on a scale from -limit to limit."""
    levels = np.rint(np.clip(values / limit, -1, 1) * HALF).astype(int) + HALF
    colours: Bytes = diverging("light")[levels]
    return colours


def as_colour(weights: Floats, limit: float) -> Bytes:
    """Weights for red, green and blue (H×W×3) as those colours, with zero as middle grey."""
    colours: Bytes = np.rint((np.clip(weights / limit, -1, 1) + 1) * 127.5).astype(np.uint8)
    return colours


def as_grey(values: Floats, limit: float) -> Bytes:
    """From black at 0 to white at `limit`."""
    colours: Bytes = np.rint(np.clip(values / limit, 0, 1) * 255).astype(np.uint8)
    return colours[..., None].repeat(3, axis=-1)
