"""What convolution and pooling share: a window that slides over maps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from convscope.maths.window import Pair, Window
from convscope.network.graph import Described, Reach, Shape
from convscope.network.ops.base import Call, Operation


class Taps(Described):
    """For each row and column of a layer, those of its source that it reads, padding included."""

    rows: list[list[int]]
    columns: list[list[int]]

    @classmethod
    def of(cls, window: Window, shape: Shape) -> Self:
        return cls(rows=window.all_taps(0, shape[1]), columns=window.all_taps(1, shape[2]))


class Windowed(Operation):
    window: Window | None = None
    """Left out if the windows differ in size."""
    taps: Taps

    @classmethod
    def sliding(
        cls, call: Call, window: Window | None, taps: Taps, channels: Reach, **own: Any
    ) -> Self:
        reads = [[channels, Reach(axis=1, taps=taps.rows), Reach(axis=2, taps=taps.columns)]]
        field = window and call.field_through(window)
        return cls.of(call, window=window, taps=taps, reads=reads, field=field, **own)


def window_of(size: Any, usual_stride: Any, given: Mapping[str, Any]) -> Window:
    """From the arguments of a torch function."""
    window = Window(
        size=pair(size),
        stride=pair(given.get("stride") or usual_stride),
        dilation=pair(given.get("dilation", 1)),
    )
    padding = given.get("padding", 0)
    if padding == "same":
        padding = [(span - 1) // 2 for span in window.span]
    return replace(window, padding=pair(0 if padding == "valid" else padding))


def pair(size: int | Sequence[int]) -> Pair:
    first, last = (size[0], size[-1]) if isinstance(size, Sequence) else (size, size)
    return int(first), int(last)
