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
from convscope.network.graph import MAPS, Graph, Layer
from convscope.network.ops.attention import Attention
from convscope.network.ops.pool import Pool
from convscope.network.ops.reshape import Reshape
from convscope.network.ops.weighted import Weighted

TOLERANCE = 0.005


def score(network: Network, tensor: Floats, mix: Floats) -> float:
    return float(scoring.logits(network, tensor[None])[0] @ mix)


def last_activation(network: Network) -> Layer:
    """The layer that Grad-CAM weighs by default.

    That is the last convolution, followed through its norm, add and ReLU. In a transformer it is
    what the last attention reads: after that, the patches may no longer affect the answer.
    """
    found = None
    for layer in network.layers.values():
        if isinstance(layer, Attention) and layer.tokens:
            found = _read_by(layer, network.layers)
        elif layer.has_maps and not isinstance(layer, Pool | Reshape):
            is_alike = found and found.has_maps and found.shape[1:] == layer.shape[1:]
            found = layer if is_alike or isinstance(layer, Weighted) else found
    if found is None:
        raise InvalidInput(
            "Grad-CAM weighs a convolution's maps, and this model has none; "
            "use integrated-gradients or occlusion."
        )
    return found


def _read_by(attention: Attention, graph: Graph) -> Layer:
    """The tokens from which its keys were made."""
    layer, has_passed = graph[attention.factors[1]], False
    while layer.sources and (not has_passed or isinstance(layer, Reshape)):
        has_passed |= isinstance(layer, Weighted)
        layer = graph[layer.sources[0]]
    return layer if layer.sources else graph[attention.factors[1]]


def grad_cam_layers(network: Network) -> list[Layer]:
    """The layers that are worth offering to Grad-CAM."""
    return [
        layer
        for layer in network.layers.values()
        if layer.sources and not isinstance(layer, Reshape)
        if layer.has_maps or len(layer.tokens or ()) == 1
    ]


def grad_cam(network: Network, tensor: Floats, mix: Floats, layer: Layer, aligned: bool) -> Floats:
    """Selvaraju and others (2017): each map times its mean gradient, summed, without negatives."""
    if (layer.axes != MAPS and not layer.tokens) or not layer.sources:
        raise InvalidInput(f"layer: Grad-CAM needs maps that the network made, not {layer.name}.")
    maps, slopes = (
        layer.on_grid(one) for (one,) in scoring.gradients(network, tensor[None], mix, layer.name)
    )
    coarse = np.maximum((slopes.mean(axis=(1, 2), keepdims=True) * maps).sum(axis=0), 0)
    size = tensor.shape[1:]
    if aligned and layer.field:
        down, across = (_spread(layer.field, i, coarse.shape[i], size[i]) for i in (0, 1))
        return np.array(down @ coarse @ across.T, np.float32)
    return _stretched(coarse, size)


def attentions(network: Network) -> list[Layer]:
    """Those in which the tokens of one grid attend to one another, if all of them are so."""
    found = [layer for layer in network.layers.values() if isinstance(layer, Attention)]
    is_alike = all(one.tokens and one.shape[-2:] == found[0].shape[-1:] * 2 for one in found)
    return list(found) if is_alike else []


def rollout(network: Network, tensor: Floats) -> Floats:
    """Abnar and Zuidema (2020): how much of each patch reaches the class token, through all blocks.

    Heads are averaged, and half of each token comes by the skip. Without a class token, it is the
    mean over all tokens.
    """
    if not (layers := attentions(network)):
        raise InvalidInput(
            "Rollout follows attention among the patches of one grid, and this model has none; "
            "use gradcam, integrated-gradients or occlusion."
        )
    values, count = network.capture(tensor, [one.name for one in layers]), layers[0].shape[-1]
    reach = np.eye(count)
    for layer in layers:
        reach = (values[layer.name].reshape(-1, count, count).mean(axis=0) @ reach + reach) / 2
    grid = (layers[0].tokens or [])[-1]
    patches = np.arange(grid.rows * grid.columns) + grid.first
    askers = np.setdiff1d(np.arange(count), patches)[:1] if count > len(patches) else patches
    shares = reach[askers].mean(axis=0)[patches].reshape(grid.rows, grid.columns)
    return _stretched(shares.astype(np.float32), tensor.shape[1:])


def _stretched(coarse: Floats, size: tuple[int, ...]) -> Floats:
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
