"""The colour scales, shared by the pages and the PNG figures.

Values that cannot be negative use the upper half of the diverging scale, so that a ReLU is seen
to remove the blue.
"""

import math
from functools import cache
from typing import Literal

import numpy as np
from cmap import Colormap

from convscope.arrays import Bytes, Floats

Theme = Literal["light", "dark"]

# Both run from blue to red, which colour-blind viewers can tell apart, and have
# the page's own lightness at zero.
_DIVERGING = {"light": "colorbrewer:RdBu_r", "dark": "seaborn:icefire"}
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
    colormap = Colormap(_DIVERGING[theme], interpolation="linear")
    rgba = colormap(np.linspace(0, 1, 2 * HALF + 1), N=1021)
    return np.array(np.rint(rgba[:, :3] * 255), np.uint8)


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
