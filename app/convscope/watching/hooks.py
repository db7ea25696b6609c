"""What listens within the user's forward and backward passes.

No hook raises, changes a value, or waits for the device.
"""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.linalg import vector_norm
from torch.nn.parameter import is_lazy
from torch.nn.utils import parametrize

from convscope.network.outputs import outputs_in

LONGEST_ACCUMULATION = 64
"""So many backward passes are waited for, for the weights to move."""


@dataclass(frozen=True)
class Batch:
    inputs: Tensor | None
    output: Tensor
    gradient: Tensor
    """Of the output."""


class OutputHook:
    """Keeps the last batch that went through the model and back.

    It stays on, since `torch.compile` would compile again at each change of hooks.
    """

    def __init__(self, model: nn.Module) -> None:
        self.batch: Batch | None = None
        self.has_run = False
        self._hooks: Any = model._forward_hooks
        self._handle = model.register_forward_hook(self)
        # A module's hooks are saved and copied with it. Both ask the dictionary itself how.
        vars(self._hooks)["__reduce_ex__"] = partial(_without_ours, self._hooks)

    def __call__(self, _model: nn.Module, arguments: tuple[Any, ...], returned: Any) -> None:
        if torch.compiler.is_compiling() or torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
            return
        with suppress(Exception):
            output = scores_in(returned)
            if output.requires_grad:
                inputs = next((one.detach() for one in arguments if isinstance(one, Tensor)), None)
                output.register_hook(partial(self._keep, inputs, output.detach()))  # type: ignore[no-untyped-call]
                self.has_run = True

    def _keep(self, inputs: Tensor | None, output: Tensor, gradient: Tensor | None) -> None:
        if gradient is not None:
            with suppress(Exception):
                self.batch = Batch(inputs, output, gradient.detach())

    def remove(self) -> None:
        self._handle.remove()
        self.batch = None
        if not any(isinstance(hook, OutputHook) for hook in self._hooks.values()):
            vars(self._hooks).pop("__reduce_ex__", None)


def _without_ours(hooks: dict[int, Any], _protocol: int) -> tuple[Any, ...]:
    others = [(key, hook) for key, hook in hooks.items() if not isinstance(hook, OutputHook)]
    return OrderedDict, (), None, None, iter(others)


def scores_in(returned: Any) -> Tensor:
    """Of several outputs, the logits, or else the first that has a row for each example."""
    if isinstance(returned, Tensor):
        return returned
    outputs = outputs_in(returned)
    rows = [one for one in outputs.values() if one.ndim == 2]
    return outputs.get("logits", [*rows, *outputs.values()][0])


@dataclass(frozen=True)
class Pass:
    """Root mean squares, over one layer's weights."""

    gradient: float
    left: float
    """Of what `.grad` held before the pass."""
    weights: float
    change: float
    """Of the weights since the first pass."""


class WeightHook:
    """Follows one layer's backward passes, until one finds that its weights have moved."""

    def __init__(self, weight: Tensor) -> None:
        self.count = 0
        self._weight = weight
        self._before: Tensor | None = None
        self._lengths: list[Tensor] = []
        self._handle = weight.register_hook(self._measure)  # type: ignore[no-untyped-call]

    def _measure(self, gradient: Tensor) -> None:
        self.count += 1
        if self.count > LONGEST_ACCUMULATION + 1:
            return
        with suppress(Exception), torch.no_grad():
            weight, left = self._weight, self._weight.grad
            if self._before is None:
                self._before = weight.clone()
            held = weight.new_zeros(1) if left is None else left
            parts = (gradient, held, self._before, weight - self._before)
            self._lengths.append(torch.stack([*map(_length, parts)]) / weight.numel() ** 0.5)

    def passes(self) -> list[Pass]:
        return [Pass(*row) for row in torch.stack(self._lengths).tolist()] if self._lengths else []

    def remove(self) -> None:
        self._handle.remove()
        self._before = None


def _length(values: Tensor) -> Tensor:
    dense = values.to_dense() if values.is_sparse else values
    length: Tensor = vector_norm(dense.float())
    return length


def layers_in(model: nn.Module) -> dict[str, tuple[nn.Module, Tensor]]:
    """Each module that has a matrix or filters of its own, with those."""
    layers: dict[str, tuple[nn.Module, Tensor]] = {}
    for name, module in _modules_in(model):
        own = module.parameters(recurse=parametrize.is_parametrized(module))
        weights = [one for one in own if not is_lazy(one) and one.ndim > 1]
        if weights and not isinstance(module, parametrize.ParametrizationList):
            weight = max(weights, key=torch.numel)
            # As `network/naming.py` has it, since a bare index would pass for a count.
            kind = ("conv" if weight.ndim > 2 else "linear") * name.isdigit()
            layers[kind + name or type(module).__name__] = (module, weight)
    return layers


def _modules_in(model: nn.Module) -> Iterator[tuple[str, nn.Module]]:
    """Also those in a plain list, which run, though no optimiser is given them."""
    registered = dict(model.named_modules())
    yield from registered.items()
    for name, module in registered.items():
        for key, held in vars(module).items():
            if type(held) is list and held and isinstance(held[0], nn.Module):
                for index, one in enumerate(held):
                    if isinstance(one, nn.Module) and one not in registered.values():
                        yield from one.named_modules(prefix=f"{name}.{key}[{index}]".lstrip("."))
