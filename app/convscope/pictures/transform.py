"""Shifting, turning and scaling an input that has been fitted."""

import math

import numpy as np
from pydantic import ConfigDict
from scipy import ndimage

from convscope import limits
from convscope.arrays import Floats
from convscope.pictures.raster import Affine
from convscope.strict import Strict, number


class Transform(Strict):
    """Scaled and turned about the input's middle, and then shifted."""

    model_config = ConfigDict(frozen=True)

    dx: float = number(
        -limits.COORDINATE, limits.COORDINATE, default=0, description="Input pixels to the right."
    )
    dy: float = number(
        -limits.COORDINATE, limits.COORDINATE, default=0, description="Input pixels down."
    )
    rotate: float = number(-3600, 3600, default=0, description="Degrees anticlockwise.")
    scale: float = number(0.05, 20, default=1, description="Above 1 enlarges.")

    def affine(self, rows: int, columns: int) -> Affine:
        turn = math.radians(self.rotate)
        cos, sin = (self.scale * round(part(turn), 15) for part in (math.cos, math.sin))
        x, y = columns / 2, rows / 2
        return Affine(e=-x, f=-y).then(Affine(cos, -sin, sin, cos, x + self.dx, y + self.dy))


def warp(planes: Floats, affine: Affine, ground: Floats | float = 0.0) -> Floats:
    """Bilinear, and exact for whole pixels. What comes in from outside is each plane's `ground`."""
    # SciPy counts from the middle of the first pixel, and rows before columns.
    back = Affine(e=0.5, f=0.5).then(affine.inverse()).then(Affine(e=-0.5, f=-0.5))
    matrix = np.array([[back.d, back.b, back.f], [back.c, back.a, back.e]])
    grounds = np.broadcast_to(np.ravel(ground), len(planes)).tolist()
    return np.stack(
        [
            ndimage.affine_transform(plane, matrix, order=1, mode="grid-constant", cval=outside)
            for plane, outside in zip(planes, grounds, strict=True)
        ]
    )
