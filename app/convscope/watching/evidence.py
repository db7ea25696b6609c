"""What the findings are made from, beyond the points."""

from dataclasses import dataclass, field

from convscope.watching.record import Point


@dataclass(frozen=True)
class Probe:
    """A few backward passes, up to the first after the weights have moved."""

    step: int = 0
    gradients: dict[str, float] = field(default_factory=dict)
    """Root mean squares, still scaled. A layer that no gradient reaches has none."""
    scale: float | None = None
    updates: dict[str, float] = field(default_factory=dict)
    """Of each layer that is not frozen."""
    is_unzeroed: bool = False
    """Whether some layer moved, though no pass found its `.grad` empty."""


@dataclass(frozen=True)
class Check:
    """What one validation found."""

    loss: float | None
    """The plain cross-entropy, whatever the training's loss."""
    accuracy: float | None
    training_accuracy: float | None
    """As in training, or in eval mode if that is lower: batch norm may lag."""
    unanswered: frozenset[int]
    """The classes that are in the sample, and were never the answer."""
    step: int


@dataclass(frozen=True)
class Evidence:
    """It is replaced at each point, and never changed."""

    points: list[Point] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    """One for each point."""
    probes: list[Probe] = field(default_factory=list)
    """The first, and the last few."""
    moved: frozenset[str] = frozenset()
    """The layers that any probe saw move."""
    first_loss: float | None = None
    peak_loss: float = 0.0
    """Infinite once a loss was NaN."""
    squashed: tuple[str, str] | None = None
    """A function such as softmax, and the loss after it that wants logits."""
    lacks_log: bool = False
    """Whether `nll_loss` gets something else than logarithms of probabilities."""
    first_input: tuple[float, float] | None = None
    """The mean and the standard deviation of what the first layer gets."""
    training_inputs: tuple[float, float] | None = None
    validation_inputs: tuple[float, float] | None = None
    training_counts: list[int] = field(default_factory=list)
    """Of each class, as far as the gradients tell."""
    validation_counts: list[int] = field(default_factory=list)
