"""The training steps of a watched run: their scores, and now and then their gradients."""

import math
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import median

import torch
from torch import Tensor, nn

from convscope.watching import losses
from convscope.watching.evidence import Probe
from convscope.watching.hooks import LONGEST_ACCUMULATION, Batch, WeightHook, layers_in
from convscope.watching.validation import moments

_ENOUGH_INPUTS = 64
_UNREAD_VALUES = 2**18


@dataclass(frozen=True)
class Means:
    loss: float | None
    accuracy: float | None


class Steps:
    """Only `study` and `means` wait for the device."""

    def __init__(self, class_count: int, threshold: float, is_multi_label: bool) -> None:
        self.loss: losses.Loss | None = None
        self.scale: float | None = 1.0
        self.batch_size = 64
        self.first_loss: float | None = None
        self.peak_loss = 0.0
        self.squashed: tuple[str, str] | None = None
        self.lacks_log = False
        self.counts = torch.zeros(class_count, dtype=torch.long, device="cpu")
        self.last: tuple[Tensor, Tensor] | None = None
        """The newest inputs, with their labels."""
        self._threshold = threshold
        self._is_multi_label = is_multi_label
        self._shows_labels = False
        self._losses: list[Tensor] = []
        self._unread: list[Tensor] = []
        """Each step's scores and their gradient."""
        self._read: list[Tensor] = []
        """Labels and answers."""
        self._inputs: Tensor | None = None
        self._input_count = 0
        self._input_sum = 0.0
        self._input_squares = 0.0

    def add(self, loss: Tensor, batch: Batch | None) -> None:
        self._losses.append(loss.detach().reshape(1).clone())
        if batch and self._shows_labels and (scores := losses.rows_of(batch.output)) is not None:
            if self._unread and self._unread[-1].shape[2] != scores.shape[1]:  # A new head.
                self._unread.clear()
            self._unread.append(torch.stack([scores, batch.gradient.reshape(scores.shape)]))
            self._inputs = batch.inputs
            # A smoothed loss's labels can only be told within one batch.
            is_smooth = bool(self.loss and self.loss.smoothing)
            if is_smooth or len(self._unread) * scores.numel() > _UNREAD_VALUES:
                self._read_labels(is_smooth)

    def _read_labels(self, is_smooth: bool) -> None:
        """For many steps at once, which is several times cheaper."""
        scores, gradient = _joined(self._unread, axis=1)
        labels = losses.labels_behind(scores, gradient, self._threshold, is_smooth)
        self._read.append(torch.stack([labels, losses.answers_in(scores, self._threshold)]))
        newest = labels[-self._unread[-1].shape[1] :]
        self.last = None if self._inputs is None else (self._inputs, newest)
        self._unread.clear()

    def forget(self) -> None:
        """The user's own tensors."""
        self.last = self._inputs = None

    def study(self, loss: Tensor, batch: Batch | None) -> None:
        """Finds out what the loss is, and what the inputs are like."""
        value = loss.item()
        self.first_loss = value if self.first_loss is None else self.first_loss
        self.squashed = losses.squashed_twice(loss)
        if batch is None:
            return
        if batch.inputs is not None and batch.inputs.ndim:
            count = len(batch.inputs)
            mean, spread = moments(batch.inputs)
            self.batch_size = max(count, self.batch_size if self._input_count else 1)
            self._input_count += count
            self._input_sum += count * mean
            self._input_squares += count * (mean * mean + spread * spread)
        scores = losses.rows_of(batch.output)
        pull = float(batch.gradient.float().abs().sum())
        if not 0 < pull < math.inf:
            return
        if scores is not None:
            self._identify(scores, batch.gradient.reshape(scores.shape), value)
        # Without a scaler, no usual loss is this steep.
        self.scale = self.loss.scale if self.loss else None if pull > 200 * abs(value) else 1.0

    def _identify(self, scores: Tensor, gradient: Tensor, value: float) -> None:
        found = losses.loss_behind(scores, gradient, value, self._threshold, self._is_multi_label)
        if found and found.factor == len(scores) > 1:  # An epoch's last batch may be smaller.
            found = replace(found, factor=self.batch_size)
        # Rounding hides the formula once a batch is learned, so an earlier find stands.
        self.loss = found or self.loss
        if scores.shape[1] > 1:
            has_one_label = bool(((gradient < 0).sum(1) <= 1).all())
            self._shows_labels = len(self.counts) > 0 and (bool(self.loss) or has_one_label)
        else:
            self._shows_labels = len(self.counts) > 0 and bool(self.loss)
        if found and found.name == "cross_entropy" and losses.are_probabilities(scores):
            self.squashed = ("softmax", found.name)
        if found and found.name == "nll_loss":
            self.lacks_log = bool(scores.float().logsumexp(1).abs().max() > 0.1)

    @property
    def inputs(self) -> tuple[float, float] | None:
        """Their mean and standard deviation."""
        if self._input_count < _ENOUGH_INPUTS:
            return None
        mean = self._input_sum / self._input_count
        return mean, max(0, self._input_squares / self._input_count - mean * mean) ** 0.5

    def means(self) -> Means:
        """Since the last call."""
        values, accuracy = _joined(self._losses, axis=0).cpu().double(), None
        peak = float(values.nan_to_num(0, 0, 0).max())
        self.peak_loss = max(self.peak_loss, peak)
        if self._unread:
            self._read_labels(is_smooth=False)
        if self._read:
            labels, answers = _joined(self._read, axis=1).cpu()
            accuracy = float((labels == answers).double().mean())
            self.counts += labels.bincount(minlength=len(self.counts))[: len(self.counts)]
        self._losses.clear()
        self._read.clear()
        loss = float(values.mean())
        return Means(loss if math.isfinite(loss) else None, accuracy)


