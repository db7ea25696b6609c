"""Running a network and keeping what every layer made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from convscope.arrays import Floats
from convscope.errors import NotFound, quoted
from convscope.network.graph import Layer
from convscope.network.tracing import trace


@dataclass(frozen=True)
class Weights:
    """A layer's weights in PyTorch's axis order, or one filter's share of them."""

    weight: Floats
    bias: Floats | None


class Network:
    """A module in evaluation mode, with its graph. It always ends in a softmax."""

    def __init__(self, module: nn.Module, input_shape: tuple[int, ...]) -> None:
        self.module = module
        self.parameters = sum(p.numel() for p in module.parameters())
        first, steps = trace(module, input_shape)
        self.layers = {first.name: first} | {step.layer.name: step.layer for step in steps}
        self.operations = {step.layer.name: step.operation for step in steps}
        self._names_by_call = {step.call: step.layer.name for step in steps}
        self._weights = {
            step.layer.name: Weights(
                weight.detach().numpy(),
                None if (bias := step.operation.bias) is None else bias.detach().numpy(),
            )
            for step in steps
            if (weight := step.operation.weight) is not None
        }
        last = steps[-1].layer
        self._adds_softmax = last.kind != "softmax"
        if self._adds_softmax:
            last = Layer("softmax", "softmax", (last.name,), (), last.shape, signed=False)
            self.layers[last.name] = last
        self.input, self.output = first, last

    def layer(self, name: str) -> Layer:
        if name not in self.layers:
            raise NotFound(
                f"There is no layer {quoted(name)}; use one of {', '.join(self.layers)}."
            )
        return self.layers[name]

    def weights(self, name: str) -> Weights:
        if self.layer(name).name not in self._weights:
            raise NotFound(f"Layer {name} has no weights; {', '.join(self._weights)} do.")
        return self._weights[name]

    def filter(self, name: str, index: int) -> Weights:
        """One filter of a convolution, or the weights of one dense unit."""
        whole = self.weights(name)
        if not 0 <= index < len(whole.weight):
            raise NotFound(f"Layer {name} has no filter {index}; use 0 to {len(whole.weight) - 1}.")
        bias = None if whole.bias is None else whole.bias[index, ...]
        return Weights(whole.weight[index, ...], bias)

    def capture(self, tensor: Floats) -> dict[str, Floats]:
        """Every layer's values for one input (C×H×W), in execution order."""
        batch = torch.from_numpy(np.array(tensor[None]))  # A copy: the module may write to it.
        recorder = _Recorder(self._names_by_call)
        recorder.values[self.input.name] = tensor
        with torch.inference_mode():
            with recorder:
                output = self.module(batch)
            if self._adds_softmax:
                recorder.values[self.output.name] = output.softmax(1).numpy()[0]
        return recorder.values


class _Recorder(TorchFunctionMode):
    def __init__(self, names_by_call: dict[int, str]) -> None:
        super().__init__()
        self.values: dict[str, Floats] = {}
        self._names_by_call = names_by_call
        self._calls = 0

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        if name := self._names_by_call.get(self._calls):
            # A copy, because a later in-place operation would overwrite it.
            self.values[name] = result.numpy()[0].copy()
        self._calls += 1
        return result
