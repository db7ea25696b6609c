"""From a network's last layer to its output: a probability for each class, or a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.special import expit, softmax
from torch import Tensor, nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.maths.arguments import dimensions
from convscope.network.graph import Graph, Layer
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.network.ops import recognise
from convscope.network.ops.base import Call
from convscope.network.ops.flatten import Flatten
from convscope.network.ops.reshape import Reshape
from convscope.network.ops.softmax import LogSoftmax, Softmax
from convscope.network.outputs import outputs_in
from convscope.network.tracing import Step, Trace


@dataclass(frozen=True)
class Ending:
    """What a module's own output is. A lone score stands for two classes."""

    is_finished: bool
    """Whether it is a picture or probabilities, so that nothing is added."""

    is_independent: bool = False
    """Whether it has several classes, whose probabilities need not add up to 1."""

    def output_after(self, last: Layer, graph: Graph) -> Layer:
        if self.is_finished:
            return last
        count = math.prod(last.shape)
        is_shared = count > 1 and not self.is_independent
        function, shape = ("softmax", (count,)) if is_shared else ("sigmoid", last.shape)
        name = function
        while name in graph:
            name += "_"
        return recognise(Call(function, [last], shape, graph, lambda *_: (name, ())))

    def finished(self, scores: Floats, output: Layer) -> Floats:
        """The values of the output, with a batch axis, from those of the module's last layer."""
        rows = torch.tensor(scores).view(-1, math.prod(output.shape))
        if not self.is_finished:
            rows = rows.sigmoid() if rows.shape[1] == 1 or self.is_independent else rows.softmax(1)
        return rows.numpy().reshape(-1, *output.shape)

    def logit_step(self, steps: Sequence[Step]) -> Step | None:
        """None if the module makes its probabilities in some other way than from one layer."""
        by_name, last = {step.layer.name: step for step in steps}, _before_reshapes(steps)
        if last.reads_logits and last.sources[0] in by_name:
            return by_name[last.sources[0]]
        return None if self.is_finished else steps[-1]

    def logits_behind(self, shares: Tensor) -> Tensor:
        """Those that would give these probabilities, which are N×classes."""
        limits = torch.finfo(shares.dtype)
        logs = shares.clamp(min=limits.tiny).log()
        if shares.shape[1] > 1 and not self.is_independent:
            return logs
        return logs - (1 - shares).clamp(min=limits.eps / 2).log()

    def shares_from(self, logits: Floats) -> Floats:
        shares: Floats = expit(logits) if self.is_independent else softmax(logits, axis=1)
        return shares


def ending_of(module: nn.Module, run: Trace, is_multi_label: bool) -> Ending:
    last, maker = run.steps[-1].layer, _before_reshapes(run.steps)
    count = math.prod(last.shape)
    if is_picture(last):
        return Ending(is_finished=True)
    if count not in last.shape:
        raise InvalidInput(
            "convscope shows models that return one score for each class, or a picture, "
            f"but this model returns {dimensions(last.shape)} values."
        )
    if maker.reads_logits:
        is_finished, is_shared = not isinstance(maker, LogSoftmax), isinstance(maker, Softmax)
    else:
        made = _output_on_noise(module, run) if maker.weight is None else np.empty((0, 1))
        is_finished = bool(len(made) and ((made >= 0) & (made <= 1 + 1e-5)).all())
        is_shared = is_finished and np.allclose(made.sum(axis=1), 1, atol=1e-4)
    if is_multi_label and is_shared and count > 1:
        raise InvalidInput(
            "A picture may have several labels, but this model's probabilities add up to 1; "
            "return the scores without their softmax."
        )
    return Ending(is_finished, count > 1 and not is_shared and (is_multi_label or is_finished))


def is_picture(last: Layer) -> bool:
    return last.has_maps and math.prod(last.shape) not in last.shape


def probabilities(output: Floats) -> Floats:
    return np.append(1 - output, output) if output.size == 1 else output.ravel()


def _before_reshapes(steps: Sequence[Step]) -> Layer:
    """The last layer that does more than give the same values another shape."""
    layers, layer = {step.layer.name: step.layer for step in steps}, steps[-1].layer
    while isinstance(layer, Flatten | Reshape) and layer.sources[0] in layers:
        if math.prod(layer.source_shapes[0]) != math.prod(layer.shape):
            break
        layer = layers[layer.sources[0]]
    return layer


def _output_on_noise(module: nn.Module, run: Trace) -> np.ndarray:
    """The output when the input and each learned layer are noise, of either sign and two sizes.

    Small logits can lie between 0 and 1 by chance. Only probabilities stay there whatever happens.
    """
    learned = {run.calls[step.call] for step in run.steps if step.layer.weight is not None}

    def output_for(loudness: float) -> Floats:
        random = torch.Generator().manual_seed(0)

        def noisy(func: Function, args: Args, kwargs: Kwargs) -> Any:
            made = func(*args, **kwargs)
            return loudness * torch.randn(made.shape, generator=random) if func in learned else made

        batch = loudness * torch.randn((1, *run.first.shape), generator=random)
        with torch.no_grad(), Intercepting(noisy):
            return outputs_in(module(batch))[run.output].float().numpy(force=True).ravel()

    try:
        made = np.stack([*map(output_for, (8, -8, 1e4, -1e4))])
    except Exception:  # A user's own code may check its values.
        return run.values[run.steps[-1].layer.name].reshape(1, -1)
    return np.delete(made, np.isnan(made).any(axis=1), 0)  # An exponential may have overflowed.
