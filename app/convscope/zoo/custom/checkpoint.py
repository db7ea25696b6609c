"""Weights from a file, read without running any code that it may hold."""

import argparse
import pickle
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load
from torch import Tensor, nn

from convscope.errors import InvalidInput, listed, quoted

_NESTS = ("state_dict", "model_state_dict", "model_state", "model", "net")
_WRAPPERS = ("module.", "_orig_mod.", "model.", "net.")

# What is often saved beside the weights: an accuracy from NumPy, and the script's arguments.
_HARMLESS: list[Any] = [
    argparse.Namespace,
    np.dtype,
    np.float64(0).__reduce__()[0],
    *(type(np.dtype(name)) for name in ("float32", "float64", "int32", "int64")),
]


def load_into(module: nn.Module, path: Path) -> None:
    own = module.state_dict()
    state = _unprefixed(_state_in(_read(path), path), own)
    name = type(module).__name__
    for key, tensor in state.items():
        if key in own and not nn.parameter.is_lazy(own[key]) and tensor.shape != own[key].shape:
            raise InvalidInput(
                f"{key} has the shape {list(tensor.shape)} in {path} but {list(own[key].shape)} "
                f"in {name}; build the model with the sizes that it was trained with."
            )
    missing, unexpected = module.load_state_dict(state, strict=False)
    # safetensors stores a module that has two names under only one of them.
    places = {key: tensor.data_ptr() for key, tensor in module.state_dict().items()}
    filled = {places[key] for key in state if key in places}
    missing = [key for key in missing if places[key] not in filled]
    faults = [
        *([f"lacks {listed(missing, 2)}"] if missing else []),
        *([f"has {listed(map(quoted, unexpected), 2)}, which {name} lacks"] if unexpected else []),
    ]
    if faults:
        raise InvalidInput(f"{path} is not for this {name}: it {' and '.join(faults)}.")


def _read(path: Path) -> object:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        # A safetensors file starts with its header's length, and then the header, as JSON.
        is_safetensors = file.read(9)[8:] == b"{"
        file.seek(0)
        try:
            if is_safetensors:
                return load(file.read())
            with torch.serialization.safe_globals(_HARMLESS):
                return torch.load(file, "cpu", weights_only=True)
        except Exception as error:  # Damage shows as many unrelated types.
            is_pickle = isinstance(error, pickle.UnpicklingError) and "GLOBAL" in str(error)
            if is_pickle or "TorchScript" in str(error):
                raise InvalidInput(
                    f"{path} holds a whole model or other Python objects, and loading those could "
                    'run any code; save it with torch.save(model.state_dict(), "weights.pt").'
                ) from error
            raise InvalidInput(
                f"{path} is neither a PyTorch state dict nor safetensors, or it is damaged."
            ) from error


def _state_in(stored: object, path: Path) -> dict[str, Tensor]:
    """Alone, under a usual key, or under any key if it is the only one."""
    entries = stored if isinstance(stored, Mapping) else {}
    if _is_state(entries):
        return {str(key): value for key, value in entries.items()}
    usual = [key for key in _NESTS if isinstance(entries.get(key), Mapping)]
    others = [key for key, value in entries.items() if _is_state(value)]
    if usual or len(others) == 1:
        return _state_in(entries[(usual or others)[0]], path)
    found = f" among {listed(map(quoted, entries), 6)}" if entries else ""
    raise InvalidInput(
        f"{path} holds no one state dict{found}; save the model's alone, or under 'state_dict'."
    )


def _is_state(value: object) -> bool:
    tensors = value.values() if isinstance(value, Mapping) else ()
    return bool(tensors) and all(isinstance(one, Tensor) for one in tensors)


def _unprefixed(state: dict[str, Tensor], own: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Without the prefix that a wrapper such as DataParallel put before every key."""
    if not state.keys() & own.keys():
        for prefix in _WRAPPERS:
            if all(key.startswith(prefix) for key in state):
                return _unprefixed({k.removeprefix(prefix): v for k, v in state.items()}, own)
    return state
