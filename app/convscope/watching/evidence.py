"""What the findings are made from, beyond the points."""

import math
from bisect import bisect_right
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
    rate: float = 0.0
    """At which plain gradient descent would have made such an update, in the median layer."""
    accumulation: int = 1
    """How many of its steps added their gradients up, for that update."""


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
    speed: float = 0.0
    """The largest change of a layer's weights over their length, for each step since the last."""


@dataclass(frozen=True)
class Evidence:
    """It is replaced at each point, and never changed."""

    points: list[Point] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    """One for each point."""
    probes: list[Probe] = field(default_factory=list)
    """The first, and the last two."""
    moved: frozenset[str] = frozenset()
    """The layers whose weights have ever changed."""
    first_loss: float | None = None
    peak_loss: float = 0.0
    factor: float = 1.0
    """The user's loss over its mean, if that is known."""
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

    @property
    def step(self) -> int:
        return self.points[-1].step

    @property
    def accumulation(self) -> int:
        """The steps to one update of the weights. Only the first probe saw them all."""
        return self.probes[0].accumulation

    @property
    def updates(self) -> int:
        return self.step // self.accumulation

    def index_at(self, step: int) -> int:
        """Of the last point up to that step."""
        return max(0, bisect_right(self.points, step, key=lambda point: point.step) - 1)

    @property
    def lately(self) -> tuple[list[Point], list[Check]]:
        """Two points at least, and 20 updates, so that one bad moment is not taken for a trend."""
        start = self.index_at(self.step - 20 * self.accumulation)
        return self.points[start:], self.checks[start:]

    def speed(self, step: int) -> float:
        """How far the fastest layer went with each update, over its length, up to that step."""
        return self.checks[max(1, self.index_at(step))].speed * self.accumulation

    def gradients_in_order(self, probe: Probe) -> dict[str, float]:
        layers = self.points[-1].layers
        return {name: probe.gradients[name] for name in layers if name in probe.gradients}

    @property
    def guessing_loss(self) -> float:
        """Zero if there are no classes."""
        return math.log(len(self.validation_counts) or 1)

    def over_guessing(self, accuracy: float) -> float:
        """From 0 for always naming the commonest class, to 1 for no mistake."""
        chance = max(self.validation_counts, default=0) / (sum(self.validation_counts) or 1)
        return (accuracy - chance) / (1 - chance) if chance < 1 else accuracy

    @property
    def progress(self) -> float | None:
        """Of the better of the two accuracies, over guessing."""
        if not self.validation_counts:
            return None
        point = self.points[-1]
        return self.over_guessing(max(point.accuracy or 0, point.validation_accuracy or 0))

    @property
    def is_stuck(self) -> bool:
        """The loss has hardly fallen, and not because the model was good from the start."""
        first, last = self.points[1].loss, self.points[-1].loss
        if first is None or last is None:
            return False
        started_well = self.over_guessing(self.checks[0].accuracy or 0) > 0.3
        return last > 0.9 * first > 0 and not started_well and (self.progress or 0) < 0.7
