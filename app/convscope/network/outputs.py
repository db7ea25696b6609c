"""The tensors that a model returns, each with a name by which a user can choose it."""

import dataclasses
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from torch import Tensor


def outputs_in(returned: Any) -> dict[str, Tensor]:
    """By key or field, or else by position, as in `logits`, `1` or `aux.0`."""
    return {".".join(path): one for path, one in _walk(returned, ()) if one.is_floating_point()}


def _walk(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Tensor]]:
    if isinstance(value, Tensor):
        yield path or ("0",), value
    else:
        for key, part in _parts(value).items():
            yield from _walk(part, (*path, str(key)))


def _parts(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list | tuple):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return vars(value) if isinstance(value, SimpleNamespace) else {}
