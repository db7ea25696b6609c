"""Working out a module's graph by watching one forward pass.

Module hooks miss `F.relu`, `+` and `view`; a torch function mode sees them all, and leaves the
module untouched.
"""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from convscope.maths.window import Window
from convscope.network.graph import Layer
from convscope.network.operations import Operation, function_name, recognise

_KEEPS_SIGN = {"pool", "flatten", "add", "concat"}
_ONE_TO_ONE = {"relu", "batchnorm", "add", "concat"}


@dataclass(frozen=True)
class Step:
    """A layer, and which call of the forward pass (counting all of torch's calls) makes it."""

    call: int
    layer: Layer
    operation: Operation


def trace(module: nn.Module, shape: tuple[int, ...]) -> tuple[Layer, list[Step]]:
    """The input layer and the steps that follow it, for an input of `shape` with values in 0–1."""
    first = Layer("input", "input", (), (), shape, signed=False, field=Window())
    example = torch.zeros(1, *shape)
    with torch.no_grad(), _Tracer(module, example, first) as tracer:
        module(example)
    return first, tracer.steps


class _Tracer(TorchFunctionMode):
    def __init__(self, module: nn.Module, example: Tensor, first: Layer) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self._calls = 0
        self._paths = {id(part): path for path, part in module.named_modules()}
        self._taken = {first.name, *self._paths.values()}
        self._uses: Counter[str] = Counter()
        # Holding each tensor keeps its id from being reused.
        self._made_by = {id(example): (example, first)}

    def __enter__(self) -> "_Tracer":
        super().__enter__()  # type: ignore[no-untyped-call]
        return self

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        read = [t for t in _tensors([*args, *kwargs.values()]) if id(t) in self._made_by]
        versions = {id(t): t._version for t in read}
        result = func(*args, **kwargs)
        call, self._calls = self._calls, self._calls + 1
        # Dropout, when evaluating, hands back its input unchanged: that is no layer.
        if read and isinstance(result, Tensor) and versions.get(id(result)) != result._version:
            name = function_name(func)
            operation = recognise(name, args, kwargs, result, read)
            sources = [self._made_by[id(t)][1] for t in read]
            layer = self._describe(name, operation, sources, tuple(result.shape[1:]))
            self.steps.append(Step(call, layer, operation))
            self._made_by[id(result)] = (result, layer)
        return result

    def _describe(
        self, function: str, operation: Operation, sources: list[Layer], shape: tuple[int, ...]
    ) -> Layer:
        kind = operation.kind
        name, group = self._name(function if kind == "other" else kind)
        signed = any(s.signed for s in sources) if kind in _KEEPS_SIGN else True
        return Layer(
            name,
            kind,
            tuple(source.name for source in sources),
            group,
            shape,
            parameters=sum(t.numel() for t in (operation.weight, operation.bias) if t is not None),
            signed=signed and kind not in ("relu", "softmax"),
            window=operation.window,
            field=_field(operation, sources) if len(shape) == 3 else None,
            mode=operation.mode,
            groups=operation.groups,
        )

    def _name(self, function: str) -> tuple[str, tuple[str, ...]]:
        """A module's first call takes the module's path; all other calls are numbered."""
        caller, path = self._caller()
        parts = tuple(path.split(".")) if path else ()
        is_leaf = bool(path) and next(caller.children(), None) is None
        group = parts[:-1] if is_leaf else parts
        stem = re.sub(
            r"[^\w.-]", "_", path if is_leaf else ".".join((*parts, function)), flags=re.A
        )
        self._uses[stem] += 1
        if is_leaf and self._uses[stem] == 1 and stem != "input":
            name = stem
        else:
            separator = "_" if is_leaf else ""
            while (name := f"{stem}{separator}{self._uses[stem]}") in self._taken:
                self._uses[stem] += 1
        self._taken.add(name)
        return name, group

    def _caller(self) -> tuple[nn.Module, str]:
        """The innermost of the network's modules on the call stack, and its path."""
        frame = inspect.currentframe()
        while frame is not None:
            owner = frame.f_locals.get("self")
            if isinstance(owner, nn.Module) and id(owner) in self._paths:
                return owner, self._paths[id(owner)]
            frame = frame.f_back
        raise AssertionError("a traced call ran outside the network")


def _field(operation: Operation, sources: list[Layer]) -> Window | None:
    fields = [source.field for source in sources if source.field is not None]
    if len(fields) < len(sources):
        return None
    field = reduce(Window.joined, fields)
    if operation.window is not None:
        return field.then(operation.window)
    return field if operation.kind in _ONE_TO_ONE else None


def _tensors(values: list[Any] | tuple[Any, ...]) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from _tensors(value)
