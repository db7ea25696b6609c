"""What is kept of a watched run. It is plain data, which the page and the figure both draw."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from convscope.arrays import Floats

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True)
class LayerStatistics:
    """Of a layer that has weights. A value is None where it is unknown, or not finite."""

    spread: float | None
    """The standard deviation of its output."""
    dead: float | None
    """The share of its filters or units that its activation lets nothing through from."""
    gradient: float | None
    """The root mean square of its weights' gradient."""
    update: float | None
    """The length of one update of its weights, over their own length."""


@dataclass(frozen=True)
class Point:
    """The run after `step` calls of `update`. A score is None where it is unknown, or not finite.

    The training scores are means since the point before.
    """

    step: int
    loss: float | None
    accuracy: float | None
    validation_loss: float | None
    validation_accuracy: float | None
    layers: dict[str, LayerStatistics]
    """By the module's name, in the order in which they run."""


@dataclass(frozen=True)
class FirstLayer:
    """Its first few filters, and what they make of one validation picture."""

    name: str
    picture: Floats
    """Channels × rows × columns, as the model takes it."""
    filters: Floats
    """Filters × channels × rows × columns. A dense layer's are in the picture's shape."""
    maps: Floats | None
    """Filters × rows × columns, before the activation. A dense layer has none."""


@dataclass(frozen=True)
class Snapshot:
    first_layer: FirstLayer | None
    module: "nn.Module"
    """On the CPU. It is shared, so run only what `Recorder.module_at` gives."""
