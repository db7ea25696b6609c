"""From a network's last layer to a probability for each class."""

import math
from collections.abc import Container

import numpy as np
import torch

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.maths.arguments import dimensions
from convscope.network.graph import Layer
from convscope.network.operations import FORMULAS


def output_after(last: Layer, taken: Container[str]) -> Layer:
    """`last` if it gives probabilities already, or else a layer that makes them from it.

    A lone score stands for two classes, and goes through a sigmoid.
    """
    count = math.prod(last.shape)
    if count not in last.shape:
        raise InvalidInput(
            "convscope shows classifiers, which return one score for each class, "
            f"but this model returns {dimensions(last.shape)} values."
        )
    if last.kind == "softmax" or last.function == "sigmoid":
        return last
    name = "sigmoid" if count == 1 else "softmax"
    while name in taken:
        name += "_"
    if count > 1:
        return Layer(name, "softmax", (last.name,), (), (count,), signed=False)
    return Layer(
        name, "activation", (last.name,), (), last.shape,
        signed=False, function="sigmoid", formula=FORMULAS["sigmoid"], cellwise=True,
    )  # fmt: skip


def finished(scores: Floats, output: Layer) -> Floats:
    """The values of a layer that `output_after` added."""
    flat = torch.tensor(scores).view(1, -1)
    return (flat.sigmoid() if scores.size == 1 else flat.softmax(1)).numpy().reshape(output.shape)


def probabilities(output: Floats) -> Floats:
    return np.append(1 - output, output) if output.size == 1 else output.ravel()
