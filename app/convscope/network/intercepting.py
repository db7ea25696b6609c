"""Stepping in between a module and torch, without touching the module."""

from collections.abc import Callable
from typing import Any, TypeAlias

from torch.overrides import TorchFunctionMode

Function: TypeAlias = Callable[..., Any]
Args: TypeAlias = tuple[Any, ...]
Kwargs: TypeAlias = dict[str, Any]


class Intercepting(TorchFunctionMode):
    """In a `with` block, `handler` is called in place of each torch function of this thread."""

    def __init__(self, handler: Callable[[Function, Args, Kwargs], Any]) -> None:
        super().__init__()
        self._handler = handler

    def __torch_function__(
        self, func: Function, types: Any, args: Args = (), kwargs: Kwargs | None = None
    ) -> Any:
        return self._handler(func, args, kwargs or {})
