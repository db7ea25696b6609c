"""The loss for one input and its true class, and its gradient at every layer and weight."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.graph import get_gradient_edge
from torch.nn import functional

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network import scoring
from convscope.network.capture import Network, running
from convscope.network.graph import Layer
from convscope.network.tracing import as_array
from convscope.wording import _


@dataclass(frozen=True)
class Gradients:
    loss: float
    layers: dict[str, dict[str, Floats]]
    """By layer: the gradient of its `values` and, if it has them, of its `weight` and `bias`."""


def reached(network: Network) -> list[str]:
    """The layers that have a gradient: those from the input to the logits."""
    names = list(network.layers)
    return names[: names.index(network.logits or network.output.name) + 1]


def cross_entropy(
    network: Network, tensor: Floats, label: int, names: Collection[str], with_weights: bool = True
) -> Gradients:
    """What does not affect the loss, as behind a `detach()`, has a gradient of zeros."""
    layers = [layer for name, layer in network.layers.items() if name in names]
    learned = {layer.name: _learned(layer) if with_weights else {} for layer in layers}
    with torch.inference_mode(False), torch.enable_grad():
        # These share the weights' memory, so the module itself never holds a gradient.
        leaves = {
            id(one): network.substitutes.get(id(one), one).detach().requires_grad_()
            for parts in learned.values()
            for one in parts.values()
        }
        with running(network.with_substitutes({**network.substitutes, **leaves})):
            leaf = torch.tensor(tensor[None], requires_grad=True)
            scores, made = scoring.run(network, leaf.clone(), names)
            # In float32, a probability near 1 would lose most of its distance from 1.
            loss = _loss(scores.double(), torch.tensor([label]), network.ending.is_independent)
            if not loss.requires_grad:
                raise InvalidInput(_("The model cuts its gradients, as with detach()."))
            edges = {(name, "values"): one.edge for name, one in made.items() if one.edge}
            edges[network.input.name, "values"] = get_gradient_edge(leaf)
            for name, parts in learned.items():
                edges |= {(name, k): get_gradient_edge(leaves[id(one)]) for k, one in parts.items()}
            slopes = torch.autograd.grad(loss, list(edges.values()), allow_unused=True)
    found = dict(zip(edges, slopes, strict=True))
    if not all(one is None or one.sum().isfinite() for one in (loss, *slopes)):
        raise InvalidInput(_("The model's output for this input is NaN or infinite."))

    def array(name: str, part: str, shape: tuple[int, ...]) -> Floats:
        slope = found.get((name, part))
        return np.zeros(shape, np.float32) if slope is None else as_array(slope, shape)

    return Gradients(
        loss.item(),
        {
            layer.name: {"values": array(layer.name, "values", layer.shape)}
            | {k: array(layer.name, k, tuple(one.shape)) for k, one in learned[layer.name].items()}
            for layer in layers
            if layer.name in made or layer is network.input
        },
    )


def _loss(logits: Tensor, label: Tensor, is_independent: bool) -> Tensor:
    """Either way, its gradient at the logits is probability minus target."""
    if not is_independent:
        return functional.cross_entropy(logits, label)
    target = functional.one_hot(label, logits.shape[1]).to(logits)
    return functional.binary_cross_entropy_with_logits(logits, target, reduction="sum")


def _learned(layer: Layer) -> dict[str, Tensor]:
    """Weights that a module works out anew at each call are not its parameters."""
    parts = {"weight": layer.weight, "bias": layer.bias}
    return {key: one for key, one in parts.items() if isinstance(one, nn.Parameter)}
