"""Resizing maps: each new cell copies the nearest old one, or mixes those around it."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from convscope.arrays import Floats, Nested
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Reach, Unit, Weights
from convscope.network.ops.base import Call, Operation


class UpsampleTerms(Described):
    weight: Nested
    """Shaped as `inputs`."""
    products: Nested
    """`inputs` × `weight`."""


class Upsample(Operation):
    kind: str = "upsample"
    interpolation: str
    """PyTorch's `mode`, such as `nearest` or `bilinear`."""
    shares: list[list[list[float]]]
    """For the rows and for the columns: how much each new one takes of each that it reads."""

    Terms: ClassVar = UpsampleTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in ("interpolate", "resize") or not call.reads_maps:
            return None
        given = call.arguments("input size scale_factor mode")
        if call.function == "resize":
            given = call.arguments("input rows columns mode")
            matrices = [given[side].double().numpy() for side in ("rows", "columns")]
        else:
            matrices = [_matrix(call, given["input"], axis) for axis in (0, 1)]
        places = [
            Reach(axis=1 + axis, taps=[np.flatnonzero(row).tolist() for row in own])
            for axis, own in enumerate(matrices)
        ]
        return cls.of(
            call,
            function=call.function,
            interpolation=given.get("mode", "nearest"),
            shares=[[row[row != 0].tolist() for row in own] for own in matrices],
            reads=[[Reach(axis=0), *places]],
            signed=call.any_signed or any(own.min() < 0 for own in matrices),
        )

    def inputs(self, unit: Unit, values: Mapping[str, Floats]) -> Floats:
        _channel, rows, columns = self.cells_read(unit)[0].indices
        inputs: Floats = values[self.sources[0]][unit[0]][np.ix_(rows, columns)]
        return inputs

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        weight = np.outer(self.shares[0][unit[1]], self.shares[1][unit[2]])
        return {"weight": weight, "products": inputs * weight + 0.0}


def _matrix(call: Call, maps: Any, axis: int) -> np.ndarray:
    """Torch has many ways to place the new cells, so it is asked, with one line lit in each map."""
    count = maps.shape[2 + axis]
    lines = maps.new_tensor(np.eye(count)).unsqueeze(2 - axis)[None]
    lines = lines.repeat_interleave(2, 3 - axis)
    given = call.arguments("input size scale_factor mode") | {"input": lines}
    for name, kept in (("size", 2), ("scale_factor", 1.0)):
        if given.get(name) is not None:
            pair = np.broadcast_to(given[name], 2).tolist()
            given[name] = [pair[0], kept] if axis == 0 else [kept, pair[1]]
    resized: np.ndarray = call.again(**given)[0].select(2 - axis, 0).double().numpy().T
    return resized
