"""What a run's checkpoints show to have gone wrong in training."""

import numpy as np
from torch import nn

from convscope.experiments.comparison import history
from convscope.experiments.survey import Survey, surveyed
from convscope.jobs import Job, within
from convscope.network.ops.transposed_conv import TransposedConv
from convscope.network.ops.weighted import Weighted
from convscope.wording import _
from convscope.zoo.model import Model

RISE = 1.2
"""A loss has turned upwards if it stays this many times its lowest."""
LASTING = 3
"""For so many of the last steps."""
_PROBES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)
"""Shares of the run. Only if the loss was lower at one of them is every step scored."""


def steps_until(model: Model, step: int | None) -> list[int]:
    """Of a user's run."""
    return [one for one in model.steps if model.run and (step is None or one <= step)]


def unmoved_layers(model: Model, step: int | None) -> tuple[str, bool]:
    """A sentence, if some layers never moved while others did, and whether that looks like a slip.

    It does not if they are the first half of the layers or more, as a frozen backbone is.
    """
    if len(steps := steps_until(model, step)) < 2:
        return "", False
    first, last = model.network(steps[0]), model.network(steps[-1])
    is_still = {
        name: np.array_equal(first.weights(name).weight, last.weights(name).weight)
        for name, layer in last.layers.items()
        if isinstance(layer, Weighted | TransposedConv)
        and isinstance(layer.weight, nn.Parameter)
        and name in first.layers
    }
    still = [name for name in is_still if is_still[name]]
    if len(still) in (0, len(is_still)):
        return "", False
    words = _(
        "The weights of %(names)s are the same at steps %(first)s and %(last)s, while other layers "
        "moved. Unless you froze them on purpose, check that the optimiser has them, and that "
        "their gradient is not cut off.",
        names=", ".join(still[:3]) + ", …" * (len(still) > 3),
        first=steps[0],
        last=steps[-1],
    )
    return words, still != [*is_still][: len(still)] or 2 * len(still) < len(is_still)


def risen_loss(model: Model, step: int | None, survey: Survey) -> Job[list[str]]:
    """`survey` is that of `step`, which for given weights may be none of the run's."""
    if len(steps := steps_until(model, step)) <= LASTING:
        return []
    for probe in sorted({steps[int(share * len(steps))] for share in _PROBES}):
        if _is_worse(survey, (yield from within(surveyed(model, probe), 1, 1)), 1):
            break
    else:
        return []
    stages = (yield from within(history(model, steps), 1, 1)).snapshots
    losses = [np.inf if one.loss is None else one.loss for one in stages]
    best, last = stages[int(np.argmin(losses))], stages[-1]
    if last.loss is None or min(losses[-LASTING:]) <= RISE * min(losses):
        return []
    if not _is_worse(survey, (yield from within(surveyed(model, best.step), 1, 1)), RISE):
        return []
    words = _(
        "The loss on your data was lowest at step %(best)s, at %(lowest)s, and has risen to "
        "%(loss)s by step %(last)s, which is usually overfitting. Keep %(file)s, or train with "
        "more data, augmentation or weight decay.",
        best=best.step,
        lowest=format(best.loss, "#.3g"),
        loss=format(last.loss, "#.3g"),
        last=last.step,
        file=model.step_names[best.step],
    )
    return [words]


def _is_worse(survey: Survey, other: Survey, factor: float) -> bool:
    """By that factor, and by three standard errors over the pictures that both have scored."""
    both = (survey.is_right | survey.is_wrong) & (other.is_right | other.is_wrong)
    own, theirs = survey.losses[both], other.losses[both]
    if len(own) < 2 or not own.mean() > factor * theirs.mean():
        return False
    return bool((own - theirs).mean() > 3 * (own - theirs).std() / np.sqrt(len(own)))
