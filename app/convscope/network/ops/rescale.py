"""A fixed scale and shift, such as the one that brings pixels from 0–255 to 0–1."""

from typing import ClassVar, Self

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Unit, Weights
from convscope.network.ops.base import Call, Operation, shortest


class RescaleTerms(Described):
    scale: float
    shift: float


class Rescale(Operation):
    kind: str = "rescale"
    scales: list[float]
    """A value is x × scale + shift. There is one of each, or one for each channel."""
    shifts: list[float]

    Terms: ClassVar = RescaleTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "rescale":
            return None
        given = call.arguments("input scale shift")
        scales, shifts = shortest(given["scale"]), shortest(given["shift"])
        signed = call.any_signed or min(*scales, *shifts) < 0
        return cls.of(call, scales=scales, shifts=shifts, cellwise=True, signed=signed)

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        channel = unit[0] % len(self.scales)
        return {"scale": self.scales[channel], "shift": self.shifts[channel]}
