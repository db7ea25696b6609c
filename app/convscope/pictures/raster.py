"""Grey rasters, and resampling one through an affine map.

Coordinates are continuous: pixel (row, column) covers x from column to column + 1, and y points
down.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from convscope.arrays import Floats


class Affine(NamedTuple):
    """(x, y) -> (ax + cy + e, bx + dy + f), in the order of the browser's DOMMatrix."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @classmethod
    def scaling(cls, x: float, y: float) -> Affine:
        return cls(a=x, d=y)

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    @property
    def is_upright(self) -> bool:
        """Whether it only scales and shifts."""
        return not (self.b or self.c or self.a < 0 or self.d < 0)

    def then(self, later: Affine) -> Affine:
        a, b, c, d, e, f = later
        return Affine(
            a * self.a + c * self.b,
            b * self.a + d * self.b,
            a * self.c + c * self.d,
            b * self.c + d * self.d,
            a * self.e + c * self.f + e,
            b * self.e + d * self.f + f,
        )

    def inverse(self) -> Affine:
        a, b, c, d, e, f = self
        return Affine(*(v / self.determinant for v in (d, -b, -c, a, c * f - d * e, b * e - a * f)))


@dataclass(frozen=True)
class Raster:
    """Grey values in 0–1, standing for a pad or picture of `size` (width, height).

    A large picture is kept smaller than it is, and of a pad only the part with ink is kept.
    """

    values: Floats
    size: tuple[int, int]
    to_source: Affine
    """From the array's pixels to pad or picture coordinates."""


@dataclass(frozen=True)
class Ink(Raster):
    """A raster in which 0 is paper and 1 is ink. Lengths count the array's pixels."""

    pen: float
    """The typical width of a line."""

    smallest: float = 0.0
    """Ink that spans less than this is enlarged no further."""


def resample(values: Floats, affine: Affine, shape: tuple[int, int], blur: float = 0.0) -> Floats:
    """Carry `values` through `affine` onto a grid of `shape`; all outside them counts as 0.

    Each result is the mean over its own area, so a hairline cannot fall between samples and the
    result moves smoothly with `affine`. `blur` widens that area, in pixels of the result.
    A stack of grids can be scaled and shifted, but not turned.
    """
    if not affine.is_upright:
        values, affine = _upright(values, affine, shape)
    down = _overlaps(shape[0], values.shape[-2], affine.d, affine.f, blur)
    across = _overlaps(shape[1], values.shape[-1], affine.a, affine.e, blur)
    return down @ values @ across.T


def _overlaps(targets: int, sources: int, scale: float, shift: float, blur: float) -> Floats:
    """Along one axis, how much of each target pixel (row) each source pixel (column) fills."""
    width = math.hypot(scale, blur)
    starts = (np.arange(sources) + 0.5) * scale + (shift - width / 2)
    edges = np.arange(targets + 1)[:, None]
    reached = np.minimum(np.maximum(edges - starts, 0), width)
    return np.array((reached[1:] - reached[:-1]) * (scale / width), np.float32)


def _upright(values: Floats, affine: Affine, shape: tuple[int, int]) -> tuple[Floats, Affine]:
    """Apply a turn, shear or mirror on a grid about as fine as the source, leaving a scaling."""
    fineness = min(math.ceil(abs(affine.determinant) ** -0.5), max(1, 1024 // max(shape)))
    back = affine.then(Affine.scaling(fineness, fineness)).inverse()
    turned = Image.fromarray(values).transform(
        (shape[1] * fineness, shape[0] * fineness),
        Image.Transform.AFFINE,
        (back.a, back.c, back.e, back.b, back.d, back.f),
        Image.Resampling.BILINEAR,
    )
    return np.asarray(turned), Affine.scaling(1 / fineness, 1 / fineness)
