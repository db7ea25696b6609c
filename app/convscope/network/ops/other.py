"""Any operation without a module of its own. Its output is shown, but not explained."""

from typing import Any, Self

from convscope.maths.window import Cells
from convscope.network.graph import MAPS, Unit
from convscope.network.ops.base import Call, Operation

# Of these, nothing is known but that no cell affects another.
_CELLWISE = {
    *("add", "sub", "mul", "div", "truediv", "neg", "pow", "clamp", "clip"),
    *("dropout", "dropout2d", "prelu", "softplus"),
}
# Other functions are given their weights by name, if they have any.
_WEIGHTS_SECOND = {"linear", "conv1d", "conv2d", "conv3d", "conv_transpose2d", "prelu"}


class Other(Operation):
    kind: str = "other"

    @classmethod
    def recognise(cls, call: Call) -> Self:
        given = call.arguments("input weight bias" if call.function in _WEIGHTS_SECOND else "")
        learned = {name: given.get(name) for name in ("weight", "bias") if call.reads_one}
        return cls.opaque(call, cellwise=call.function in _CELLWISE and call.keeps_shape, **learned)

    @classmethod
    def opaque(cls, call: Call, **own: Any) -> Self:
        """Nothing says what its axes are, so three of them are taken to be maps."""
        axes = MAPS if len(call.shape) == 3 else ("index",) * len(call.shape)
        signed = call.function != "softmax"
        return cls.of(call, function=call.function, axes=axes, signed=signed, **own)

    def cells_read(self, unit: Unit) -> list[Cells]:
        """Its working names none, though its receptive field allows for all."""
        return []
