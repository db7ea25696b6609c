"""Running a network and keeping what every layer made."""

import copy
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import torch
from torch import Tensor, nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput, NotFound, failure, listed, quoted
from convscope.network import ending
from convscope.network.graph import MAPS, Layer, Shape, Weights
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.network.ops.other import Other
from convscope.network.ops.weighted import Weighted
from convscope.network.replay import follow_chain, is_chain, replay
from convscope.network.tracing import Step, Trace, as_array, trace
from convscope.wording import _


class Values(dict[str, Floats]):
    """By layer name, in execution order. A layer that did not run as described is left out."""

    def __missing__(self, name: str) -> NoReturn:
        raise self.absence(name)

    @staticmethod
    def absence(name: str) -> InvalidInput:
        return InvalidInput(
            _(
                "On this input the model takes another path, without layer %(name)s as described.",
                name=name,
            )
        )


class Network:
    """A module in evaluation mode, with its graph. It ends in probabilities, or in a picture."""

    def __init__(
        self,
        module: nn.Module,
        example: Floats | Shape,
        signed: bool = False,
        is_multi_label: bool = False,
    ) -> None:
        """The graph is that of `example` (C×H×W), or of zeros of that shape."""
        example = example if isinstance(example, np.ndarray) else np.zeros(example, np.float32)
        usual = trace(module, example, signed)
        self.module = module
        self.parameters = sum(p.numel() for p in module.parameters())
        self.ending = ending.ending_of(module, usual, is_multi_label)
        self.is_multi_label = is_multi_label and self.ending.is_independent
        """Whether its answer is every class above a half, and not the likeliest."""
        self.layers = _layers(usual)
        self.output = self.ending.output_after(usual.steps[-1].layer, self.layers)
        self.layers[self.output.name] = self.output
        self.input = usual.first
        self._answer = usual.steps[-1].layer.name
        self.calls = None if usual.peeks else usual.calls
        """Torch's, in order; None if they may depend on the input."""
        self.traced_calls = usual.calls
        """Those for the example, in any case."""
        self.steps = usual.steps
        self._is_chain = is_chain(module, usual.calls, usual.steps)
        self.substitutes: Mapping[int, Tensor] = {}
        """By a parameter's id, what is used in its place."""
        self._weights = {
            name: Weights(
                layer.weight.numpy(force=True),
                None if layer.bias is None else layer.bias.numpy(force=True),
            )
            for name, layer in self.layers.items()
            if layer.weight is not None
        }
        self.weight_peaks = {name: _peak(one.weight) for name, one in self._weights.items()}
        self.size = sum(math.prod(layer.shape) for layer in self.layers.values())
        """How many values a whole capture holds."""
        self.multiply_adds = sum(map(_multiply_adds, self.layers.values()))
        self.cost = self.multiply_adds + 100 * self.size
        """Roughly in proportion to the time of one run."""

    @property
    def convolutions(self) -> list[Layer]:
        return [
            one for one in self.layers.values() if isinstance(one, Weighted) and one.axes == MAPS
        ]

    @property
    def logits(self) -> str | None:
        """The layer that holds them, if one does."""
        step = self.ending.logit_step(self.steps)
        return step.layer.name if step else None

    @cached_property
    def class_layers(self) -> set[str]:
        """Those with a unit for each class, from the last learned layer on."""
        found = set()
        for layer in () if ending.is_picture(self.output) else reversed(self.layers.values()):
            if not layer.has_maps and math.prod(layer.shape) == max(2, *self.output.shape):
                found.add(layer.name)
            if isinstance(layer, Weighted):
                break
        return found

    @cached_property
    def sharing_layers(self) -> set[str]:
        """Those that use the weights of an earlier one."""
        firsts = {id(self.layers[name].weight): name for name in reversed(self._weights)}
        return self._weights.keys() - firsts.values()

    def for_inputs(self, signed: bool, example: Floats) -> "Network":
        """Which layers can be negative depends on whether the input can."""
        if signed == self.input.signed:
            return self
        return Network(self.module, example, signed, self.is_multi_label)

    def with_substitutes(self, substitutes: Mapping[int, Tensor]) -> "Network":
        other = copy.copy(self)
        other.substitutes = substitutes
        other._weights, other.weight_peaks = dict(self._weights), dict(self.weight_peaks)
        for name, own in self._weights.items():
            layer = self.layers[name]
            weight, bias = (substitutes.get(id(one)) for one in (layer.weight, layer.bias))
            if weight is not None:
                own = replace(own, weight=weight.numpy(force=True))
                other.weight_peaks[name] = _peak(own.weight)
            other._weights[name] = (
                own if bias is None else replace(own, bias=bias.numpy(force=True))
            )
        return other

    def layer(self, name: str) -> Layer:
        if name not in self.layers:
            raise NotFound(f"There is no layer {quoted(name)}; use one of {listed(self.layers)}.")
        return self.layers[name]

    def weights(self, name: str) -> Weights:
        if self.layer(name).name not in self._weights:
            raise NotFound(f"Layer {name} has no weights; {listed(self._weights)} do.")
        return self._weights[name]

    def filter(self, name: str, index: int) -> Weights:
        """One filter of a convolution, or the weights of one dense unit."""
        whole = self.weights(name)
        if not 0 <= index < len(whole.weight):
            raise NotFound(f"Layer {name} has no filter {index}; use 0 to {len(whole.weight) - 1}.")
        # A transposed convolution's first axis counts its inputs, which have no bias.
        if whole.bias is None or len(whole.bias) != len(whole.weight):
            return Weights(whole.weight[index, ...], None)
        return Weights(whole.weight[index, ...], whole.bias[index, ...])

    def capture(self, tensor: Floats, names: Collection[str] | None = None) -> Values:
        """The values of these layers, by default all, for one input (C×H×W)."""
        names = self.layers if names is None else names
        with running(self):
            found = self._replay(tensor, names) or self._retrace(tensor)
        return Values({n: found[n] for n in self.layers if n in names and n in found})

    def _replay(self, tensor: Floats, names: Collection[str]) -> dict[str, Floats] | None:
        if self.calls is None:
            return None
        wants_output = self.output.name in names
        needed = {*names, self._answer} if wants_output else names
        wanted = [step for step in self.steps if step.layer.name in needed]
        batch = torch.from_numpy(np.array(tensor[None]))  # A copy: the module may write to it.
        with torch.inference_mode():
            values = (
                follow_chain(self.module, batch, wanted, _keep)
                if self._is_chain
                else replay(self.module, batch, self.calls, wanted, _keep)
            )
        if values is None:
            return None
        if wants_output and self.output.name != self._answer:
            values[self.output.name] = self.ending.finished(values[self._answer], self.output)[0]
        return values | {self.input.name: tensor}

    def _retrace(self, tensor: Floats) -> dict[str, Floats]:
        """Those layers of this input's own graph that are as described, and its output."""
        own = trace(self.module, tensor, self.input.signed)
        layers = _layers(own)
        found = {
            name: values
            for name, values in own.values.items()
            if name in self.layers and layers[name].model_dump() == self.layers[name].model_dump()
        }
        scores = own.values[own.steps[-1].layer.name]
        return found | {self.output.name: self.ending.finished(scores, self.output)[0]}


