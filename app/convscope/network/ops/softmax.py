"""Softmax, which turns scores into probabilities, and its logarithm."""

from typing import Any, ClassVar, Self

import numpy as np

from convscope.arrays import Floats, Vector
from convscope.maths.terms import Fields
from convscope.network.graph import VECTOR, Described, Reach, Unit, Weights
from convscope.network.ops.base import Call, Operation


class SoftmaxTerms(Described):
    exponentials: Vector
    """exp(input − largest input), for each input."""


class Softmax(Operation):
    kind: str = "softmax"

    Terms: ClassVar = SoftmaxTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "softmax" or not _is_over_classes(call):
            return None
        return cls.of(call, signed=False, fixed_scale=True, **_layout(call))

    @property
    def reads_logits(self) -> bool:
        return True

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        return {"exponentials": np.exp(inputs.astype(np.float64) - inputs.max())}


class LogSoftmax(Softmax):
    kind: str = "logsoftmax"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "log_softmax" or not _is_over_classes(call):
            return None
        return cls.of(call, **_layout(call) | {"function": call.function})


def _is_over_classes(call: Call) -> bool:
    """Those of a list, or those of each pixel, as in a mask."""
    if call.source.has_maps:
        return call.is_along_channels
    return len(call.shape) == 1 and (call.is_along_channels or call.dim is None)


def _layout(call: Call) -> dict[str, Any]:
    if not call.source.has_maps:
        return {"axes": VECTOR}
    reads = [[Reach(), Reach(axis=1), Reach(axis=2)]]
    return {"function": call.function, "reads": reads, "field": call.field_through()}
