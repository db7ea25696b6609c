"""The norms that take their mean and deviation from the input itself."""

from typing import ClassVar, Self

import numpy as np

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Reach, Unit, Weights
from convscope.network.ops.base import Call, Operation
from convscope.network.ops.batchnorm import BatchNormTerms


class NormTerms(BatchNormTerms):
    own: int
    """Which of `inputs` is the unit's. `mean` and `deviation` are those of all of them."""


class LayerNorm(Operation):
    kind: str = "layernorm"
    epsilon: float

    Terms: ClassVar = NormTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in ("layer_norm", "layer_norm_over") or not call.reads_one:
            return None
        given = call.arguments("input normalized_shape weight bias eps")
        every = range(len(call.shape))
        axes = given.get("axes") or every[-len(given["normalized_shape"]) :]
        return cls.of(
            call,
            function=call.function,
            reads=[[Reach(axis=None if axis in axes else axis) for axis in every]],
            epsilon=given.get("eps", 1e-5),
            weight=given.get("weight"),
            bias=given.get("bias"),
        )

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        (cells,) = self.cells_read(unit)
        place = [along.index(i) for along, i in zip(cells.indices, unit, strict=True)]
        learned = self._learned_at(unit)
        return {
            "own": int(np.ravel_multi_index(place, [len(along) for along in cells.indices])),
            "mean": inputs.mean(dtype=np.float64),
            "deviation": np.sqrt(inputs.var(dtype=np.float64) + self.epsilon),
            "scale": weights.weight[learned] if weights else 1.0,
            "shift": weights.bias[learned] if weights and weights.bias is not None else 0.0,
        }

    def _learned_at(self, unit: Unit) -> Unit:
        own = tuple(i for i, reach in zip(unit, self.reads[0], strict=True) if reach.axis is None)
        return (0,) * (len(self.weight_shape or ()) - len(own)) + own


class GroupNorm(LayerNorm):
    kind: str = "groupnorm"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "group_norm" or not call.reads_one or not call.has_batch:
            return None
        given = call.arguments("input num_groups weight bias eps")
        groups = np.arange(call.shape[0]).reshape(given["num_groups"], -1).tolist()
        channels = Reach(axis=0, taps=groups, every=len(groups[0]))
        return cls.of(
            call,
            function=call.function,
            reads=[[channels, *(Reach() for _ in call.shape[1:])]],
            epsilon=given.get("eps", 1e-5),
            weight=given.get("weight"),
            bias=given.get("bias"),
        )

    def _learned_at(self, unit: Unit) -> Unit:
        return unit[:1]


class ResponseNormTerms(Described):
    own: int
    deviation: float


class ResponseNorm(Operation):
    """AlexNet's: a value is divided by a measure of those at its place in the channels nearby."""

    kind: str = "responsenorm"
    arguments: dict[str, float]

    Terms: ClassVar = ResponseNormTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "local_response_norm" or not call.reads_maps:
            return None
        given = call.arguments("input size alpha beta k")
        size, count = given["size"], call.shape[0]
        starts = range(-(size // 2), count - size // 2)
        near = [list(range(max(0, start), min(count, start + size))) for start in starts]
        return cls.of(
            call,
            function=call.function,
            arguments={name: given[name] for name in ("size", "alpha", "beta", "k")},
            reads=[[Reach(axis=0, taps=near), Reach(axis=1), Reach(axis=2)]],
            field=call.field_through(),
            signed=call.any_signed,
        )

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        size, alpha, beta, k = self.arguments.values()
        return {
            "own": self.cells_read(unit)[0].indices[0].index(unit[0]),
            "deviation": (k + alpha / size * np.square(inputs, dtype=np.float64).sum()) ** beta,
        }
