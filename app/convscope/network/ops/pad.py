"""A border round each map, of a constant or of copies of the map's own cells."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np

from convscope.arrays import Floats
from convscope.maths.window import Window, take
from convscope.network.graph import Reach, Unit
from convscope.network.ops.base import Call, Operation

_NUMPY_MODES: dict[str, Any] = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


class Pad(Operation):
    kind: str = "pad"
    padding_mode: Literal["constant", "reflect", "replicate", "circular"]
    """As in PyTorch."""
    padding: tuple[int, int, int, int]
    """The cells added on the left, on the right, above and below."""
    fill: float | None = None
    """The constant."""

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "pad" or not call.reads_maps:
            return None
        given = call.arguments("input pad mode value")
        sides = [*list(given["pad"]), 0, 0, 0, 0]
        if any(sides[4:]) or min(sides) < 0:  # It adds channels, or crops.
            return None
        left, right, top, bottom = sides[:4]
        mode = given.get("mode", "constant")
        fill = float(given.get("value") or 0) if mode == "constant" else None
        _, rows, columns = call.source.shape
        down, across = _taps(rows, top, bottom, mode), _taps(columns, left, right, mode)
        return cls.of(
            call,
            function=call.function,
            padding_mode=mode,
            padding=(left, right, top, bottom),
            fill=fill,
            reads=[[Reach(axis=0), Reach(axis=1, taps=down), Reach(axis=2, taps=across)]],
            field=call.field_through(Window(padding=(top, left))),
            signed=call.any_signed or (fill or 0) < 0,
        )

    def inputs(self, unit: Unit, values: Mapping[str, Floats]) -> Floats:
        ((channels, rows, columns),) = (cells.indices for cells in self.cells_read(unit))
        return take(values[self.sources[0]][channels], rows, columns, self.fill or 0).ravel()


def _taps(size: int, before: int, after: int, mode: str) -> list[list[int]]:
    """For each row or column, the one that it copies. A constant border lies off the map."""
    if mode == "constant":
        return [[index] for index in range(-before, size + after)]
    return [[int(index)] for index in np.pad(range(size), (before, after), _NUMPY_MODES[mode])]
