"""Convolution, pooling and padding, for both formats. Each takes its input as maps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from torch.nn import functional

from convscope.maths.window import Pair
from convscope.network import functions
from convscope.zoo.files.values import Node, Unsupported, Value, require_small


def pair(given: Any) -> Pair:
    rows, columns = np.broadcast_to(given, 2).tolist()
    return int(rows), int(columns)


@dataclass(frozen=True)
class Sliding:
    """A window, with the padding at the start and at the end of each axis."""

    size: Pair
    stride: Pair
    dilation: Pair = (1, 1)
    padding: Pair = (0, 0)
    end: Pair = (0, 0)

    def __post_init__(self) -> None:
        if min(*self.size, *self.stride, *self.dilation) < 1:
            raise ValueError("A window has a size or a step of less than 1.")
        require_small((1, *map(max, self.span, self.stride, self.dilation)))

    @property
    def span(self) -> np.ndarray:
        spans: np.ndarray = np.subtract(self.size, 1) * self.dilation + 1
        return spans

    def padded_by(self, total: Any, is_lower: bool = False) -> Self:
        """An odd cell goes to the end or, if it `is_lower`, to the start."""
        start = (total + is_lower) // 2
        return replace(self, padding=pair(start), end=pair(total - start))

    def same(self, maps: Value, is_lower: bool = False) -> Self:
        """Padded for one output in each stride."""
        last = np.subtract(maps.node.shape[1:], 1) % self.stride
        return self.padded_by(np.maximum(self.span - 1 - last, 0), is_lower)

    def rounded_up(self, maps: Value) -> Self:
        """With room for a last window that hangs over, unless that would start in the padding."""
        reach = np.add(maps.node.shape[1:], self.padding)
        room = reach + self.end - self.span
        extra = -room % self.stride
        return replace(self, end=pair(self.end + extra * (room + extra < reach)))

    def sides(self, maps: Value) -> Pair:
        whole = np.add(maps.node.shape[1:], self.padding) + self.end
        require_small((maps.node.shape[0], *whole.tolist()))
        if min(*self.padding, *self.end) < 0:
            raise ValueError("The padding is negative.")
        return pair((whole - self.span) // self.stride + 1)

    @property
    def arguments(self) -> dict[str, Pair]:
        return {"stride": self.stride, "padding": self.padding, "end": self.end}


def convolution(
    maps: Value, weight: np.ndarray, bias: np.ndarray | None, window: Sliding, groups: int = 1
) -> Value:
    """`weight` has PyTorch's axes."""
    filters, depth, *size = weight.shape
    if depth * groups != maps.node.shape[0] or filters % groups or pair(size) != window.size:
        raise ValueError("The weights do not fit.")
    arguments = window.arguments | _learned(weight, bias, filters, window, groups)
    shape = (filters, *window.sides(maps))
    return maps.held_by(Node(functions.conv2d, [maps.node], shape, arguments, weight[0].size))


def stamped_sides(maps: Value, window: Sliding) -> np.ndarray:
    """Those of a transposed convolution, before its padding is cut off."""
    sides: np.ndarray = np.subtract(maps.node.shape[1:], 1) * window.stride + window.span
    return sides


def transposed_convolution(
    maps: Value, weight: np.ndarray, bias: np.ndarray | None, window: Sliding, groups: int = 1
) -> Value:
    channels, filters, *size = weight.shape
    if channels != maps.node.shape[0] or channels % groups or pair(size) != window.size:
        raise ValueError("The weights do not fit.")
    whole = stamped_sides(maps, window)
    require_small((filters * groups, *whole.tolist()))
    arguments = window.arguments | _learned(weight, bias, filters * groups, window, groups)
    shape = (filters * groups, *pair(whole - window.padding - window.end))
    terms = 1 + weight.size // (filters * groups * math.prod(window.stride))
    return maps.held_by(Node(functions.conv_transpose2d, [maps.node], shape, arguments, terms))


def _learned(
    weight: np.ndarray, bias: np.ndarray | None, filters: int, window: Sliding, groups: int
) -> dict[str, Any]:
    own = None if bias is None else bias.reshape(filters)
    return {"weight": weight, "bias": own, "dilation": window.dilation, "groups": groups}


def pooling(maps: Value, window: Sliding, is_max: bool, counts_padding: bool = False) -> Value:
    if not is_max and window.dilation != (1, 1):
        raise Unsupported("is an average with gaps in its window")
    own = {"dilation": window.dilation} if is_max else {"count_include_pad": counts_padding}
    arguments = {"kernel_size": window.size, **window.arguments, **own}
    function = functions.max_pool2d if is_max else functions.avg_pool2d
    shape = (maps.node.shape[0], *window.sides(maps))
    return maps.held_by(Node(function, [maps.node], shape, arguments, math.prod(window.size)))


def global_pooling(maps: Value, is_max: bool) -> Value:
    """It leaves maps of one cell."""
    function = functional.adaptive_max_pool2d if is_max else functional.adaptive_avg_pool2d
    return maps.held_by(Node(function, [maps.node], (maps.node.shape[0], 1, 1), {"output_size": 1}))


def padding(value: Value, sides: Sequence[Pair], mode: str = "constant", fill: float = 0) -> Value:
    """`sides` has the cells before and after, for each axis of the value's layer."""
    if not np.any(sides):
        return value
    shape = tuple(size + sum(own) for size, own in zip(value.node.shape, sides, strict=True))
    # Torch counts from the last axis, and copies cells only along those that it is given.
    counts = [count for own in sides[not any(sides[0]) :][::-1] for count in own]
    arguments = {"pad": counts, "mode": mode, "value": fill if mode == "constant" else None}
    return value.held_by(Node(functional.pad, [value.node], shape, arguments))
