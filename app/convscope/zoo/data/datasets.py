"""Data that is given from Python: a torch Dataset, or a batch of inputs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from torch import Tensor

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.maths.arguments import dimensions
from convscope.pictures.decode import as_stored
from convscope.pictures.fit import Fit
from convscope.zoo.data.base import NO_CLASS, Data, Label
from convscope.zoo.data.items import Items, is_picture
from convscope.zoo.data.pictures import Pictures
from convscope.zoo.input_spec import InputSpec


class Batch(Data):
    """Inputs without labels."""

    origin = "example"
    has_labels = False
    is_normalised = True

    def __init__(self, inputs: Floats) -> None:
        super().__init__(len(inputs))
        self._inputs = inputs

    def load(self, index: int) -> tuple[Floats, int]:
        return self._inputs[index], NO_CLASS

    def name(self, index: int) -> str:
        return f"example {index}"


class Dataset(Pictures):
    """An input is a tensor, an array, a PIL image or a picture file's bytes."""

    def __init__(
        self, items: Items, spec: InputSpec, fit: Fit | None = None, is_multi_label: bool = False
    ) -> None:
        super().__init__(len(items), spec, fit)
        self._items, (first, label) = items, items[0]
        self.has_labels = label is not None
        self.is_normalised = not (is_picture(first) or _is_bytes(first))
        if not is_picture(first):
            self.spec = spec  # Nothing is known of how its pictures were prepared.
        self._tensor(first)
        is_vector = self.has_labels and not isinstance(label, str) and _numbers_in(label).size > 1
        tried = self._labels(200) if is_vector and not is_multi_label else ()
        self.is_multi_label = is_multi_label or any(map(_is_multi_hot, map(_numbers_in, tried)))

    def match(self, names: Sequence[str] | None, count: int) -> Sequence[str]:
        own = self._items.classes
        classes = super().match(own if names is None and len(own) == count else names, count)
        # A label that the model lacks is best found now. The pass finds any that this misses.
        for label in self._labels(20):
            self._class_of(label)
        return classes

    def load(self, index: int) -> tuple[Floats, Label]:
        given, label = self._items[index]
        return self._tensor(given), self._class_of(label)

    def name(self, index: int) -> str:
        return str(self._items.keys[index])

    def _labels(self, count: int) -> Iterator[Any]:
        for index in np.unique(np.linspace(0, len(self) - 1, count).astype(int)).tolist():
            with suppress(InvalidInput):
                yield self._items[index][1]

    def _tensor(self, given: Any) -> Floats:
        if is_picture(given):
            return self.fitted(as_stored(given) if isinstance(given, bytes) else given)
        array, shape = input_in(given), self.spec.shape
        if array.squeeze().shape not in (np.empty(shape).squeeze().shape, (np.prod(shape),)):
            raise InvalidInput(
                f"The data has an input of {dimensions(array.shape)}, and the model takes "
                f"{dimensions(shape)}; give the data set the transform that training used."
            )
        if not np.isfinite(array).all():
            raise InvalidInput("The input holds NaN or infinity.")
        array = array.reshape(shape)
        return self.spec.normalised(array / np.float32(255)) if _is_bytes(given) else array

    def _class_of(self, label: Any) -> Label:
        """From an index, a name, or a vector with a number for each class."""
        if not self.classes or not self.has_labels:
            return NO_CLASS
        numbers = np.array([]) if isinstance(label, str) else _numbers_in(label)
        if len(numbers) == len(self.classes) and self.is_multi_label:
            return tuple(np.flatnonzero(numbers > 0.5).tolist())
        if isinstance(label, str) and label in self.classes:
            index = self.classes.index(label)
        elif len(numbers) == len(self.classes):
            if _is_multi_hot(numbers):
                raise InvalidInput("It has several labels or none; give multi_label=True.")
            index = int(numbers.argmax())
        elif len(numbers) == 1 and numbers[0] in np.arange(len(self.classes)):
            index = int(numbers[0])
        else:
            raise InvalidInput(
                f"The data has the label {str(label)[:60]}, and the model's classes are 0 to "
                f"{len(self.classes) - 1:,}."
                + " Give their names as classes=."
                * isinstance(label, str)
            )
        return (index,) if self.is_multi_label else index


def input_in(given: Any) -> Floats:
    """It may have its channels last, as Keras and ToTensor take them."""
    array = _as_floats(given)
    is_last = array.ndim == 3 and array.shape[2] in (1, 3) and len(array) not in (1, 3)
    return array.transpose(2, 0, 1) if is_last else array


def _is_bytes(given: Any) -> bool:
    return str(getattr(given, "dtype", "")).endswith("uint8")


def _numbers_in(label: Any) -> Floats:
    """Empty for what is no list of numbers, such as a mask that is a picture."""
    try:
        numbers = _as_floats(label).squeeze()
    except InvalidInput:
        return np.array([], np.float32)
    return numbers.ravel() if numbers.ndim < 2 else numbers.ravel()[:0]


def _is_multi_hot(numbers: Floats) -> bool:
    return len(numbers) > 1 and bool(np.isin(numbers, (0, 1)).all() and numbers.sum() != 1)


def _as_floats(given: Any) -> Floats:
    try:
        plain = given.float().numpy(force=True) if isinstance(given, Tensor) else given
        return np.array(plain, np.float32)
    except (TypeError, ValueError) as error:
        raise InvalidInput(
            f"Each item of the data must be a pair of an input and a label, not hold a "
            f"{type(given).__name__}."
        ) from error
