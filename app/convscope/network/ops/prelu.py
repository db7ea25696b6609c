"""A leaky ReLU whose slopes are learned: one for all, for each channel, or for each cell."""

from typing import ClassVar, Self

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Unit, Weights
from convscope.network.ops.base import Call, Operation


class PreluTerms(Described):
    slope: float
    """The value is the input if that is positive, and otherwise the input times this."""


class Prelu(Operation):
    kind: str = "prelu"

    Terms: ClassVar = PreluTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "prelu" or not call.reads_one or not call.has_batch:
            return None
        weight = call.arguments("input weight")["weight"]
        return cls.of(call, function=call.function, cellwise=True, weight=weight, bias=None)

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        place = (index % size for index, size in zip(unit, self.weight.shape, strict=False))
        return {"slope": self.weight[tuple(place)].item()}
