"""The product of two layers, as when squeeze-and-excitation scales each map by its gate."""

from typing import Self

from convscope.network.ops.base import Call, Operation, broadcast


class Multiply(Operation):
    kind: str = "multiply"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in ("mul", "multiply") or len(call.sources) != 2:
            return None
        if not (reads := broadcast(call)):
            return None
        return cls.of(
            call,
            function=call.function,
            reads=reads,
            cellwise=call.keeps_shape,
            signed=call.any_signed,
        )
