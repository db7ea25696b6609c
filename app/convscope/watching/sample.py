"""The validation examples that a watched run is scored on. They are read once."""

import os
import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor

from convscope import limits
from convscope.errors import InvalidInput, quoted
from convscope.maths.arguments import dimensions
from convscope.zoo.data.items import Items

_EXPECTED = (
    "data must be the validation set, as a Dataset, a DataLoader, a list or (x, y), "
    "with inputs that are tensors or arrays, and a label for each"
)


@dataclass(frozen=True)
class Sample:
    inputs: Tensor
    labels: Tensor
    """The classes' indices. Labels of any other kind stay floats."""
    classes: list[str] | None


def sample_of(data: Any) -> Sample:
    """Drawn by chance, since a set may be sorted by class, or have its classes in turn."""
    if isinstance(data, str | os.PathLike):
        raise InvalidInput(f"{_EXPECTED}, not a path; for a folder, use torchvision's ImageFolder.")
    with random_numbers_kept(data):
        try:
            items = Items(data)
        except InvalidInput as error:
            if not str(error).startswith("data must"):
                raise
            raise InvalidInput(f"{_EXPECTED}. It needs a length, and cannot be empty.") from None
        classes = items.classes
        fitting = limits.WATCHED_INPUT_BYTES // (4 * max(1, _tensor(items[0][0]).numel()))
        count = min(len(items), limits.WATCHED_EXAMPLES, max(1, fitting))
        inputs, labels = [], []
        for index in np.random.default_rng(0).choice(len(items), count, replace=False).tolist():
            given, label = items[index]
            is_name = isinstance(label, str) and label in classes
            inputs.append(_tensor(given))
            labels.append(_tensor(classes.index(label) if is_name else label).squeeze())
    sample = Sample(_stacked(inputs), _as_indices(_stacked(labels)), classes or None)
    if not sample.inputs.isfinite().all():
        raise InvalidInput("The data's inputs hold NaN or infinity.")
    return sample


def _tensor(value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value.detach().to("cpu", copy=True)
    if isinstance(value, np.ndarray | np.generic | int | float | list):
        array = np.array(value)
        if array.dtype.kind in "biuf":
            return torch.from_numpy(array)
    if value is None:
        raise InvalidInput(f"{_EXPECTED}; it has no labels.")
    if isinstance(value, str):
        raise InvalidInput(f"{_EXPECTED}; give a number in place of {quoted(value)}.")
    raise InvalidInput(
        f"{_EXPECTED}; it holds a {type(value).__name__}, so give it a transform such as ToTensor."
    )


def _stacked(tensors: list[Tensor]) -> Tensor:
    if len(shapes := sorted({one.shape for one in tensors})) > 1:
        raise InvalidInput(
            f"The data's items must have one size, but it has {dimensions(shapes[0])} and "
            f"{dimensions(shapes[1])}."
        )
    return torch.stack(tensors)


def _as_indices(labels: Tensor) -> Tensor:
    labels = labels.float()
    if not torch.equal(labels, labels.round()):
        return labels
    if labels.ndim == 2 and labels.min() == 0 and (labels.sum(1) == 1).all():
        return labels.argmax(1)
    return labels.long() if labels.ndim == 1 else labels


@contextmanager
def random_numbers_kept(data: Any = None, device: torch.device | None = None) -> Iterator[None]:
    """Those of torch, NumPy and Python, and of the generators that `data` holds."""
    with ExitStack() as stack:
        if device is not None and hasattr(getattr(torch, device.type, None), "get_rng_state"):
            stack.enter_context(torch.random.fork_rng([device], device_type=device.type))
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        for one in (torch.default_generator, *_parts_of(data, depth=5)):
            if isinstance(one, torch.Generator | np.random.RandomState):
                stack.callback(one.set_state, one.get_state())  # type: ignore[arg-type]
            elif isinstance(one, np.random.Generator):
                stack.callback(setattr, one.bit_generator, "state", one.bit_generator.state)
            elif type(one) is random.Random:
                stack.callback(one.setstate, one.getstate())
        yield


def _parts_of(holder: Any, depth: int) -> Iterator[Any]:
    """A loader holds samplers and a data set, which holds transforms. Long lists are data."""
    yield holder
    if depth and not isinstance(holder, type | ModuleType):
        is_list = isinstance(holder, list | tuple) and len(holder) <= 32
        for part in holder if is_list else [*getattr(holder, "__dict__", {}).values()]:
            yield from _parts_of(part, depth - 1)
