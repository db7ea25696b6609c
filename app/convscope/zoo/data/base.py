"""What every source of data has in common. As a mapping, it gives its samples by their ids."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, TooLarge
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.samples import Example, Origin

NO_CLASS = -1
Label: TypeAlias = int | tuple[int, ...]
"""The index of a class or, where a picture may have several, those of all that it has."""


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


@dataclass(frozen=True)
class Option:
    take: Callable[[], None]
    words: str


@dataclass(frozen=True)
class Choice:
    """Two ways in which training may have read the data, the usual one first."""

    options: Sequence[Option]
    advice: str
    """For when the labels cannot tell."""


class Data(Mapping[str, Example]):
    """Looking a sample up reads it, and raises `InvalidInput` if it cannot be read."""

    origin: Origin = "data"
    """Of its samples, whose ids are this and an index, as in data-7."""

    has_labels = True
    is_multi_label = False
    spec: InputSpec | None = None
    """The model's, with anything that the data has settled."""

    pixels_read = 0
    is_normalised = False
    """Whether its inputs come as the network takes them, and not as pictures."""

    is_resized = False
    """Whether any picture so far had another size than the input."""

    def __init__(self, count: int) -> None:
        require_few(count)
        self._count = count
        self.classes: Sequence[str] = ()
        self.skipped: list[Skipped] = []
        """What was passed over before any picture was read."""
        self.notes: list[str] = []
        """How it is read, where that was not given."""
        self.range_note = ""
        """The same of the range of its pixels."""

    @abstractmethod
    def load(self, index: int) -> tuple[Floats, Label]:
        """The input as the network receives it, and its label."""

    def name(self, index: int) -> str:
        """What its owner knows it by."""
        return str(index)

    def match(self, names: Sequence[str] | None, count: int) -> Sequence[str]:
        """The model's `count` classes, of which `names` may have been given."""
        self.classes = [str(index) for index in range(count)] if names is None else names
        self.has_labels &= count > 0
        return self.classes

    def choices(self) -> Iterator[Choice]:
        """What is still open once it is matched."""
        return iter(())

    def id_of(self, index: int) -> str:
        return f"{self.origin}-{index}"

    def label_of(self, index: int, label: Label) -> str:
        return self.name(index) if label in (NO_CLASS, ()) else self.names_of(label)

    def names_of(self, label: Label) -> str:
        return ", ".join(self.classes[one] for one in np.atleast_1d(np.array(label, int)))

    def sample(self, index: int) -> Example:
        tensor, label = self.load(index)
        return Example(self.id_of(index), self.label_of(index, label), tensor, self.origin)

    def spread(self, count: int) -> list[Example]:
        """Up to `count` samples, evenly spaced. An unreadable one is replaced by the next."""
        starts = np.unique(np.linspace(0, len(self), count + 1).astype(int)).tolist()
        return [one for span in map(range, starts, starts[1:]) for one in self._first_in(span)]

    def _first_in(self, span: range) -> list[Example]:
        for index in islice(span, 20):
            with suppress(InvalidInput):
                return [self.sample(index)]
        return []

    def index_of(self, sample: object) -> int | None:
        found = re.fullmatch(rf"{self.origin}-(0|[1-9][0-9]{{0,8}})", str(sample))
        return int(found[1]) if found and int(found[1]) < len(self) else None

    def __contains__(self, sample: object) -> bool:
        return self.index_of(sample) is not None

    def __getitem__(self, sample: str) -> Example:
        if (index := self.index_of(sample)) is None:
            raise KeyError(sample)
        return self.sample(index)

    def __iter__(self) -> Iterator[str]:
        return map(self.id_of, range(len(self)))

    def __len__(self) -> int:
        return self._count


def require_few(count: int) -> None:
    if count > limits.DATA_PICTURES:
        raise TooLarge(
            f"The data may have {limits.DATA_PICTURES:,} pictures at most; give a part of it, "
            "such as the validation set."
        )
