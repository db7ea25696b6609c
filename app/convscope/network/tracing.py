"""Working out a module's graph by watching one forward pass.

Module hooks miss `F.relu`, `+` and `view`; a torch function mode sees them all, and leaves the
module untouched.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network.graph import Layer, Shape
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.network.naming import Namer, function_name, is_reflected
from convscope.network.ops import recognise
from convscope.network.ops.base import Call
from convscope.network.ops.flatten import RESHAPES
from convscope.network.ops.input import Input
from convscope.network.ops.other import Other
from convscope.network.ops.reshape import Reshape
from convscope.network.outputs import outputs_in
from convscope.network.unfused import STEMS, WRITTEN_OUT

# If the shape and type stay the same, these make no layer of their own.
_COPIES = {
    *("clone", "contiguous", "detach", "data", "to", "float", "cpu", "type", "type_as"),
    *("unsqueeze", "cat", *RESHAPES),
}
# These hand a tensor's values to Python, which may branch on them.
_PEEKS = {
    *("bool", "int", "float", "index", "item", "tolist", "numpy", "array", "contains"),
    *("equal", "allclose", "is_nonzero", "nonzero", "unique", "masked_select"),
}


@dataclass(frozen=True)
class Step:
    """A layer, and where in the forward pass it is made."""

    layer: Layer
    call: int
    """Counting all of torch's calls."""

    result: int
    """Counting the tensors that the call makes."""

    is_overwritten: bool = False
    """Whether an in-place operation changes it later."""


@dataclass(frozen=True)
class Trace:
    """One forward pass, without the steps that its answer does not depend on."""

    first: Layer
    steps: list[Step]
    values: dict[str, Floats]
    calls: list[Function]
    peeks: bool
    """Whether the module looked at values, so that another input may take another path."""

    output: str
    """Which of the module's outputs the steps lead to."""


def trace(module: nn.Module, example: Floats, signed: bool = False) -> Trace:
    """`example` is C×H×W, and `signed` says whether inputs can be negative."""
    first = Input.shaped(example.shape, signed)
    with torch.inference_mode(False), torch.no_grad():
        batch = torch.from_numpy(np.array(example[None]))
        tracer = _Tracer(module, batch, first)
        with Intercepting(tracer.on_call):
            output = module(batch)
    taken, steps = tracer.steps_to(outputs_in(output))
    values = {step.layer.name: tracer.values[step.layer.name] for step in steps}
    return Trace(first, steps, {first.name: example} | values, tracer.calls, tracer.peeks, taken)


def results_of(function: Function, args: Args, result: Any) -> list[Tensor]:
    """The tensors that a call made. `x[i] = y` returns nothing, and makes a new x."""
    if isinstance(result, Tensor):
        return [result]
    return list(_tensors(args[0] if function is Tensor.__setitem__ else result))


def as_array(tensor: Tensor, shape: Shape) -> Floats:
    """Shares the tensor's memory, if that is float32."""
    array: Floats = (tensor if tensor.dtype is torch.float32 else tensor.float()).numpy(force=True)
    return array.reshape(shape)


@dataclass(frozen=True)
class _Known:
    """Holding a tensor keeps its id from being reused."""

    tensor: Tensor
    version: int
    layer: Layer

    @property
    def has_changed(self) -> bool:
        return self.tensor._version != self.version


