"""What a model takes: its input's shape, how pictures are fitted to it, and its normalisation."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import get_args

import numpy as np
from PIL import Image
from PIL.Image import Resampling

from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
from convscope.maths.arguments import dimensions
from convscope.pictures import prepare
from convscope.pictures.decode import WORKING_SIDE, Picture, as_stored, decode, stored_size
from convscope.pictures.fit import Fit, Fitted, Size, stretched
from convscope.pictures.photo import cropping, fit_photo, levels, resized_and_cut
from convscope.pictures.processor import Processor
from convscope.pictures.ranges import RANGES, Normalisation, Range, Source
from convscope.pictures.raster import Affine
from convscope.pictures.strokes import Stroke, retouch
from convscope.pictures.transform import Transform, warp

_SWAP = Affine(0, 1, 1, 0)


@dataclass(frozen=True)
class InputSpec:
    """Each `from_` method gives exactly what the network receives."""

    shape: tuple[int, int, int]
    fit: Fit = "ink"
    mean: tuple[float, ...] = (0.0,)
    std: tuple[float, ...] = (1.0,)
    crop_share: float = 1.0
    """How much of a photo's shorter side `crop` keeps."""

    invert: bool = False
    """Whether the network wants dark ink on a light ground."""

    transpose: bool = False
    """Whether it wants rows and columns swapped."""

    finds_objects: bool = False
    """Whether a picture may show a solid thing, such as a shirt, instead of writing."""

    resampling: Resampling = Resampling.BICUBIC
    """How a photo is resized."""

    data_fit: Fit | None = None
    """If the user's data has pictures, how those are fitted."""

    processor: Processor | None = None
    """The library's own, for pictures with its fit."""

    bgr: bool = False
    """Whether it wants blue first and red last. `mean` and `std` are in that order too."""

    source: Source = "given"
    """Of `mean`, `std` and `bgr`."""

    stretches: bool = False
    """Whether its framework's users stretch their data, and do not crop it."""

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

    @property
    def ranges(self) -> list[Range]:
        """The usual ones that suit its channels."""
        return [name for name, one in RANGES.items() if len(one.mean) in (1, self.shape[0])]

    @property
    def range(self) -> Range | None:
        """The usual one that it has, if any."""
        own = Normalisation(self.mean, self.std, self.bgr)
        return next((name for name, one in RANGES.items() if one == own), None)

    def in_range(self, name: Range) -> "InputSpec":
        if name not in self.ranges:
            raise InvalidInput(
                f"This model has no range {quoted(name)}; use one of {', '.join(self.ranges)}."
            )
        return replace(self, **asdict(RANGES[name]))

    def from_strokes(
        self, strokes: Sequence[Stroke], fit: Fit | None = None, placement: Affine | None = None
    ) -> Fitted:
        return self._fitted(partial(prepare.from_strokes, strokes), fit, placement)

    def from_pixels(
        self, grid: np.ndarray, fit: Fit | None = None, placement: Affine | None = None
    ) -> Fitted:
        prepared = partial(prepare.from_pixels, grid, finds_objects=self.finds_objects)
        return self._fitted(prepared, fit, placement)

    def from_file(
        self, data: bytes, fit: Fit | None = None, placement: Affine | None = None
    ) -> Fitted:
        """A picture of the input's size may be one of the data, and is prepared as those are."""
        if self.data_fit and not (fit or placement) and stored_size(data) == self.size[::-1]:
            return self.from_data(as_stored(data))
        picture = decode(data, WORKING_SIDE if (fit or self.fit) == "ink" else self.working_side)
        return self._fitted(partial(self._from_picture, picture), fit, placement)

    def from_data(self, image: Image.Image) -> Fitted:
        """As training would see it: never inverted, turned or centred."""
        image = image.convert("RGB" if self.is_colour else "L")
        if self.processor and self.data_fit == self.processor.fit:
            values, placement = self.processor.pixels(image), self.processor.placement(image.size)
        else:
            placement = self._placement(image.size, self.size, self.data_fit or "crop")
            values = resized_and_cut(image, self.size, placement)
        return Fitted(self.normalised(values), placement)

    def from_tensor(self, tensor: Floats) -> Fitted:
        return Fitted(tensor, Fitted.of(self.plain(tensor), Affine()).placement)

    def retouched(self, fitted: Fitted, strokes: Sequence[Stroke]) -> Fitted:
        marked = retouch(self._inverted(self.plain(fitted.tensor)), strokes)
        return self._normalised(Fitted.of(marked, fitted.placement or Affine()))

    def transformed(self, fitted: Fitted, transform: Transform) -> Fitted:
        """The placement stays that of the fit. An input that has left the frame is blank."""
        tensor = self.moved(fitted.tensor, transform)
        kept = fitted.placement and Fitted.of(self.plain(tensor), fitted.placement).placement
        return Fitted(tensor, kept)

    def moved(self, tensor: Floats, transform: Transform) -> Floats:
        ground = (int(self.invert) - _by_channel(self.mean)) / _by_channel(self.std)
        return warp(tensor, transform.affine(*self.size), ground)

    def normalised(self, values: Floats) -> Floats:
        """From 0–1. Grey goes into all three channels of a colour model."""
        whole = values if values.shape == self.shape else np.broadcast_to(values, self.shape)
        ordered = whole[::-1] if self.bgr else whole
        return (ordered - _by_channel(self.mean)) / _by_channel(self.std)

    def plain(self, tensor: Floats) -> Floats:
        """An input as it was before it was normalised."""
        values = tensor * _by_channel(self.std) + _by_channel(self.mean)
        return values[::-1] if self.bgr else values

    @property
    def working_side(self) -> int:
        """Leaves a photo twice as wide as it is high enough rows to fill the input."""
        return max(WORKING_SIDE, 5 * max(self.size))

    def _from_picture(
        self, picture: Picture, size: Size, fit: Fit, placement: Affine | None
    ) -> Fitted:
        if fit == "ink" or not self.is_colour:
            return prepare.from_picture(picture, size, fit, placement, self.finds_objects)
        own = self.processor
        if own and fit == own.fit and placement is None and size == self.size:
            image = Image.fromarray(levels(picture.channels)).convert("RGB")
            return Fitted.of(own.pixels(image), own.placement(picture.size))
        placement = placement or self._placement(picture.size, size, fit)
        return fit_photo(picture, size, placement, self.resampling)

    def _placement(self, source: tuple[int, int], size: Size, fit: Fit) -> Affine:
        return cropping(source, size, self.crop_share) if fit == "crop" else stretched(source, size)

    def _fitted(
        self,
        prepared: Callable[[Size, Fit, Affine | None], Fitted],
        fit: Fit | None,
        placement: Affine | None,
    ) -> Fitted:
        """An input is fitted upright. If it is then transposed, its placement includes that."""
        if not self.transpose:
            return self._normalised(prepared(self.size, fit or self.fit, placement))
        upright = prepared(self.size[::-1], fit or self.fit, placement and placement.then(_SWAP))
        placement = upright.placement and upright.placement.then(_SWAP)
        return self._normalised(Fitted(upright.tensor.swapaxes(1, 2).copy(), placement))

    def _inverted(self, values: Floats) -> Floats:
        return 1 - values if self.invert else values

    def _normalised(self, fitted: Fitted) -> Fitted:
        return Fitted(self.normalised(self._inverted(fitted.tensor)), fitted.placement)


@cache
def _by_channel(values: tuple[float, ...]) -> Floats:
    return np.array(values, np.float32).reshape(-1, 1, 1)
