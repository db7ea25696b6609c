"""Which parts of an input make one logit, or its lead over another, what it is.

`mix` weighs the logits: 1 for the target, and −1 for the class that it is set against.
"""

from itertools import product

import numpy as np
import torch
from torch.nn import functional

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.jobs import Job
from convscope.maths.window import Window
from convscope.network import scoring
from convscope.network.capture import Network
from convscope.network.graph import MAPS, Layer

TOLERANCE = 0.005


def score(network: Network, tensor: Floats, mix: Floats) -> float:
    return float(scoring.logits(network, tensor[None])[0] @ mix)


def last_activation(network: Network) -> Layer:
    """The last convolution that makes maps, followed through its batch norm, add and ReLU."""
    found, convolutions = None, {layer.name for layer in network.convolutions if layer.has_maps}
    for layer in network.layers.values():
        if layer.name in convolutions or (layer.keeps_places and found in layer.sources):
            found = layer.name
    if found is None:
        raise InvalidInput(
            "Grad-CAM weighs a convolution's maps, and this model has none; "
            "use integrated-gradients or occlusion."
        )
    return network.layers[found]


def grad_cam(network: Network, tensor: Floats, mix: Floats, layer: Layer, aligned: bool) -> Floats:
    """Selvaraju and others (2017): each map times its mean gradient, summed, without negatives."""
    if layer.axes != MAPS or not layer.sources:
        raise InvalidInput(f"layer: Grad-CAM needs maps that the network made, not {layer.name}.")
    (maps,), (slopes,) = scoring.gradients(network, tensor[None], mix, layer.name)
    coarse = np.maximum((slopes.mean(axis=(1, 2), keepdims=True) * maps).sum(axis=0), 0)
    size = tensor.shape[1:]
    if aligned and layer.field:
        down, across = (_spread(layer.field, i, coarse.shape[i], size[i]) for i in (0, 1))
        return np.array(down @ coarse @ across.T, np.float32)
    enlarged = functional.interpolate(torch.from_numpy(coarse)[None, None], size, mode="bilinear")
    return enlarged[0, 0].numpy()


def _spread(field: Window, axis: int, cells: int, pixels: int) -> np.ndarray:
    """Linear interpolation between the middles of the cells' receptive fields."""
    stride = field.stride[axis]
    middles = np.arange(cells) * stride - field.padding[axis] + (field.span[axis] - 1) / 2
    return np.maximum(1 - np.abs(np.arange(pixels)[:, None] - middles) / stride, 0)


def integrated_gradients(
    network: Network, tensor: Floats, mix: Floats, baseline: Floats, points: int, rounds: int
) -> Job[tuple[Floats, int]]:
    """Sundararajan, Taly and Yan (2017), by the midpoint rule; and how many points that took.

    Until the values sum to the change in the score, each further round cuts every stretch of the
    way in three, whose middle one keeps its point. Channels are summed.
    """
    way = tensor - baseline
    change = score(network, tensor, mix) - score(network, baseline, mix)
    total = np.zeros(tensor.shape)
    for done in range(rounds):
        count = points * 3**done
        new = np.array([i for i in range(count) if not done or i % 3 != 1])
        for piece in scoring.pieces(network, len(new)):
            shares = ((new[piece] + 0.5) / count).astype(np.float32).reshape(-1, 1, 1, 1)
            total += scoring.gradients(network, baseline + shares * way, mix)[1].sum(axis=0)
            yield (done + piece.stop / len(new)) / rounds
        values = (way * total).sum(axis=0) / count + 0.0
        if abs(values.sum() - change) <= TOLERANCE * abs(change):
            break
    return values.astype(np.float32), count


def occlusion(
    network: Network, tensor: Floats, mix: Floats, fill: Floats, size: int, stride: int
) -> Job[Floats]:
    """Zeiler and Fergus (2014): the mean fall in the score, over the squares that cover a pixel."""
    if stride > size:
        raise InvalidInput(f"stride: above the size of {size}, it would leave pixels untested.")
    spans = [
        [slice(at, at + size) for at in (*range(0, side - size, stride), max(side - size, 0))]
        for side in tensor.shape[1:]
    ]
    squares = list(product(*spans))
    differs = (np.abs(tensor - fill) > 1e-6).any(axis=0)
    tested = [square for square in squares if differs[square].any()]

    def covered(index: int) -> Floats:
        copy = tensor.copy()
        copy[:, *tested[index]] = fill
        return copy

    falls, counts = np.zeros((2, *tensor.shape[1:]))
    if tested:
        scores = (yield from scoring.all_logits(network, len(tested), covered)) @ mix
        for square, fall in zip(tested, score(network, tensor, mix) - scores, strict=True):
            falls[square] += fall
    for square in squares:
        counts[square] += 1
    return np.array(falls / counts, np.float32)
