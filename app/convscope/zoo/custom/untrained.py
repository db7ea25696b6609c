"""Telling whether a new model still has the random weights that it started with."""

from collections.abc import Callable
from typing import Any

from torch import Tensor, nn
from torch.overrides import TorchFunctionMode


class RandomFills(TorchFunctionMode):
    """While a model is built, notes the tensors that were last written by a random fill."""

    def __init__(self) -> None:
        super().__init__()
        # Holding a tensor keeps its address from being reused.
        self._filled: dict[int, Tensor] = {}

    def cover(self, module: nn.Module) -> bool:
        """Whether every kernel and weight matrix is among them."""
        made = [one for one in module.parameters() if not nn.parameter.is_lazy(one)]
        return all(one.data_ptr() in self._filled for one in made if one.ndim > 1)

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "")
        if name.endswith(("uniform_", "normal_")):
            self._filled[result.data_ptr()] = result.detach()
        elif name in ("copy_", "__setitem__"):
            self._filled.pop(args[0].data_ptr(), None)
        return result
