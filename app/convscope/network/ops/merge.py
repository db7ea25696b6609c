"""Several layers made into one, cell by cell, where that is no plain sum or product of two."""

from typing import Literal, Self

from convscope.network.ops.base import Call, Operation, broadcast

_RULES = {
    "add": "sum",
    "total": "sum",
    "average": "average",
    "product": "product",
    "sub": "difference",
    "div": "quotient",
    "truediv": "quotient",
    "maximum": "maximum",
    "minimum": "minimum",
}


class Merge(Operation):
    kind: str = "merge"
    rule: Literal["sum", "average", "product", "difference", "quotient", "maximum", "minimum"]
    """What it makes of one number from each source, in their order."""

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in _RULES or call.kwargs or not all(map(call.is_layer, call.args)):
            return None
        if not (reads := broadcast(call)):
            return None
        rule = _RULES[call.function]
        return cls.of(
            call,
            function=call.function,
            rule=rule,
            reads=reads,
            cellwise=call.keeps_shape,
            signed=call.any_signed or rule == "difference",
        )
