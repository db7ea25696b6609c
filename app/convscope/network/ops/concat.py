"""Joining layers along one axis, most often that of their channels."""

from itertools import accumulate
from typing import Self

from convscope.network.graph import Reach
from convscope.network.ops.base import Call, Operation


class Concat(Operation):
    kind: str = "concat"
    axis: int = 0
    """The axis of `shape` along which its sources follow one another."""

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in ("cat", "concat", "concatenate"):
            return None
        rank, dim = len(call.shape), call.dim or 0
        axis = dim + rank if dim < 0 else dim - call.has_batch
        # Tokens that are joined no longer lie on one grid.
        if not 0 <= axis < rank or (axis and any(source.tokens for source in call.sources)):
            return None
        *starts, total = accumulate((source.shape[axis] for source in call.sources), initial=0)
        if total != call.shape[axis]:  # Something that is no layer was joined too.
            return None
        reads = [
            [Reach(axis=each, offset=-start if each == axis else None) for each in range(rank)]
            for start in starts
        ]
        field = None if axis else call.field_through()
        return cls.of(call, axis=axis, reads=reads, field=field, signed=call.any_signed)
