"""The sum of two layers, as at the end of a residual block."""

from typing import ClassVar, Self

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Unit, Weights
from convscope.network.ops.base import Call, Operation


class AddTerms(Described):
    shortcut: int | None = None
    """Which of `inputs` skipped layers; the other is its correction."""


class Add(Operation):
    kind: str = "add"
    shortcut: str | None = None
    """The source that skipped layers, if one did."""

    Terms: ClassVar = AddTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        is_sum = call.function == "add" and "alpha" not in call.kwargs
        if not is_sum or len(call.sources) != 2 or not call.keeps_shape:
            return None
        shallow, deep = sorted(call.sources, key=lambda source: source.depth)
        shortcut = shallow.name if shallow.depth < deep.depth else None
        return cls.of(call, shortcut=shortcut, cellwise=True, signed=call.any_signed)

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        return {"shortcut": self.sources.index(self.shortcut)} if self.shortcut else {}
