"""Running code that was written for a GPU on the CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from convscope.network.intercepting import Args, Function, Kwargs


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
    """Checkpoints load onto the CPU, no program is started, and the server's settings stay."""
    load, dtype, iterate = torch.load, torch.get_default_dtype(), DataLoader.__iter__

    def load_onto_cpu(file: Any, map_location: Any = None, *args: Any, **kwargs: Any) -> Any:
        return load(file, "cpu", *args, **kwargs)

    def ignore(_setting: object) -> None:
        pass

    def leave_uncompiled(model: Any = None, **_options: Any) -> Any:
        return leave_uncompiled if model is None else model

    def iterate_without_workers(loader: DataLoader[Any]) -> Any:
        loader.num_workers = loader.timeout = 0
        return iterate(loader)

    replaced = {"load": load_onto_cpu, "set_default_device": ignore, "set_num_threads": ignore}
    try:
        with (
            patch.multiple(torch, compile=leave_uncompiled, **replaced),  # type: ignore[call-overload]
            patch.object(DataLoader, "__iter__", iterate_without_workers),
            torch.enable_grad(),
        ):
            yield
    finally:
        torch.set_default_dtype(dtype)
