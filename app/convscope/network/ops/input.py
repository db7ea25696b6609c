"""The first layer, which holds what the network receives."""

from typing import Self

from convscope.maths.window import Window
from convscope.network.graph import MAPS, Shape
from convscope.network.ops.base import Operation


class Input(Operation):
    kind: str = "input"

    @classmethod
    def shaped(cls, shape: Shape, signed: bool) -> Self:
        return cls(
            name="input", sources=(), group=(), shape=shape, axes=MAPS, parameters=0, signed=signed,
            cellwise=False, reads=[], field=Window(), receptive_field=(1, 1), fixed_scale=True,
        )  # fmt: skip
