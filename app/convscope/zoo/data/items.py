"""The forms that data takes in Python, each as a sequence of (input, label)."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, default_collate, default_convert

from convscope import limits
from convscope.errors import InvalidInput, failure, listed, quoted

_INPUTS = ("pixel_values", "image", "images", "img", "input", "inputs", "x", "data")
_LABELS = ("label", "labels", "target", "targets", "y", "class")


class Items:
    """From a Dataset or a list, a DataLoader, or all inputs beside all labels."""

    def __init__(self, data: Any) -> None:
        self._loader = data if isinstance(data, DataLoader) else None
        self._dataset = data.dataset if self._loader is not None else data
        self._columns = _columns_in(data)
        first = self._columns[0] if self._columns else self._dataset
        is_indexed = hasattr(first, "__getitem__") and hasattr(first, "__len__")
        self.keys: Any = range(len(first)) if is_indexed else ()
        """What its owner knows each item by."""
        if self._loader is not None and is_indexed:
            self.keys = _sampled_by(self._loader)
        if isinstance(first, IterableDataset) or not self.keys:
            raise InvalidInput(
                "data must be a folder of pictures, or a Dataset of (input, label) that has a "
                "length and is not empty."
            )

    @property
    def classes(self) -> list[str]:
        """As torchvision's data sets name them, or those of Hugging Face."""
        whole = getattr(self._dataset, "dataset", self._dataset)  # That of a Subset.
        features = getattr(whole, "features", None)
        label = _under(_LABELS, features) if isinstance(features, Mapping) else None
        own = getattr(whole, "classes", getattr(label, "names", None))
        if isinstance(own, Mapping):  # Either way round.
            pairs = (pair if str(pair[0]).isdecimal() else pair[::-1] for pair in own.items())
            own = [name for _index, name in sorted(pairs, key=lambda pair: str(pair[0]).zfill(9))]
        own = getattr(own, "tolist", lambda: own)()
        return [*map(str, own)] if isinstance(own, list | tuple | range) else []

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        """The label of a bare input is None."""
        key = self.keys[index]
        try:
            if self._columns:
                inputs, labels = self._columns
                return inputs[key], None if labels is None else labels[key]
            item, collate = self._dataset[key], getattr(self._loader, "collate_fn", default_collate)
            if self._loader is None or collate in (default_collate, default_convert):
                return _pair_in(item)
            if self._loader.batch_sampler is None:
                return _pair_in(collate(item))
            inputs, labels = _pair_in(collate([item]))
            return _unbatched(inputs), _unbatched(labels)
        except InvalidInput:
            raise
        except Exception as error:  # It is a user's own code.
            cause = failure(error, is_public=True)
            raise InvalidInput(f"Reading item {key} of the data fails with {cause}") from error


def _unbatched(batch: Any) -> Any:
    """A `collate_fn` may squeeze a batch of one."""
    has_axis = isinstance(batch, list | tuple) or getattr(batch, "ndim", 0) > 0
    return batch[0] if has_axis and len(batch) == 1 else batch


def _sampled_by(loader: DataLoader[Any]) -> list[Any]:
    """What one loop over it gives, in the data set's order. The user's seed is left as it was."""
    batches = loader.batch_sampler
    with torch.random.fork_rng(devices=[]):
        drawn = loader.sampler if batches is None else chain.from_iterable(batches)
        # With `drop_last`, data that is smaller than one batch would give nothing.
        keys = list(islice(drawn, limits.DATA_PICTURES + 1)) or list(loader.sampler)
    return sorted(key.item() if isinstance(key, Tensor | np.integer) else key for key in keys)


def _columns_in(data: Any) -> tuple[Any, Any] | None:
    """All inputs and all labels, if that is what it is. Two pictures are two items."""
    if isinstance(data, Mapping):
        inputs, labels = _pair_in(data)
    elif isinstance(data, tuple | list) and len(data) == 2 and _is_column(*data):
        inputs, labels = data
    else:
        return None
    labels = getattr(labels, "to_numpy", lambda: labels)()  # A Series goes by its own index.
    if labels is not None and len(inputs) != len(labels):
        raise InvalidInput(f"The data has {len(inputs):,} inputs and {len(labels):,} labels.")
    return inputs, labels


def _is_column(inputs: Any, labels: Any) -> bool:
    if isinstance(inputs, Tensor | np.ndarray):
        return inputs.ndim == 4 or inputs.shape != getattr(labels, "shape", None)
    return isinstance(inputs, list) and all(map(_is_input, inputs))


def _pair_in(item: Any) -> tuple[Any, Any]:
    if not isinstance(item, Mapping):
        given, label, *_rest = (*item, None) if isinstance(item, tuple | list) else (item, None)
        return given, label
    pictures = [value for value in item.values() if _is_input(value)]
    others = [value for value in item.values() if not _is_input(value)]
    given, label = _under(_INPUTS, item), _under(_LABELS, item)
    if given is None and len(pictures) == 1:
        given = pictures[0]
    if label is None and len(others) == 1 and not isinstance(others[0], str):
        label = others[0]
    if given is None or label is given or (label is None and len(others) > 1):
        raise InvalidInput(
            f"It is not clear which of {listed(map(quoted, item), 6)} are the input and the "
            "label; call them image and label."
        )
    return given, label


def _under(keys: tuple[str, ...], item: Mapping[Any, Any]) -> Any:
    own = {str(key).lower(): key for key in item}
    return next((item[own[key]] for key in keys if key in own), None)


def is_picture(value: Any) -> bool:
    return isinstance(value, Image.Image | bytes)


def _is_input(value: Any) -> bool:
    return is_picture(value) or (isinstance(value, Tensor | np.ndarray) and value.ndim > 1)
