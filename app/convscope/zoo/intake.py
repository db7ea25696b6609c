"""What a model takes: its input's shape, how pictures are fitted to it, and its normalisation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.maths.arguments import dimensions
from convscope.pictures import prepare
from convscope.pictures.decode import WORKING_SIDE, decode
from convscope.pictures.fit import Fit, Fitted, Size, stretched
from convscope.pictures.photo import cropping, fit_photo
from convscope.pictures.raster import Affine
from convscope.pictures.strokes import Stroke, retouch
from convscope.pictures.transform import Transform, warp


@dataclass(frozen=True)
class Intake:
    """Each `from_` method gives exactly what the network receives."""

    shape: tuple[int, int, int]
    fit: Fit = "ink"
    mean: tuple[float, ...] = (0.0,)
    std: tuple[float, ...] = (1.0,)
    crop_share: float = 1.0
    """How much of a photo's shorter side `crop` keeps."""

    def __post_init__(self) -> None:
        channels = self.shape[0]
        if channels not in (1, 3):
            raise InvalidInput(
                f"The input's shape is {dimensions(self.shape)}, but it must start with "
                "1 channel for grey or 3 for colour, as in 1,28,28."
            )
        for name, values in (("mean", self.mean), ("std", self.std)):
            if len(values) not in (1, channels) or not np.isfinite(values).all():
                count = (
                    "one number" if channels == 1 else "one number, or one for each of 3 channels"
                )
                raise InvalidInput(f"{name} must be {count}, not {list(values)}.")
        if self.fit not in get_args(Fit):
            raise InvalidInput(f"fit must be one of {', '.join(get_args(Fit))}.")
        if min(self.std) <= 0:
            raise InvalidInput("std must be above 0, because the input is divided by it.")

    @property
    def size(self) -> Size:
        return self.shape[1:]

    @property
    def is_colour(self) -> bool:
        return self.shape[0] == 3

    @property
    def is_signed(self) -> bool:
        return max(self.mean) > 0

    def from_strokes(
        self, strokes: Sequence[Stroke], fit: Fit | None = None, placement: Affine | None = None
    ) -> Fitted:
        return self._normalised(
            prepare.from_strokes(strokes, self.size, fit or self.fit, placement)
        )

    def from_pixels(
        self, grid: np.ndarray, fit: Fit | None = None, placement: Affine | None = None
    ) -> Fitted:
        return self._normalised(prepare.from_pixels(grid, self.size, fit or self.fit, placement))

    def from_file(
        self, data: bytes, fit: Fit | None = None, placement: Affine | None = None
    ) -> Fitted:
        fit = fit or self.fit
        picture = decode(data, WORKING_SIDE if fit == "ink" else self._working_side)
        if fit == "ink" or not self.is_colour:
            return self._normalised(prepare.from_picture(picture, self.size, fit, placement))
        if placement is None:
            placement = stretched(picture.size, self.size)
            if fit == "crop":
                placement = cropping(picture.size, self.size, self.crop_share)
        return self._normalised(fit_photo(picture, self.size, placement))

    def from_tensor(self, tensor: Floats) -> Fitted:
        return Fitted(tensor, Fitted.of(self.plain(tensor), Affine()).placement)

    def retouched(self, fitted: Fitted, strokes: Sequence[Stroke]) -> Fitted:
        marked = retouch(self.plain(fitted.tensor), strokes)
        return self._normalised(Fitted.of(marked, fitted.placement or Affine()))

    def transformed(self, fitted: Fitted, transform: Transform) -> Fitted:
        """The placement stays that of the fit. An input that has left the frame is blank."""
        tensor = self.moved(fitted.tensor, transform)
        kept = fitted.placement and Fitted.of(self.plain(tensor), fitted.placement).placement
        return Fitted(tensor, kept)

    def moved(self, tensor: Floats, transform: Transform) -> Floats:
        black = (0 - _by_channel(self.mean)) / _by_channel(self.std)
        return warp(tensor, transform.affine(*self.size), black)

    def plain(self, tensor: Floats) -> Floats:
        """An input as it was before it was normalised."""
        return tensor * _by_channel(self.std) + _by_channel(self.mean)

    @property
    def _working_side(self) -> int:
        """Leaves a photo twice as wide as it is high enough rows to fill the input."""
        return max(WORKING_SIDE, 5 * max(self.size))

    def _normalised(self, fitted: Fitted) -> Fitted:
        """Grey goes into all three channels of a colour model."""
        tensor = np.broadcast_to(fitted.tensor, self.shape) - _by_channel(self.mean)
        return Fitted(tensor / _by_channel(self.std), fitted.placement)


def _by_channel(values: tuple[float, ...]) -> Floats:
    return np.array(values, np.float32).reshape(-1, 1, 1)
