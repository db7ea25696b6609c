"""A dense layer: each unit is a weighted sum of every number in its source."""

import math
from typing import Self

import numpy as np

from convscope.arrays import Doubles, Floats
from convscope.network.graph import Graph
from convscope.network.ops.base import Call, along_last
from convscope.network.ops.weighted import Weighted


class Linear(Weighted):
    kind: str = "linear"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        """Of several axes it reads the last, so each token goes through the same weights."""
        if call.function != "linear" or not call.reads_one:
            return None
        given = call.arguments("input weight bias")
        weight, rank = given["weight"], len(call.shape)
        if weight.ndim != 2 or (rank > 1 and len(call.source.shape) != rank):
            return None
        return cls.of(
            call,
            axes=("index",) * rank,
            **({"reads": [along_last(rank)]} if rank > 1 else {}),
            multiply_adds=weight.shape[1] * math.prod(call.shape),
            weight=weight,
            bias=given.get("bias"),
        )

    @property
    def filter_axis(self) -> int:
        return len(self.shape) - 1

    def partials(
        self, graph: Graph, index: int, source: Floats, weight: Floats
    ) -> dict[str, Floats | Doubles]:
        """Folded back into the shape that the source had before it was flattened."""
        if len(self.shape) > 1:
            partials = source.astype(np.float64) * weight + 0.0
            return {
                "inputs": source,
                "weight": weight,
                "partials": partials,
                "sum": partials.sum(-1),
            }
        inputs, weight = (graph[self.sources[0]].unflattened(graph, a) for a in (source, weight))
        partials = inputs.astype(np.float64) * weight + 0.0  # Adding 0 turns -0 into 0.
        return {"inputs": inputs, "weight": weight, "partials": partials, "sum": partials.sum()}
