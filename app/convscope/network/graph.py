"""The description of a network, from which every view, route and export is derived."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from convscope.maths.terms import Mode
from convscope.maths.window import Window

Kind: TypeAlias = Literal[
    "input", "conv", "relu", "pool", "flatten", "linear", "batchnorm", "add", "concat", "softmax",
    "logsoftmax", "activation", "other",
]  # fmt: skip
Shape: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Layer:
    """One call of one operation."""

    name: str
    kind: Kind
    sources: tuple[str, ...]
    """The names of the layers that it reads."""

    group: tuple[str, ...]
    """The path of the module that holds it."""

    shape: Shape
    """Channels first, without a batch axis."""

    parameters: int = 0
    signed: bool = True
    """Whether its values can be negative."""

    window: Window | None = None
    """What a unit reads of its source, for convolution and pooling."""

    field: Window | None = None
    """What a unit sees of the input, for layers that are maps."""

    mode: Mode | None = None
    """How a pool sums up its window."""

    groups: int | None = None
    """A convolution's filters fall into this many sets, each with its own input channels."""

    function: str | None = None
    """Torch's name for an operation that has no kind of its own."""

    formula: str | None = None
    """What an activation makes of its input `x`, in Python's notation."""

    cellwise: bool = False
    """Whether each unit reads only the same cell of each source."""

    shortcut: str | None = None
    """Of an add's sources, the one that skipped layers; the other is its correction."""
