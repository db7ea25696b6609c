"""Numbers that do not depend on the input: added to a layer, scaling it, or put beside it."""

from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Reach, Unit, Weights
from convscope.network.ops.base import Call, Operation

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "truediv": "/"}


class ConstantTerms(Described):
    constant: float | None = None
    """The number that does not depend on the input."""


class Arithmetic(Operation):
    """Such as the scale of attention, or the learned position of each token."""

    kind: str = "arithmetic"
    operator: str
    """A unit is its input, this (`+`, `-`, `*` or `/`), and a constant."""
    constant: float | None = None
    """Left out if it differs from unit to unit."""
    constants: Any = Field(None, exclude=True)

    Terms: ClassVar = ConstantTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in _SIGNS or call.kwargs or not (call.reads_one and call.keeps_shape):
            return None
        first, second = call.args
        if not call.is_layer(first) and call.function not in ("add", "mul"):
            return None
        given = second if call.is_layer(first) else first
        constants = _as_array(given)
        return cls.of(
            call,
            function=call.function,
            operator=_SIGNS[call.function],
            constant=constants.item() if constants.size == 1 and np.isfinite(constants) else None,
            constants=np.broadcast_to(
                constants.reshape(constants.shape[-len(call.shape) :]), call.shape
            ),
            cellwise=True,
            **_learned(call, given),
        )

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        return {"constant": self.constants[unit]}


class ClassToken(Operation):
    kind: str = "classtoken"
    constants: Any = Field(None, exclude=True)

    Terms: ClassVar = ConstantTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        is_join = call.function in ("cat", "concat", "concatenate") and call.reads_one
        if not is_join or not call.source.tokens:
            return None
        parts, rank = call.arguments("tensors")["tensors"], len(call.shape)
        if len(parts) < 2:
            return None
        axis = call.source.tokens[0].axis - rank
        if (call.dim or 0) % parts[0].ndim != axis % parts[0].ndim:
            return None
        before = parts[: [call.is_layer(part) for part in parts].index(True)]
        reads = [Reach(axis=each) for each in range(rank)]
        reads[axis] = Reach(axis=axis + rank, offset=-sum(part.shape[axis] for part in before))
        constants = np.concatenate([_as_array(part) for part in parts], axis).reshape(call.shape)
        learned = _learned(call, next(part for part in parts if not call.is_layer(part)))
        return cls.of(call, function=call.function, reads=[reads], constants=constants, **learned)

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        return {} if inputs.size else {"constant": self.constants[unit]}


def _learned(call: Call, constant: Any) -> dict[str, Any]:
    """If the constant is the call's one parameter, or a view of it, that is the layer's weight."""
    if not call.parameters or call.parameters > constant.numel():
        return {}
    return {"weight": constant if constant._base is None else constant._base, "bias": None}


def _as_array(value: Any) -> np.ndarray:
    return np.asarray(value.float().numpy(force=True) if hasattr(value, "numpy") else value, float)
