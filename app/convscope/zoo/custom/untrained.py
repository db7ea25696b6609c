"""Telling whether a new model still has the random weights that it started with."""

from typing import Any

from torch import Tensor, nn

from convscope.network.intercepting import Args, Function, Kwargs


class RandomFills:
    """While a model is built, notes the tensors that were last written by a random fill."""

    def __init__(self) -> None:
        # Holding a tensor keeps its address from being reused.
        self._filled: dict[int, Tensor] = {}

    def cover(self, module: nn.Module) -> bool:
        """Whether every kernel and weight matrix is among them."""
        made = [one for one in module.parameters() if not nn.parameter.is_lazy(one)]
        return all(one.data_ptr() in self._filled for one in made if one.ndim > 1)

    def on_call(self, func: Function, args: Args, kwargs: Kwargs) -> Any:
        result = func(*args, **kwargs)
        name = getattr(func, "__name__", "")
        if name.endswith(("uniform_", "normal_")):
            self._filled[result.data_ptr()] = result.detach()
        elif name in ("copy_", "__setitem__"):
            self._filled.pop(args[0].data_ptr(), None)
        return result
