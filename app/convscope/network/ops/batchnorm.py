"""Batch norm, once trained: a fixed shift and scale for each channel."""

import math
from typing import ClassVar, Self

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Unit, Weights
from convscope.network.ops.base import Call, Operation, shortest


class BatchNormTerms(Described):
    mean: float
    """The value is (input − `mean`) / `deviation` × `scale` + `shift`."""
    deviation: float
    scale: float
    shift: float


class BatchNorm(Operation):
    kind: str = "batchnorm"
    mean: list[float]
    """For each channel. A value is (x − `mean`) / √(`variance` + `epsilon`) × weight + bias."""
    variance: list[float]
    epsilon: float

    Terms: ClassVar = BatchNormTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "batch_norm" or not call.reads_one or not call.has_batch:
            return None
        given = call.arguments("input running_mean running_var weight bias training momentum eps")
        if given.get("training"):
            return None
        return cls.of(
            call,
            mean=shortest(given["running_mean"]),
            variance=shortest(given["running_var"]),
            epsilon=given.get("eps", 1e-5),
            weight=given.get("weight"),
            bias=given.get("bias"),
            cellwise=True,
        )

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        channel = unit[0]
        return {
            "mean": self.mean[channel],
            "deviation": math.sqrt(self.variance[channel] + self.epsilon),
            "scale": 1.0 if self.weight is None else self.weight[channel].item(),
            "shift": 0.0 if self.bias is None else self.bias[channel].item(),
        }
