"""The logits of many inputs, and their gradients.

Logits are what the last softmax or sigmoid reads, or else would read to give the model's
probabilities. A lone logit s stands for two, −s/2 and s/2.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.graph import GradientEdge, get_gradient_edge

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, TooLarge
from convscope.jobs import Job
from convscope.network.capture import Network, Values, running
from convscope.network.replay import replay
from convscope.network.tracing import Step, as_array, trace
from convscope.wording import _, counted

PIECE_COST = 200_000_000
"""Of `Network.cost`: some tens of milliseconds."""

MOST_AT_ONCE = 64

_takes_batches: WeakKeyDictionary[nn.Module, bool] = WeakKeyDictionary()


@dataclass(frozen=True)
class Recorded:
    """Both as they were when it was made, whatever is then done to it in place."""

    tensor: Tensor
    edge: GradientEdge | None


def pieces(network: Network, runs: int) -> list[range]:
    """So many runs, in batches. A model that cannot take a batch is run one input at a time."""
    if runs * network.cost > limits.WORK:
        raise TooLarge(
            _(
                "That takes %(runs)s runs of the model, and one request may have %(most)s; "
                "ask for a coarser map.",
                runs=counted(runs),
                most=counted(limits.WORK // network.cost),
            )
        )
    size = min(MOST_AT_ONCE, PIECE_COST // network.cost)
    size = size if size > 1 and _can_batch(network) else 1
    return [range(start, min(start + size, runs)) for start in range(0, runs, size)]


def logits(network: Network, inputs: Floats) -> Floats:
    """N×classes, for one piece of inputs (N×C×H×W)."""
    with running(network), torch.inference_mode():
        return _finite(run(network, torch.tensor(inputs))[0])


def all_logits(network: Network, count: int, input_at: Callable[[int], Floats]) -> Job[Floats]:
    batches = pieces(network, count)
    # One array, since small ones left between the batches keep their memory from being reused.
    found = np.empty((count, max(2, math.prod(network.output.shape))), np.float32)
    for piece in batches:
        found[piece] = logits(network, np.stack([input_at(index) for index in piece]))
        yield piece.stop / count
    return found


def gradients(
    network: Network, inputs: Floats, mix: Floats, layer: str | None = None
) -> tuple[Floats, Floats]:
    """A layer's values, by default the inputs, and the gradient there of logits · `mix`."""
    with running(network), torch.inference_mode(False), torch.enable_grad():
        leaf = torch.tensor(inputs, requires_grad=True)
        # The module may write to its input.
        scores, kept = run(network, leaf.clone(), [layer] if layer else [])
        if layer and layer not in kept:
            raise Values.absence(layer)
        made = kept[layer] if layer else Recorded(leaf, get_gradient_edge(leaf))
        gradient = None
        if scores.requires_grad and made.edge:
            total = (scores @ torch.from_numpy(mix)).sum()
            (gradient,) = torch.autograd.grad(total, [made.edge], allow_unused=True)
    if gradient is None:
        raise InvalidInput(
            _("The model cuts its gradients, as with detach(); use method=occlusion.")
        )
    shape = (len(inputs), *network.layers[layer or network.input.name].shape)
    return as_array(made.tensor, shape), _finite(gradient).reshape(shape)


def run(
    network: Network, batch: Tensor, layers: Collection[str] = ()
) -> tuple[Tensor, dict[str, Recorded]]:
    """The logits, and those of `layers` that ran as the graph describes them."""

    def attempt(
        calls: Sequence[Callable[..., object]], steps: Sequence[Step]
    ) -> dict[str, Recorded]:
        last = network.ending.logit_step(steps) or steps[-1]
        wanted = [step for step in steps if step is last or step.layer.name in layers]
        return replay(network.module, batch.clone(), calls, wanted, _keep) or {}

    steps = network.steps
    if not (kept := attempt(network.calls, steps) if network.calls else {}):
        own = trace(network.module, batch[0].numpy(force=True), network.input.signed)
        steps, kept = own.steps, attempt(own.calls, own.steps)
    if not kept:
        raise Values.absence(network.output.name)
    holder = network.ending.logit_step(steps)
    scores = kept[(holder or steps[-1]).layer.name].tensor.float().reshape(len(batch), -1)
    scores = scores if holder else network.ending.logits_behind(scores)
    if scores.shape[1] == 1:
        scores = torch.cat([-scores, scores], dim=1) / 2
    shapes = {step.layer.name: step.layer.shape for step in steps}
    described = [name for name in layers if shapes.get(name) == network.layers[name].shape]
    return scores, {name: kept[name] for name in described}


def _keep(step: Step, made: Tensor) -> Recorded:
    edge = get_gradient_edge(made) if made.requires_grad else None
    return Recorded(made.clone() if step.is_overwritten else made, edge)


def _finite(tensor: Tensor) -> Floats:
    array = as_array(tensor, tuple(tensor.shape))
    if not np.isfinite(array).all():
        raise InvalidInput(_("The model's output for this input is NaN or infinite."))
    return array


def _can_batch(network: Network) -> bool:
    """Only if a batch gives what its inputs give alone; `view(1, -1)` and `x.max()` do not."""
    if network.module not in _takes_batches:
        network = network.with_substitutes({})  # The verdict holds for everyone's edits.
        inputs = np.random.default_rng(0).random((3, *network.input.shape), np.float32)
        inputs[1] /= 4
        try:
            alone = np.concatenate([logits(network, one[None]) for one in inputs])
            agrees = np.allclose(logits(network, inputs), alone, rtol=1e-3, atol=1e-4)
        except (InvalidInput, ValueError):
            agrees = False
        _takes_batches[network.module] = agrees and network.calls is not None
    return _takes_batches[network.module]
