"""The product of two layers, as when squeeze-and-excitation scales each map by its gate."""

from typing import Self

from convscope.network.graph import Reach
from convscope.network.ops.base import Call, Operation


class Multiply(Operation):
    kind: str = "multiply"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in ("mul", "multiply") or len(call.sources) != 2:
            return None
        if any(len(source.shape) != len(call.shape) for source in call.sources):
            return None
        # On an axis where a source has only one index, every unit reads that one.
        reads = [
            [Reach(axis=axis) if size > 1 else Reach() for axis, size in enumerate(source.shape)]
            for source in call.sources
        ]
        return cls.of(
            call,
            function=call.function,
            reads=reads,
            cellwise=call.keeps_shape,
            signed=call.any_signed,
        )
