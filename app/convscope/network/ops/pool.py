"""Pooling: the largest value, or the average, of each window of each map."""

import math
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from convscope.arrays import Floats
from convscope.maths.terms import Fields, Mode, pooled
from convscope.maths.window import Pair, Window, take
from convscope.network.graph import Described, Reach, Unit, Weights
from convscope.network.ops.base import Call
from convscope.network.ops.windows import Taps, Windowed, pair, window_of

_PARAMETERS = {
    "max_pool2d": "input kernel_size stride padding dilation",
    "avg_pool2d": "input kernel_size stride padding ceil_mode count_include_pad divisor_override",
}


class PoolTerms(Described):
    winner: Pair | None = None
    """Of a max: the row and column in `inputs` of the first largest."""
    divisor: int | None = None
    """Of an average: how many cells count."""


class Pool(Windowed):
    kind: str = "pool"
    mode: Mode
    count_padding: bool | None = None
    """For an average: whether padding counts as zeros."""

    Terms: ClassVar = PoolTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        """A mean over each map may also drop its rows and columns. The pool keeps them."""
        if not call.reads_maps:
            return None
        given = call.arguments(_PARAMETERS.get(call.function, ""))
        shape, counts_padding = call.shape, False
        window: Window | None
        if call.function in _PARAMETERS and not given.get("divisor_override"):
            window = window_of(given["kernel_size"], given["kernel_size"], given)
            taps, counts_padding = Taps.of(window, shape), given.get("count_include_pad", True)
        elif call.function in ("adaptive_max_pool2d", "adaptive_avg_pool2d"):
            window, taps = _adaptive(pair(call.source.shape[1:]), pair(shape[1:]))
        elif call.function in ("mean", "amax") and _is_over_each_map(call):
            shape = (call.source.shape[0], 1, 1)
            window, taps = _adaptive(pair(call.source.shape[1:]), (1, 1))
        else:
            return None
        is_max = "max" in call.function
        return cls.sliding(
            call,
            window,
            taps,
            Reach(axis=0),
            shape=shape,
            signed=call.any_signed,
            mode="max" if is_max else "average",
            count_padding=None if is_max else counts_padding,
        )

    def inputs(self, unit: Unit, values: Mapping[str, Floats]) -> Floats:
        """NaN marks a cell that does not count, such as one that lies beyond even the padding."""
        channel, row, column = unit
        above, left = self.window.padding if self.window and self.count_padding else (0, 0)
        padded = np.pad(values[self.sources[0]][channel], ((above, above), (left, left)))
        rows, columns = np.add(self.taps.rows[row], above), np.add(self.taps.columns[column], left)
        return take(padded, rows, columns, np.nan)

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        return pooled(inputs, self.mode)


def _adaptive(inputs: Pair, outputs: Pair) -> tuple[Window | None, Taps]:
    """Where the outputs do not divide the inputs, the windows differ in size and may overlap."""
    rows, columns = (
        [list(range(i * side // count, math.ceil((i + 1) * side / count))) for i in range(count)]
        for side, count in zip(inputs, outputs, strict=True)
    )
    size = (len(rows[0]), len(columns[0]))
    is_even = not np.mod(inputs, outputs).any()
    return Window(size, size) if is_even else None, Taps(rows=rows, columns=columns)


def _is_over_each_map(call: Call) -> bool:
    rank = call.arguments("input")["input"].ndim
    return isinstance(call.dim, Sequence) and {axis % rank - rank for axis in call.dim} == {-2, -1}
