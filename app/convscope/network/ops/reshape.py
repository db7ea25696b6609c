"""Views: a layer's values in another shape or order, or a part of them."""

from typing import Any, Self

import numpy as np

from convscope.maths.window import Cells
from convscope.network.graph import MAPS, Graph, Layer, Reach, Shape, Tokens, Unit
from convscope.network.ops.base import Call, Operation

_VIEWS = {
    *("view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "expand", "unfold"),
    *("permute", "transpose", "swapaxes", "movedim", "t", "T", "mT", "rearrange"),
    *("getitem", "select", "narrow", "unbind", "chunk", "split", "split_with_sizes"),
}


class Reshape(Operation):
    kind: str = "reshape"
    offset: int
    """A unit is number `offset` + Σ index × stride of its source, counted in storage order."""
    strides: tuple[int, ...]

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in _VIEWS or not call.reads_one or not (view := call.view()):
            return None
        offset, strides = view
        places = _places(call.shape, offset, strides)
        indices = np.unravel_index(places, call.source.shape)
        return cls.of(
            call,
            function=call.function,
            offset=offset,
            strides=strides,
            axes=MAPS if len(call.shape) == 3 else ("index",) * len(call.shape),
            reads=[[_reach(along) for along in indices]],
            tokens=None if call.source.tokens else _patches(places, call.source, call.graph),
            signed=call.any_signed,
        )

    def source_unit(self, unit: Any) -> Any:
        """Each index may be an array."""
        place = self.offset + sum(i * stride for i, stride in zip(unit, self.strides, strict=True))
        return np.unravel_index(place, self.source_shapes[0])

    def cells_read(self, unit: Unit) -> list[Cells]:
        return [Cells(self.sources[0], [[int(index)] for index in self.source_unit(unit)])]


def _places(shape: Shape, offset: int, strides: tuple[int, ...]) -> np.ndarray:
    places: np.ndarray = offset + np.tensordot(strides, np.indices(shape), 1)
    return places


def _reach(along: np.ndarray) -> Reach:
    """From the index that each unit reads on one axis of the source.

    Where that axis is split, several of the unit's own axes decide. The coarsest is then taken,
    with all the indices that it leaves open.
    """
    by_axis = [np.moveaxis(along, axis, 0).reshape(n, -1) for axis, n in enumerate(along.shape)]
    axis = int(np.argmin([np.ptp(rows, axis=1).max() for rows in by_axis]))
    lows, highs = by_axis[axis].min(axis=1), by_axis[axis].max(axis=1)
    if (lows == highs).all() and (np.diff(lows) == 1).all():
        return Reach(axis=axis, offset=int(lows[0]) or None)
    taps = [list(range(low, high + 1)) for low, high in zip(lows, highs, strict=True)]
    return Reach(axis=axis, taps=taps[:1] if taps.count(taps[0]) == len(taps) else taps)


def _patches(places: np.ndarray, source: Layer, graph: Graph) -> list[Tokens] | None:
    """The axis that runs over the maps that the values came from, row by row, if one does."""
    unit = np.unravel_index(places, source.shape)
    while isinstance(source, Reshape):
        unit, source = source.source_unit(unit), graph[source.sources[0]]
    if not source.has_maps:
        return None
    found = {}
    for axis, count in enumerate(places.shape):
        first = (0,) * axis + (slice(None),) + (0,) * (places.ndim - axis - 1)
        ys, xs = (along[first] for along in unit[1:])
        rows, columns = len(set(ys)), len(set(xs))
        is_in_order = (np.diff(ys * source.shape[2] + xs) > 0).all()
        if min(rows, columns) > 1 and rows * columns == count and is_in_order:
            found[ys[-1]] = Tokens(axis=axis, first=0, rows=rows, columns=columns)
    # The pixels within one patch are such a grid too, but reach less far.
    return [found[max(found)]] if found else None