def _joined(parts: list[Tensor], axis: int) -> Tensor:
    """The model may have changed its device on the way."""
    return torch.cat([one.to(parts[-1].device) for one in parts], axis)


class Probing:
    """Hooks on the weights, from one update of theirs to the next."""

    def __init__(self, model: nn.Module) -> None:
        weights = {name: weight for name, (_module, weight) in layers_in(model).items()}
        self._hooks = {name: WeightHook(one) for name, one in weights.items() if one.requires_grad}
        self._steps = 0

    @property
    def has_seen_backward(self) -> bool:
        return any(hook.count for hook in self._hooks.values())

    def result(self, step: int, scale: float | None) -> Probe | None:
        """Call it once in each step. None means that the weights have yet to move."""
        self._steps += 1
        if self._steps < 2:
            return None
        seen = {name: passes for name, hook in self._hooks.items() if (passes := hook.passes())}
        moved = {name: passes[-1] for name, passes in seen.items() if passes[-1].change != 0}
        # Gradients may be adding up, or a scaler may be skipping steps that overflowed.
        latest = [one for passes in seen.values() for one in passes[-2:]]
        may_move = any(one.left or not math.isfinite(one.gradient) for one in latest)
        if not moved and (may_move or self._steps < 4) and self._steps <= LONGEST_ACCUMULATION:
            return None
        gradients, updates = {}, dict.fromkeys(self._hooks, 0.0)
        rates, accumulation = [], 1
        for name, passes in seen.items():
            sizes = [one.gradient for one in passes if math.isfinite(one.gradient)] or [math.inf]
            # The first probe is of the start of the run, and any other of the present step.
            gradients[name] = sizes[0 if step == self._steps else -1]
            if name in moved:
                before = [*takewhile(lambda one: one.change == 0, passes)] or passes[:1]
                change = next(one.change for one in passes if one.change != 0)
                updates[name] = change / max(passes[0].weights, 1e-12)
                rates.append(change * (scale or math.nan) / (sizes[0] or math.inf))
                added = 1 + len([*takewhile(lambda one: one.left > 0, reversed(before))])
                accumulation = min(added, self._steps - 1)
        is_unzeroed = any(
            last.change > 0 and all(one.left > 0 for one in seen[name])
            for name, last in moved.items()
        )
        rate = median(rates or [0.0])
        return Probe(step, gradients, scale, updates, is_unzeroed, rate, accumulation)

    def remove(self) -> None:
        for hook in self._hooks.values():
            hook.remove()
