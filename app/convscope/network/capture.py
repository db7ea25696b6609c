"""Running a network and keeping what every layer made."""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from convscope.arrays import Floats
from convscope.errors import InvalidInput, NotFound, failure, listed, quoted
from convscope.network import ending
from convscope.network.graph import Layer, Shape
from convscope.network.tracing import Step, Trace, as_array, results_of, trace


@dataclass(frozen=True)
class Weights:
    """A layer's weights in PyTorch's axis order, or one filter's share of them."""

    weight: Floats
    bias: Floats | None


class Values(dict[str, Floats]):
    """By layer name, in execution order. A layer that did not run as described is left out."""

    def __missing__(self, name: str) -> NoReturn:
        raise InvalidInput(
            f"On this input the model takes another path, without layer {name} as described."
        )


class Network:
    """A module in evaluation mode, with its graph. It always ends in probabilities."""

    def __init__(self, module: nn.Module, example: Floats | Shape, signed: bool = False) -> None:
        """The graph is that of `example` (C×H×W), or of zeros of that shape."""
        example = example if isinstance(example, np.ndarray) else np.zeros(example, np.float32)
        usual = trace(module, example, signed)
        self.module = module
        self.parameters = sum(p.numel() for p in module.parameters())
        self.layers = _layers(usual)
        self.input, self.output = usual.first, next(reversed(self.layers.values()))
        self.operations = {step.layer.name: step.operation for step in usual.steps}
        self._answer = usual.steps[-1].layer.name
        self._calls = None if usual.peeks else usual.calls
        self._steps = usual.steps
        self._weights = {
            name: Weights(
                weight.numpy(force=True),
                None if operation.bias is None else operation.bias.numpy(force=True),
            )
            for name, operation in self.operations.items()
            if (weight := operation.weight) is not None
        }
        self.weight_peaks = {name: _peak(one.weight) for name, one in self._weights.items()}
        self.size = sum(math.prod(layer.shape) for layer in self.layers.values())
        """How many values a whole capture holds."""
        self.multiply_adds = sum(
            one.weight[0].size * math.prod(self.layers[name].shape)
            for name, one in self._weights.items()
        )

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
        try:
            found = self._replay(tensor, names) or self._retrace(tensor)
        except InvalidInput:
            raise
        except Exception as error:  # It may be a user's own code.
            raise InvalidInput(f"The model fails on this input with {failure(error)}") from error
        return Values({n: found[n] for n in self.layers if n in names and n in found})

    def _replay(self, tensor: Floats, names: Collection[str]) -> dict[str, Floats] | None:
        """The quick way, which counts torch's calls. None if they are not the usual ones."""
        if self._calls is None:
            return None
        wants_output = self.output.name in names
        needed = {*names, self._answer} if wants_output else names
        wanted = [step for step in self._steps if step.layer.name in needed]
        recorder = _Recorder(self._calls, wanted)
        batch = torch.from_numpy(np.array(tensor[None]))  # A copy: the module may write to it.
        if wanted:
            with torch.inference_mode(), suppress(_Stop), recorder:
                self.module(batch)
        values = recorder.values
        if len(values) < len(wanted):
            return None
        if wants_output and self.output.name != self._answer:
            values[self.output.name] = ending.finished(values[self._answer], self.output)
        return values | {self.input.name: tensor}

    def _retrace(self, tensor: Floats) -> dict[str, Floats]:
        """Those layers of this input's own graph that are as described, and its output."""
        own = trace(self.module, tensor, self.input.signed)
        layers = _layers(own)
        found = {n: v for n, v in own.values.items() if layers[n] == self.layers.get(n)}
        last, output = own.steps[-1].layer, next(reversed(layers.values()))
        scores = own.values[last.name]
        made = scores if output is last else ending.finished(scores, output)
        return found | {self.output.name: made.reshape(self.output.shape)}


def _layers(run: Trace) -> dict[str, Layer]:
    layers = {run.first.name: run.first} | {step.layer.name: step.layer for step in run.steps}
    output = ending.output_after(run.steps[-1].layer, layers)
    return layers | {output.name: output}


def _peak(weight: Floats) -> float:
    return float(max(weight.max(), -weight.min()))


class _Stop(BaseException):
    """Ends a forward pass early. A module's own `except Exception` lets it through."""


class _Recorder(TorchFunctionMode):
    def __init__(self, calls: list[Callable[..., Any]], steps: list[Step]) -> None:
        super().__init__()
        self.values: dict[str, Floats] = {}
        self._calls = calls
        self._waiting = steps[::-1]
        self._count = 0

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if func != self._calls[self._count]:
            raise _Stop
        result = func(*args, **(kwargs or {}))
        while self._waiting[-1].call == self._count:
            step = self._waiting.pop()
            made = results_of(func, args, result)[step.result]
            if made.numel() != math.prod(step.layer.shape):
                raise _Stop
            array = as_array(made, step.layer.shape)
            self.values[step.layer.name] = array.copy() if step.is_overwritten else array
            if not self._waiting:
                raise _Stop
        self._count += 1
        return result