class _Tracer:
    def __init__(self, module: nn.Module, example: Tensor, first: Layer) -> None:
        self.values: dict[str, Floats] = {}
        self.calls: list[Function] = []
        self.peeks = False
        self._namer = Namer(module)
        self._buffers = set(map(id, module.buffers()))
        self._is_unfusing = False
        self._steps: list[tuple[Step, _Known]] = []
        self._graph = {first.name: first}
        self._known = {id(example): _Known(example, example._version, first)}

    def steps_to(self, outputs: dict[str, Tensor]) -> tuple[str, list[Step]]:
        """Of the outputs that no other is made from, the smallest scores or the largest picture."""
        if not outputs:
            raise InvalidInput(
                "The model must return a tensor with a score for each class; "
                "return the scores themselves, not their argmax."
            )
        # Beside other outputs, a lone number is a loss.
        tensors = {name: t for name, t in outputs.items() if t.ndim} or outputs
        ways = {
            name: self._way_to(self._known[id(tensor)].layer)
            for name, tensor in sorted(tensors.items(), key=lambda pair: _rank(pair[1]))
            if id(tensor) in self._known
        }
        passed = {step.layer.name for way in ways.values() for step in way[:-1]}
        for name, way in ways.items():
            if way and way[-1].layer.name not in passed:
                return name, way
        raise InvalidInput(
            "The model's output cannot be followed back to its input; it must be a plain "
            "nn.Module, not a scripted one, that stays in torch throughout."
        )

    def _way_to(self, layer: Layer) -> list[Step]:
        needed, steps = {layer.name}, []
        for step, made in reversed(self._steps):
            if step.layer.name in needed:
                needed.update(step.layer.sources)
                steps.append(replace(step, is_overwritten=made.has_changed))
        return steps[::-1]

    def on_call(self, func: Function, args: Args, kwargs: Kwargs) -> Any:
        if func not in WRITTEN_OUT:
            return self._watch(func, args, kwargs)
        self._is_unfusing = True
        with Intercepting(self._watch):
            result = WRITTEN_OUT[func](*args, **kwargs)
        self._is_unfusing = False
        if result is NotImplemented:
            return self._watch(func, args, kwargs)
        self._name_after(func, next(_tensors(result)))
        return result

    def _name_after(self, func: Function, result: Tensor) -> None:
        """What a fused function gives has that function's name. Nothing reads it yet."""
        for i, (step, known) in enumerate(self._steps):
            if known.tensor is result:
                name, _group = self._namer.name(function_name(func), False)
                layer = self._graph[name] = step.layer.model_copy(update={"name": name})
                self.values[name] = self.values.pop(step.layer.name)
                self._known[id(result)] = replace(known, layer=layer)
                self._steps[i] = (replace(step, layer=layer), self._known[id(result)])

    def _name(self, function: str, has_weights: bool) -> tuple[str, tuple[str, ...]]:
        if self._is_unfusing:
            return self._namer.inner_name(STEMS.get(function, "step"))
        return self._namer.name(function, has_weights)

    def _watch(self, func: Function, args: Args, kwargs: Kwargs) -> Any:
        given = list(_tensors([args, kwargs]))
        read = [self._known[id(tensor)] for tensor in given if id(tensor) in self._known]
        # A write through a view changes a tensor without making a layer.
        is_faithful = not any(known.has_changed for known in read)
        versions = {id(known.tensor): known.tensor._version for known in read}
        result = func(*args, **kwargs)
        self.calls.append(func)
        if not read:
            return result
        name, made = function_name(func), results_of(func, args, result)
        self.peeks |= name in _PEEKS and not (made and name in ("float", "int", "bool"))
        sources = [known.layer for known in read]
        for place, tensor in enumerate(made):
            # Dropout, when evaluating, hands back its input unchanged: that is no layer.
            if versions.get(id(tensor)) == tensor._version or not tensor.numel():
                continue
            source, shape = read[0].tensor, _shape_of(tensor)
            is_alike = (_shape_of(source), source.dtype) == (shape, tensor.dtype)
            if is_faithful and is_alike and name in _COPIES:
                self._known[id(tensor)] = _Known(tensor, tensor._version, sources[0])
                continue
            call = Call(
                name, sources, shape, self._graph, self._name, tensor.ndim > len(shape),
                args[::-1] if is_reflected(func) else args, kwargs,
                parameters=sum(_learned_in(one) for one in given if id(one) not in self._known),
                is_buffer=lambda argument: id(argument) in self._buffers,
                is_layer=lambda argument: any(argument is known.tensor for known in read),
                view=partial(_view, func, args, kwargs, place), again=func,
            )  # fmt: skip
            find = recognise if len(made) == 1 else Reshape.recognise
            layer = (is_faithful and find(call)) or Other.opaque(call)
            self._add(layer, tensor, place)
            if layer.shape != shape:  # A mean over each map pools and then flattens.
                flatten = replace(call, function="flatten", sources=[layer])
                self._add(recognise(flatten), tensor, place)
        return result

    def _add(self, layer: Layer, tensor: Tensor, place: int) -> None:
        self._graph[layer.name] = layer
        known = self._known[id(tensor)] = _Known(tensor, tensor._version, layer)
        self._steps.append((Step(layer, len(self.calls) - 1, place), known))
        self.values[layer.name] = as_array(tensor, layer.shape).copy()


def _rank(output: Tensor) -> tuple[bool, int]:
    """Features are longer than scores, and the side outputs of a mask have fewer pixels."""
    is_picture = output.numel() not in output.shape
    return is_picture, -math.prod(output.shape[-2:]) if is_picture else output.numel()


def _view(func: Function, args: Args, kwargs: Kwargs, place: int) -> tuple[int, Shape] | None:
    """The same call on a tensor in plain storage order shows which values it takes."""
    if not args or not isinstance(args[0], Tensor):
        return None
    plain = torch.empty(args[0].shape)
    made = results_of(func, args, func(plain, *args[1:], **kwargs))[place]
    if made.untyped_storage().data_ptr() != plain.untyped_storage().data_ptr():
        return None
    return int(made.storage_offset()), (made.stride() or (0,))[-len(_shape_of(made)) :]


def _learned_in(tensor: Tensor) -> int:
    """A class token is a view of its parameter. An expanded view only repeats numbers."""
    owner = tensor._base if isinstance(tensor._base, nn.Parameter) else tensor
    return min(tensor.numel(), owner.numel()) if isinstance(owner, nn.Parameter) else 0


def _shape_of(tensor: Tensor) -> Shape:
    """Without the batch axis, which `squeeze` may have dropped already."""
    has_batch = tensor.ndim > 1 and len(tensor) == 1
    return tuple(tensor.shape[1:] if has_batch else tensor.shape) or (1,)


def _tensors(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple | Mapping):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _tensors(part)
