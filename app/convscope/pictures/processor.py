"""A library's own way from a picture to a model's input.

What else is needed of it, such as its mean, is found by giving it pictures that are known.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.pictures.decode import require_small
from convscope.pictures.fit import Fit
from convscope.pictures.raster import Affine

_PROBE = (640, 320)


class Processor:
    def __init__(self, process: Callable[[Image.Image], Floats], mode: str = "RGB") -> None:
        self._process, self._mode = process, mode
        black, white, red = (
            self._made(Image.new("RGB", _PROBE, c)) for c in ("#000", "#fff", "red")
        )
        self.shape = (black.shape[0], black.shape[1], black.shape[2])
        self._black, self._range = _middle(black), _middle(white) - _middle(black)
        is_swapped = len(red) == 3 and _middle(red)[0] == self._black[0]
        if is_swapped or self._made(Image.new("RGB", _PROBE[::-1])).shape != self.shape:
            what = "swaps red and blue" if is_swapped else "gives inputs of many sizes"
            raise InvalidInput(
                f"This model's processor {what}, which convscope cannot follow; wrap the model in "
                "a module of your own, and give its input's shape, mean and std."
            )
        self.mean, self.std = _short(-self._black / self._range), _short(1 / self._range)
        self.placement = lru_cache(64)(self._placement)
        across, down = (found := self.placement(_PROBE)).a * _PROBE[0], found.d * _PROBE[1]
        is_whole = np.allclose((down, across), self.shape[1:], rtol=0.02)
        self.fit: Fit = "none" if is_whole else "crop"

    def pixels(self, image: Image.Image) -> Floats:
        """From 0 to 1 in 256 levels, as they are before it normalises them."""
        scale = max(self.shape[1:]) / min(image.size)
        require_small((round(image.width * scale), round(image.height * scale)))
        levels: Floats = np.rint((self._made(image) - self._black) / self._range * 255)
        return levels / np.float32(255)

    def _made(self, image: Image.Image) -> Floats:
        return np.asarray(self._process(image.convert(self._mode)), np.float32)

    def _placement(self, source: tuple[int, int]) -> Affine:
        """Each pixel of a ramp says where in the picture it came from."""
        size = [max(2, round(side * min(1, 1024 / max(source)))) for side in source]
        ramp = Image.linear_gradient("L")
        across = self.pixels(ramp.transpose(Image.Transpose.TRANSPOSE).resize((size[0], size[1])))
        down = self.pixels(ramp.resize((size[0], size[1])))
        a, e = _line(across[0, self.shape[1] // 2], source[0])
        d, f = _line(down[0, :, self.shape[2] // 2], source[1])
        return Affine(a, 0, 0, d, e, f)


def _line(ramp: Floats, side: int) -> tuple[float, float]:
    """The scale and shift from the picture's pixels to the input's, away from any border."""
    middle = np.arange(len(ramp))[len(ramp) // 4 : len(ramp) - len(ramp) // 4]
    slope, start = np.polyfit(middle + 0.5, (ramp[middle] * 255 + 0.5) / 256 * side, 1)
    slope = max(slope, 1e-3)
    return float(1 / slope), float(-start / slope)


def _middle(tensor: Floats) -> Floats:
    return tensor[:, tensor.shape[1] // 2, tensor.shape[2] // 2].reshape(-1, 1, 1)


def _short(values: Floats) -> tuple[float, ...]:
    """Without float32's noise, so that 0.485 reads as that."""
    return tuple(float(f"{value:.6g}") + 0.0 for value in values.ravel())
