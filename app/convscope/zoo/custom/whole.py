"""A whole model that was pickled, as by `torch.save(net)`: its weights, and how it was built."""

from collections.abc import Iterator
from typing import Any

from torch import Tensor, nn

from convscope.zoo.custom.unpickling import Inert

_IDLE = ("training", "inplace", "p", "momentum", "dump_patches")
"""These make no difference in evaluation."""


def is_module(value: object) -> bool:
    return isinstance(value, Inert) and isinstance(value.state, dict) and "_modules" in value.state


def state_of(saved: Inert) -> dict[str, Tensor]:
    """What its `state_dict()` would give."""
    unsaved = saved.state.get("_non_persistent_buffers_set", ())
    own = {**saved.state["_parameters"], **saved.state["_buffers"]}
    state = {key: one for key, one in own.items() if isinstance(one, Tensor) and key not in unsaved}
    for name, part in _parts(saved).items():
        state |= {f"{name}.{key}": one for key, one in state_of(part).items()}
    return state


def differences(saved: Inert, built: nn.Module, place: str = "") -> Iterator[tuple[bool, str]]:
    """Those that no weight's shape shows, each with whether it is in one of torch's own layers."""
    kind, parts = saved.path.rpartition(".")[2], _parts(saved)
    if kind in ("DataParallel", "DistributedDataParallel"):
        yield from differences(parts["module"], getattr(built, "module", built), place)
        return
    is_torchs = saved.path.startswith("torch.nn.")
    if is_torchs and not parts and kind != type(built).__name__:
        yield True, f"{place[:-1] or 'it'} is a {kind} there, and a {type(built).__name__} here"
        return
    for key, value in saved.state.items():
        own = vars(built).get(key, value)
        is_idle = key.startswith("_") or key in _IDLE
        if not is_idle and _is_plain(value) and _is_plain(own) and _pair(value) != _pair(own):
            yield is_torchs, f"{place}{key} is {value!r} there, and {own!r} here"
    for name, part in parts.items():
        if isinstance(inner := getattr(built, name, None), nn.Module):
            yield from differences(part, inner, f"{place}{name}.")


def _parts(saved: Inert) -> dict[str, Inert]:
    return {name: part for name, part in saved.state["_modules"].items() if is_module(part)}


def _is_plain(value: Any) -> bool:
    parts = value if isinstance(value, tuple) else (value,)
    return all(isinstance(one, int | float | str) for one in parts)


def _pair(value: Any) -> Any:
    """A pool's size of 2 is its size of (2, 2)."""
    return value if isinstance(value, tuple) else (value, value)
