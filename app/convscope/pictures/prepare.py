"""The input path: each form of input becomes the array that a network receives."""

from collections.abc import Sequence

import numpy as np

from convscope.pictures.decode import Picture
from convscope.pictures.fit import (
    MNIST_SIDE,
    Fit,
    Fitted,
    Size,
    centred,
    fit_ink,
    fit_plainly,
    stretched,
)
from convscope.pictures.ink import find_ink
from convscope.pictures.objects import filling, find_object
from convscope.pictures.raster import Affine, Raster
from convscope.pictures.strokes import Stroke, rasterise


def from_strokes(
    strokes: Sequence[Stroke], size: Size, fit: Fit = "ink", placement: Affine | None = None
) -> Fitted:
    ink = rasterise(strokes)
    return fit_ink(ink, size, placement) if fit == "ink" else _plainly(ink, size, fit, placement)


def from_picture(
    picture: Picture,
    size: Size,
    fit: Fit = "ink",
    placement: Affine | None = None,
    finds_objects: bool = False,
) -> Fitted:
    if fit != "ink":
        return _plainly(picture.grey(), size, fit, placement)
    if finds_objects and (thing := find_object(picture)):
        return fit_plainly(thing, size, placement or filling(thing, size))
    return fit_ink(find_ink(picture), size, placement)


def from_pixels(
    grid: np.ndarray,
    size: Size,
    fit: Fit = "ink",
    placement: Affine | None = None,
    finds_objects: bool = False,
) -> Fitted:
    """Like a picture, except that MNIST's 28×28 is padded to 32×32, not stretched."""
    picture = Picture.from_grid(grid)
    is_mnist = grid.shape == (MNIST_SIDE, MNIST_SIDE) and size == (32, 32)
    if is_mnist and fit == "none" and placement is None:
        placement = centred(picture.size, size, 1.0)
    return from_picture(picture, size, fit, placement, finds_objects)


def _plainly(raster: Raster, size: Size, fit: Fit, placement: Affine | None) -> Fitted:
    if placement is None:
        placement = stretched(raster.size, size)
        if fit == "crop":
            placement = centred(raster.size, size, max(placement.a, placement.d))
    return fit_plainly(raster, size, placement)
