"""A dense layer: each unit is a weighted sum of every number in its source."""

from typing import Self

import numpy as np

from convscope.arrays import Doubles, Floats
from convscope.network.graph import VECTOR, Graph
from convscope.network.ops.base import Call
from convscope.network.ops.weighted import Weighted


class Linear(Weighted):
    kind: str = "linear"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function != "linear" or not call.reads_one or len(call.shape) != 1:
            return None
        given = call.arguments("input weight bias")
        if given["weight"].ndim != 2:
            return None
        return cls.of(call, axes=VECTOR, weight=given["weight"], bias=given.get("bias"))

    def partials(
        self, graph: Graph, index: int, source: Floats, weight: Floats
    ) -> dict[str, Floats | Doubles]:
        """Folded back into the shape that the source had before it was flattened."""
        maps = graph[self.sources[0]].unflattened(graph)
        inputs, weight = (
            one.reshape(maps.shape if maps.has_maps else -1) for one in (source, weight)
        )
        partials = inputs.astype(np.float64) * weight + 0.0  # Adding 0 turns -0 into 0.
        return {"inputs": inputs, "weight": weight, "partials": partials, "sum": partials.sum()}
