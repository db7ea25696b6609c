"""Laying a layer's values out as one vector."""

import math
from typing import Self

import numpy as np

from convscope.arrays import Floats
from convscope.network.graph import VECTOR, Graph, Reach
from convscope.network.ops.base import Call, Operation

RESHAPES = {"flatten", "view", "reshape", "squeeze"}


class Flatten(Operation):
    kind: str = "flatten"
    channels_last: bool | None = None
    """True if it goes by rows, then columns, then channels, as Keras does."""

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        is_last = call.function == "flatten_channels_last"
        if not is_last and (call.function not in RESHAPES or len(call.shape) != 1):
            return None
        shape = call.source.shape
        steps = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        if is_last:
            steps = [1, shape[2] * shape[0], shape[0]]
        reads = [
            Reach(axis=0, taps=[[i] for i in range(size)], every=step)
            for size, step in zip(shape, steps, strict=True)
        ]
        return cls.of(
            call, axes=VECTOR, reads=[reads], signed=call.any_signed, channels_last=is_last or None
        )

    def unflattened(self, graph: Graph, values: Floats) -> Floats:
        source = graph[self.sources[0]]
        if self.channels_last:
            return np.moveaxis(values.reshape(*source.shape[1:], -1), 2, 0).copy()
        return source.unflattened(graph, values)
