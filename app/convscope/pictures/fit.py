"""Placing a drawing or picture in a network's input."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from convscope.arrays import Floats
from convscope.pictures.raster import Affine, Ink, Raster, resample

Fit: TypeAlias = Literal["ink", "crop", "none"]
Size: TypeAlias = tuple[int, int]

# MNIST's own measures, in input pixels.
MNIST_SIDE = 28
DIGIT_BOX = 20
THINNEST_PEN = 2.0
THICKEST_PEN = 5.0

FLAT = 2.5 / 255
"""Values that differ by less than this show nothing."""


@dataclass(frozen=True)
class Fitted:
    """A network's input (C×H×W), and the placement that made it: None if it is blank."""

    tensor: Floats
    placement: Affine | None

    @classmethod
    def of(cls, tensor: Floats, placement: Affine) -> "Fitted":
        return cls(tensor, None if np.ptp(tensor) < FLAT else placement)


def fit_ink(ink: Ink, size: Size, placement: Affine | None = None) -> Fitted:
    """Scale and centre `ink` in an input of `size` (rows, columns), as MNIST did."""
    if placement is None:
        centring = _centring(ink, size)
        if centring is None:
            return Fitted(np.zeros((1, *size), np.float32), None)
        placement = ink.to_source.inverse().then(centring)
    affine = ink.to_source.then(placement)
    scale = math.sqrt(abs(affine.determinant))
    pen, thinnest = ink.pen * scale, THINNEST_PEN * _unit(size)
    if pen >= thinnest or scale == 1:
        values = resample(ink.values, affine, size)
    else:
        # A hairline would shrink to a faint grey: spread it to a pen's width and restore its ink.
        values = resample(ink.values, affine, size, blur=math.sqrt(thinnest**2 - pen**2))
        values *= thinnest / pen
    return Fitted.of(np.minimum(values, 1)[None], placement)


def fit_plainly(raster: Raster, size: Size, placement: Affine) -> Fitted:
    """Resample `raster` as it is: nothing is inverted, cleaned or thickened."""
    values = resample(raster.values, raster.to_source.then(placement), size)
    tensor = np.minimum(values, 1)[None]
    return Fitted(tensor, None) if np.ptp(raster.values) < FLAT else Fitted.of(tensor, placement)


def stretched(source: tuple[int, int], size: Size) -> Affine:
    """The placement that makes all of a (width, height) source the whole input."""
    return Affine.scaling(size[1] / source[0], size[0] / source[1])


def centred(source: tuple[int, int], size: Size, scale: float) -> Affine:
    """The placement that puts the middle of a (width, height) source in the input's middle."""
    left, top = (size[1] - source[0] * scale) / 2, (size[0] - source[1] * scale) / 2
    return Affine(scale, 0, 0, scale, left, top)


def _unit(size: Size) -> float:
    """Input pixels per MNIST pixel. Inputs of 28 to 32 pixels hold MNIST padded, not enlarged."""
    side = min(size)
    return side / min(max(side, MNIST_SIDE), 32)


def _centring(ink: Ink, size: Size) -> Affine | None:
    """Fit the ink's bounding box into the digit box, and put its centre of mass in the middle."""
    solid = ink.values > 0.1
    spans = [np.flatnonzero(solid.any(axis=across)) for across in (1, 0)]
    if not spans[0].size:
        return None
    extent = max(int(span[-1] - span[0]) + 1 for span in spans)
    # Holding the pen to its thickest keeps the first dot of a drawing a dot.
    least = max(ink.smallest, ink.pen * DIGIT_BOX / THICKEST_PEN)
    scale = _unit(size) * DIGIT_BOX / max(extent, least)
    # A digit that already has the right size moves by whole pixels, which blurs nothing.
    keep_pixels = 0.9 < scale < 1.12 and not ink.smallest
    if keep_pixels:
        scale = 1.0
    shifts = []
    for side, span, across in zip(size, spans, (1, 0), strict=True):
        profile = ink.values.sum(axis=across)
        centre = float(profile @ (np.arange(profile.size) + 0.5) / profile.sum())
        shift = (side + 1) / 2 - centre * scale  # MNIST's middle is that of pixel (14, 14).
        shift = min(max(shift, -int(span[0]) * scale), side - (int(span[-1]) + 1) * scale)
        shifts.append(float(round(shift)) if keep_pixels else shift)
    return Affine(scale, 0, 0, scale, shifts[1], shifts[0])
