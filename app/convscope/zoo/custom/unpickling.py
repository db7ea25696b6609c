"""Reading what `torch.save` or `pickle` wrote, without importing or calling anything it names."""

import io
import pickle
import sys
from typing import Any, BinaryIO

import torch
from torch import Tensor

# No data is made by a call into these, so a file that has one is no ordinary checkpoint.
_SYSTEM = ("os.", "posix.", "nt.", "subprocess.", "shutil.", "socket.", "runpy.", "webbrowser.")
_BUILT_IN = ("open", "eval", "exec", "compile", "__import__")


class HoldsCode(Exception):
    """Its argument is the name of what the file would call."""


class Inert(dict[Any, Any]):
    """Stands for an object of any class, with its items and attributes and none of its code."""

    path = ""
    """The class's own, with its module."""
    state: Any = None
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, *_arguments: object) -> None:
        if self.path.startswith(_SYSTEM) or self.path.rpartition(".")[2] in _BUILT_IN:
            raise HoldsCode(self.path)

    def __setstate__(self, state: object) -> None:
        self.state = state

    def __call__(self, *_arguments: object) -> "Inert":
        return Inert()

    append = extend = add = __call__


def unpickled(file: BinaryIO) -> object:
    """Torch's own safe reader has the first turn. It knows few classes, and only protocol 2."""
    try:
        return torch.load(file, "cpu", weights_only=True)
    except pickle.UnpicklingError:  # Any other error, as for TorchScript, is final.
        file.seek(0)
    if file.read(2) != b"PK":
        file.seek(0)
        # Torch's older format starts with a number. Anything else is the work of `pickle.dump`.
        if not isinstance(first := load(file), int):
            return first
    file.seek(0)
    return torch.load(file, "cpu", sys.modules[__name__], weights_only=False)


class Unpickler(pickle.Unpickler):
    """With `load`, this makes the module a `pickle_module` for torch."""

    def find_class(self, module: str, name: str) -> Any:
        path = f"{module.replace('__builtin__', 'builtins')}.{name}"
        if make := _MAKERS.get(path):
            return lambda *arguments: make(*arguments)  # A file can write to what it is given.
        return type("Inert", (Inert,), {"path": path})

    def load(self) -> Any:
        def stored(id_: Any) -> Any:
            """Torch would look a saved class's source up, and might write a patch for it."""
            is_inert = isinstance(id_[1], type) and issubclass(id_[1], Inert)
            return given(id_) if id_[0] == "storage" and not is_inert else id_[1]

        given: Any = getattr(self, "persistent_load", None)
        self.persistent_load = stored  # type: ignore[method-assign]
        return super().load()


def load(file: BinaryIO, **options: Any) -> Any:
    return Unpickler(file, **options).load()


def _tensor(storage: Any, offset: int, size: Any, stride: Any, *_flags: object) -> Tensor:
    return torch.empty(0, dtype=storage.dtype).set_(storage.untyped(), offset, size, stride)


_MAKERS: dict[str, Any] = {
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_parameter": lambda tensor, *_: tensor,
    "torch._utils._rebuild_parameter_with_state": lambda tensor, *_: tensor,
    "torch._tensor._rebuild_from_type_v2": lambda make, _type, arguments, _: make(*arguments),
    "torch.storage._load_from_bytes": lambda data: unpickled(io.BytesIO(data)),
    "builtins.set": set,
}
