"""From a network's last layer to a probability for each class."""

import math

import numpy as np
import torch

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.maths.arguments import dimensions
from convscope.network.graph import Graph, Layer
from convscope.network.ops import recognise
from convscope.network.ops.base import Call


def output_after(last: Layer, graph: Graph) -> Layer:
    """`last` if it gives probabilities already, or else a layer that makes them from it.

    A lone score stands for two classes, and goes through a sigmoid.
    """
    count = math.prod(last.shape)
    if count not in last.shape:
        raise InvalidInput(
            "convscope shows classifiers, which return one score for each class, "
            f"but this model returns {dimensions(last.shape)} values."
        )
    if last.gives_probabilities:
        return last
    function, shape = ("softmax", (count,)) if count > 1 else ("sigmoid", last.shape)
    name = function
    while name in graph:
        name += "_"
    return recognise(Call(function, [last], shape, graph, lambda *_: (name, ())))


def finished(scores: Floats, output: Layer) -> Floats:
    """The values of a layer that `output_after` added."""
    flat = torch.tensor(scores).view(1, -1)
    return (flat.sigmoid() if scores.size == 1 else flat.softmax(1)).numpy().reshape(output.shape)


def probabilities(output: Floats) -> Floats:
    return np.append(1 - output, output) if output.size == 1 else output.ravel()
