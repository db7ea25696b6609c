"""The module that a file becomes."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.network.naming import Named, unique_names
from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range
from convscope.zoo.files.pictures import range_shown_by
from convscope.zoo.files.values import Node, Value, arranged, label, long_axes
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.published import Published

Converter = Callable[[np.ndarray, bool], Tensor]


class FileLayer(Named):
    def __init__(self, node: Node, name: str, tensor_of: Converter) -> None:
        super().__init__()
        assert node.function
        self.name, self.function = name, node.function
        self.group = tuple(re.sub(r"\W", "_", one) for one in node.group)
        arrays = {key: one for key, one in node.arguments.items() if isinstance(one, np.ndarray)}
        self.settings = {key: one for key, one in node.arguments.items() if key not in arrays}
        self._tensors = list(arrays)
        for key, array in arrays.items():
            if key in ("weight", "bias"):
                setattr(self, key, tensor_of(array, True))
            else:
                self.register_buffer(key, tensor_of(array, False))

    def forward(self, *sources: Tensor) -> Tensor:
        tensors = {key: getattr(self, key) for key in self._tensors}
        return self.function(*sources, **self.settings, **tensors)


class FileModule(nn.Module):
    """It takes N×C×H×W. Of several outputs, it returns a dictionary."""

    def __init__(self, outputs: Mapping[str, Value]) -> None:
        super().__init__()
        ends = {name: _finished(value, name) for name, value in outputs.items()}
        first, *nodes = leading_to(list(ends.values()))
        if not nodes:
            raise InvalidInput("it has no layer that changes its input.")
        self.shape, self.range = first.shape, range_shown_by(nodes)
        places = {node: place for place, node in enumerate([first, *nodes])}
        names, tensor_of = unique_names([node.name or "layer" for node in nodes]), _converter()
        self.layers = nn.ModuleList(
            FileLayer(*own, tensor_of) for own in zip(nodes, names, strict=True)
        )
        self.sources = [[places[source] for source in node.sources] for node in nodes]
        self.outputs = {name: places[node] for name, node in ends.items()}
        last_reader = {own: at for at, some in enumerate(self.sources, 1) for own in some}
        self._spent = [
            {own for own in some if last_reader[own] == at} - {*self.outputs.values()}
            for at, some in enumerate(self.sources, 1)
        ]
        """For each layer, the sources that nothing needs after it."""
        self.keras: tuple[str | bytes, str] | None = None
        """A Keras model's config and version, for files that hold weights alone."""

    def forward(self, batch: Tensor) -> Tensor | dict[str, Tensor]:
        made = {0: batch}
        steps = zip(self.layers, self.sources, self._spent, strict=True)
        for place, (layer, sources, spent) in enumerate(steps, 1):
            made[place] = layer(*(made[source] for source in sources))
            for source in spent:
                del made[source]
        outputs = {name: made[place] for name, place in self.outputs.items()}
        return outputs if len(outputs) > 1 else outputs.popitem()[1]

    @property
    def architecture(self) -> list[Any]:
        """All but the names and the numbers of the weights."""
        shapes = [tensor.shape for tensor in self.state_dict().values()]
        return [self.sources, shapes, [(one.function, one.settings) for one in self.layers]]


@dataclass(frozen=True)
class ModelFile:
    module: FileModule
    title: str
    published: Published

    @property
    def shape(self) -> tuple[int, ...]:
        return self.module.shape


def spec_for(module: FileModule, stretches: bool, stated: Range | None = None) -> InputSpec:
    """A grey model that is larger than the usual sets of characters is taken to read photos."""
    is_ink = module.shape[0] == 1 and not (stretches and max(module.shape) > 32)
    fit: Fit = "ink" if is_ink else "none" if stretches else "crop"
    channels, rows, columns = module.shape
    spec = InputSpec((channels, rows, columns), fit, stretches=stretches, source="assumed")
    shown = stated or module.range
    return replace(spec.in_range(shown), source="file") if shown else spec


def _finished(value: Value, name: str) -> Node:
    """A list of scores has no other axes."""
    long = long_axes(value.shape)
    if len(long) == 1 and len(value.node.shape) > 1 and value.node.shape[1:] != (1, 1):
        value = label(arranged(value, (long[0],)), name, ())
    return value.node


def leading_to(ends: list[Node]) -> list[Node]:
    """In the order in which they were made, which has the input first."""
    found, waiting = set(ends), list(ends)
    while waiting:
        new = set(waiting.pop().sources) - found
        found |= new
        waiting += new
    sizes = {node: math.prod(node.shape) for node in found}
    for count, most, what in (
        (len(found), limits.MODEL_LAYERS, "layers"),
        (sum(sizes.values()), limits.MODEL_VALUES, "values in its layers"),
        (sum(node.terms * size for node, size in sizes.items()), limits.WORK, "multiply-adds"),
        (4 * _numbers_in(found), limits.MODEL_BYTES, "bytes of weights"),
    ):
        if count > most:
            raise TooLarge(f"it has {count:,} {what}, and the limit is {most:,}.")
    return sorted(found, key=lambda node: node.number)


def _numbers_in(nodes: set[Node]) -> int:
    arguments = (one for node in nodes for one in node.arguments.values())
    return sum({_key(one): one.size for one in arguments if isinstance(one, np.ndarray)}.values())


def _converter() -> Converter:
    """Layers that share an array share its tensor."""
    known: dict[object, Tensor] = {}

    def tensor_of(array: np.ndarray, is_learned: bool) -> Tensor:
        if (key := (_key(array), is_learned)) not in known:
            tensor = torch.from_numpy(np.array(array, np.float32, order="C"))
            known[key] = nn.Parameter(tensor) if is_learned else tensor
        return known[key]

    return tensor_of


def _key(array: np.ndarray) -> object:
    return array.ctypes.data, array.shape, array.strides