def _layers(run: Trace) -> dict[str, Layer]:
    return {run.first.name: run.first} | {step.layer.name: step.layer for step in run.steps}


def _multiply_adds(layer: Layer) -> int:
    """Of an operation that does not say, each unit is taken to use one filter's weights."""
    if isinstance(layer, Other) and layer.weight_shape:
        return math.prod(layer.weight_shape[1:]) * math.prod(layer.shape)
    return layer.multiply_adds or 0


def _peak(weight: Floats) -> float:
    return float(max(weight.max(), -weight.min()))


def _keep(step: Step, made: Tensor) -> Floats:
    array = as_array(made, step.layer.shape)
    return array.copy() if step.is_overwritten else array


@contextmanager
def running(network: Network) -> Iterator[None]:
    """In this thread, its module uses its substitute weights, and a failure is the input's."""
    swap = network.substitutes.get

    def substitute(func: Function, args: Args, kwargs: Kwargs) -> Any:
        """Swaps tensors on their way into torch, so the module itself is never written to."""
        named = {key: swap(id(value), value) for key, value in kwargs.items()}
        return func(*(swap(id(value), value) for value in args), **named)

    try:
        with Intercepting(substitute) if network.substitutes else nullcontext():
            yield
    except InvalidInput:
        raise
    except Exception as error:  # It may be a user's own code.
        raise InvalidInput(
            _(
                "The model fails on this input with %(failure)s",
                failure=failure(error, is_public=True),
            )
        ) from error
