"""Running code that was written for a GPU on the CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor

from convscope.network.intercepting import Args, Function, Intercepting, Kwargs


def on_cpu(func: Function, args: Args, kwargs: Kwargs) -> Any:
    """Every device that a call of torch names is taken to be the CPU."""
    if func is Tensor.cuda:
        return args[0]
    if func is Tensor.to:
        args = tuple(map(_cpu_for, args))
    if "device" in kwargs:
        kwargs = kwargs | {"device": _cpu_for(kwargs["device"])}
    return func(*args, **kwargs)


def _cpu_for(argument: object) -> object:
    is_device = type(argument) in (str, int, torch.device) and str(argument) != "meta"
    return "cpu" if is_device else argument


@contextmanager
def building_on_cpu() -> Iterator[None]:
    """Checkpoints load onto the CPU too, and the server's own settings of torch stay."""
    load, dtype = torch.load, torch.get_default_dtype()

    def load_onto_cpu(file: Any, map_location: Any = None, *args: Any, **kwargs: Any) -> Any:
        return load(file, "cpu", *args, **kwargs)

    def ignore(_setting: object) -> None:
        pass

    replaced = {"load": load_onto_cpu, "set_default_device": ignore, "set_num_threads": ignore}
    try:
        with patch.multiple(torch, **replaced), torch.enable_grad(), Intercepting(on_cpu):  # type: ignore[call-overload]
            yield
    finally:
        torch.set_default_dtype(dtype)
