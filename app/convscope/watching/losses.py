"""What a loss gives away: its labels and its formula, by its gradient at the model's output."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_PASSING = ("View", "Reshape", "Squeeze", "Unsqueeze", "ToCopy", "Clone", "Alias", "Select")
"""Nodes of the autograd graph that leave the values as they are."""


@dataclass(frozen=True)
class Loss:
    name: str
    smoothing: float = 0.0
    factor: float | None = 1.0
    """The user's loss over its mean, as with accumulation. None if theirs has further terms."""
    scale: float = 1.0
    """What the gradients are multiplied by, as a `GradScaler` does."""

    def mean(self, scores: Tensor, labels: Tensor) -> Tensor:
        if self.name == "cross_entropy":
            return functional.cross_entropy(scores, labels, label_smoothing=self.smoothing)
        if self.name == "nll_loss":
            return functional.nll_loss(scores, labels)
        if self.name == "log":
            return functional.nll_loss(scores.clamp(min=1e-30).log(), labels)
        if labels.numel() != scores.numel():
            labels = functional.one_hot(labels, scores.shape[1])
        targets = labels.reshape(scores.shape).to(scores.dtype)
        if self.name == "binary_cross_entropy":
            return functional.binary_cross_entropy(scores.nan_to_num().clamp(0, 1), targets)
        return functional.binary_cross_entropy_with_logits(scores, targets)


def plain_loss(scores: Tensor, threshold: float) -> Loss:
    """The cross-entropy of such scores."""
    if scores.shape[1] > 1:
        return Loss("log" if are_probabilities(scores) else "cross_entropy")
    return Loss("binary_cross_entropy" if threshold else "binary_cross_entropy_with_logits")


def rows_of(output: Tensor) -> Tensor | None:
    """Examples × classes, or None if the output is something else, such as a picture."""
    if output.ndim == 2:
        return output
    has_rows = output.ndim > 0 and output.numel() > 0 and math.prod(output.shape[2:]) == 1
    return output.reshape(len(output), -1) if has_rows else None


def are_probabilities(scores: Tensor) -> bool:
    is_within = bool(((scores >= 0) & (scores <= 1)).all())
    return is_within and (scores.shape[1] == 1 or bool((scores.sum(1) - 1).abs().max() < 0.02))


def answers_in(scores: Tensor, threshold: float) -> Tensor:
    """A lone score stands for two classes."""
    return scores.argmax(1) if scores.shape[1] > 1 else (scores[:, 0] > threshold).long()


def labels_behind(scores: Tensor, gradient: Tensor, threshold: float, is_smooth: bool) -> Tensor:
    """Only the label's score should rise. Where the gradient is zero, the answer was right."""
    if is_smooth:  # The gradient is a multiple of probability minus target.
        return (scores.float().softmax(1) - gradient / gradient.abs().max()).argmax(1)
    if scores.shape[1] == 1:
        return torch.where(gradient == 0, scores > threshold, gradient < 0)[:, 0].long()
    least, labels = gradient.min(1)
    return torch.where(least < 0, labels, scores.argmax(1))


def loss_behind(
    scores: Tensor, gradient: Tensor, value: float, threshold: float, is_multi_label: bool
) -> Loss | None:
    """The usual loss that has this gradient, if there is one."""
    tolerance = 1e-3 if torch.finfo(scores.dtype).bits >= 32 else 2e-2
    scores, gradient = scores.cpu().double(), gradient.cpu().double()
    for loss, labels in _candidates(scores, gradient, threshold, is_multi_label):
        with torch.inference_mode(False), torch.enable_grad():
            leaf = scores.clone().requires_grad_()
            mean = loss.mean(leaf, labels)
            (own,) = torch.autograd.grad(mean, leaf)
        multiple = float((own * gradient).sum() / own.square().sum())
        if multiple > 0 and (gradient - multiple * own).norm() < tolerance * gradient.norm():
            factor = _factor(value, mean.item(), len(scores), tolerance)
            scale = 2.0 ** round(math.log2(multiple / (factor or 1)))
            return replace(loss, factor=factor, scale=scale if factor or scale > 256 else 1.0)
    return None


def _candidates(
    scores: Tensor, gradient: Tensor, threshold: float, is_multi_label: bool
) -> Iterator[tuple[Loss, Tensor]]:
    labels = labels_behind(scores, gradient, threshold, is_smooth=False)
    if is_multi_label:
        labels = torch.where(gradient == 0, scores > threshold, gradient < 0)
    elif scores.shape[1] > 1:
        yield from ((Loss(name), labels) for name in ("cross_entropy", "nll_loss", "log"))
    yield Loss("binary_cross_entropy_with_logits"), labels
    yield Loss("binary_cross_entropy"), labels
    if scores.shape[1] > 1 and not is_multi_label and gradient.isfinite().all():
        labels = labels_behind(scores, gradient, threshold, is_smooth=True)
        hot = functional.one_hot(labels, scores.shape[1])
        # Smoothing adds a multiple of the second term to the gradient.
        terms = torch.stack([scores.softmax(1) - hot, hot - 1 / scores.shape[1]]).flatten(1)
        plain, added = torch.linalg.pinv(terms.nan_to_num().T) @ gradient.flatten()
        if 0 < added < plain:
            yield Loss("cross_entropy", round(float(added / plain), 3)), labels


def _factor(value: float, mean: float, count: int, tolerance: float) -> float | None:
    """A loss may be divided by the number of batches that add up, or be a sum."""
    parts = mean / value if value else 1
    factors = (1 / max(1, round(parts)), count) if math.isfinite(parts) else ()
    close = (f for f in factors if math.isclose(value, f * mean, rel_tol=tolerance, abs_tol=1e-5))
    return next(close, None)


def squashed_twice(loss: Tensor) -> tuple[str, str] | None:
    """The function that comes straight before a loss that wants logits, and that loss."""
    wanting = {
        "LogSoftmaxBackward0": "cross_entropy",
        "BinaryCrossEntropyWithLogitsBackward0": "binary_cross_entropy_with_logits",
    }
    squashing = {"SoftmaxBackward0": "softmax", "SigmoidBackward0": "sigmoid"}
    nodes: list[Any] = [loss.grad_fn] if loss.grad_fn else []
    for _depth in range(8):
        for node in nodes:
            if node.name() in wanting:
                before = node.next_functions[0][0]
                while before and before.name().startswith(_PASSING):
                    before = before.next_functions[0][0]
                found = squashing.get(before.name()) if before else None
                return (found, wanting[node.name()]) if found else None
        nodes = [one for node in nodes for one, _place in node.next_functions if one][:32]
    return None
