"""Laying a layer's values out as one vector, in storage order."""

import math
from typing import Self

from convscope.network.graph import VECTOR, Graph, Layer, Reach
from convscope.network.ops.base import Call, Operation

RESHAPES = {"flatten", "view", "reshape", "squeeze"}


class Flatten(Operation):
    kind: str = "flatten"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in RESHAPES or len(call.shape) != 1:
            return None
        shape = call.source.shape
        reads = [
            Reach(axis=0, taps=[[i] for i in range(size)], every=math.prod(shape[axis + 1 :]))
            for axis, size in enumerate(shape)
        ]
        return cls.of(call, axes=VECTOR, reads=[reads], signed=call.any_signed)

    def unflattened(self, graph: Graph) -> Layer:
        return graph[self.sources[0]].unflattened(graph)
