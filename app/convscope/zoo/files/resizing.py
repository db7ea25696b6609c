"""Resizing maps, for both formats. ONNX's Resize names all the ways to place the new cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from convscope.network import functions
from convscope.zoo.files.values import Node, Unsupported, Value, require_small

_ROUNDINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "floor": np.floor,
    "ceil": np.ceil,
    "round_prefer_floor": lambda places: np.ceil(places - 0.5),
    "round_prefer_ceil": lambda places: np.floor(places + 0.5),
}
_NAMES = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic"}


@dataclass(frozen=True)
class Resizing:
    mode: str
    coordinates: str = "half_pixel"
    rounding: str = "round_prefer_ceil"
    cubic: float = -0.75
    """The slope of the cubic kernel, one cell from its middle."""
    excludes_outside: bool = False
    """Whether cells beyond the edge are left out. Otherwise they repeat the edge."""
    antialias: bool = False

    def matrix(self, old: int, new: int, scale: float) -> np.ndarray:
        """How much each new cell takes of each old one."""
        places = self._places(old, new, scale)
        if self.mode == "nearest":
            # A place that is a whole or a half must not be tipped by rounding.
            nearest = _ROUNDINGS[self.rounding](places.round(6)).clip(0, old - 1)
            return np.array(np.equal.outer(nearest, np.arange(old)), np.float32)
        width = 1 / min(scale, 1) if self.antialias else 1
        reach = int(np.ceil(2 * width))
        cells = np.floor(places).astype(int)[:, None] + np.arange(-reach, reach + 1)
        shares = self._kernel(np.abs(cells - places[:, None]) / width)
        if self.excludes_outside:
            shares *= (cells >= 0) & (cells < old)
        matrix = np.zeros((new, old), np.float32)
        where = (np.arange(new)[:, None], cells.clip(0, old - 1))
        np.add.at(matrix, where, shares / shares.sum(axis=1, keepdims=True))
        return matrix

    def _places(self, old: int, new: int, scale: float) -> np.ndarray:
        """Where the middle of each new cell lies among the old ones."""
        cells = np.arange(new)
        centred = (cells + 0.5) / scale - 0.5
        ways: dict[str, np.ndarray] = {
            "half_pixel": centred,
            "half_pixel_symmetric": centred + (old - new / scale) / 2,
            "pytorch_half_pixel": centred * (new > 1),
            "tf_half_pixel_for_nn": centred + 0.5,
            "align_corners": cells * (old - 1) / max(1, new - 1),
            "asymmetric": cells / scale,
        }
        if self.coordinates not in ways:
            raise Unsupported("crops as it resizes")
        return ways[self.coordinates]

    def _kernel(self, distance: np.ndarray) -> np.ndarray:
        near = ((self.cubic + 2) * distance - self.cubic - 3) * distance**2 + 1
        far = self.cubic * (distance - 1) * (distance - 2) ** 2
        pieces = [1 - distance, 0] if self.mode == "linear" else [near, far]
        shares: np.ndarray = np.select([distance < 1, distance < 2], pieces)
        return shares


def resized(
    maps: Value, sides: Sequence[int], how: Resizing, scales: Sequence[float] | None = None
) -> Value:
    """`scales` are given where the sides were rounded from them."""
    channels, *old = maps.node.shape
    scales = scales or np.divide(sides, old).tolist()
    if list(sides) == old and list(scales) == [1, 1]:
        return maps
    require_small((channels, *map(max, sides, old)))
    rows, columns = (how.matrix(*axis) for axis in zip(old, sides, scales, strict=True))
    arguments = {"rows": rows, "columns": columns, "mode": _NAMES[how.mode]}
    node = Node(functions.resize, [maps.node], (channels, *sides), arguments, sum(old))
    return maps.held_by(node)
