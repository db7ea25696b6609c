"""A training run, step by step, and what changed between two of its steps."""

from dataclasses import dataclass

import numpy as np

from convscope.experiments.accuracy import can_be_scored, scored
from convscope.experiments.gallery import Gallery, gallery
from convscope.jobs import Job, within
from convscope.network.capture import Network
from convscope.network.ops.batchnorm import BatchNorm
from convscope.network.ops.transposed_conv import TransposedConv
from convscope.network.ops.weighted import Weighted
from convscope.zoo.model import Model


@dataclass(frozen=True)
class Stage:
    """The scores are null where no samples can test the model, or its output is NaN."""

    step: int
    loss: float | None
    accuracy: float | None


@dataclass(frozen=True)
class History:
    """Every step is scored on the same pictures. `left_out` could be read for only some steps."""

    snapshots: list[Stage]
    left_out: int


@dataclass(frozen=True)
class Movement:
    """For each filter: the length of its change, bias and all, over the layer's mean length.

    It is null where a weight is NaN.
    """

    name: str
    moved: list[float | None]


@dataclass(frozen=True)
class Comparison:
    """`won` and `lost` have the answers of the step at which each picture is wrong."""

    layers: list[Movement]
    won: Gallery | None
    lost: Gallery | None


def history(model: Model, steps: list[int] | None = None) -> Job[History]:
    """By default, of all its steps."""
    steps = model.steps if steps is None else steps
    if not can_be_scored(model):
        return History([Stage(step, None, None) for step in steps], 0)
    surveys = []
    for place, step in enumerate(steps):
        shares = (place / len(steps), (place + 1) / len(steps))
        surveys.append((yield from within(scored(model, step), *shares))[1])
    stages, times = [], sum(survey.is_right | survey.is_wrong for survey in surveys)
    known = np.equal(times, len(surveys))
    for step, survey in zip(steps, surveys, strict=True):
        means = (
            one[known].mean() if known.any() else np.nan for one in (survey.losses, survey.is_right)
        )
        stages.append(Stage(step, *(float(one) if np.isfinite(one) else None for one in means)))
    return History(stages, int(np.count_nonzero(times) - known.sum()) if surveys else 0)


def comparison(model: Model, earlier: int | None, later: int | None, most: int) -> Job[Comparison]:
    layers = _movements(model.network(earlier), model.network(later))
    if not can_be_scored(model):
        return Comparison(layers, None, None)
    data, before = yield from within(scored(model, earlier), 0, 0.5)
    data, after = yield from within(scored(model, later), 0.5, 1)
    won = gallery(data, before, before.is_wrong & after.is_right, slice(most))
    lost = gallery(data, after, before.is_right & after.is_wrong, slice(most))
    return Comparison(layers, won, lost)


def _movements(before: Network, after: Network) -> list[Movement]:
    found = []
    for name in after.layers:
        old, new = (_learned_in(one, name) for one in (before, after))
        if old is not None and new is not None:
            usual = np.linalg.norm(old, axis=1).mean() or 1.0
            found.append(Movement(name, (np.linalg.norm(new - old, axis=1) / usual).tolist()))
    return found


def _learned_in(network: Network, name: str) -> np.ndarray | None:
    """A row for each channel: its weights and its bias, or the scale and shift that it applies."""
    if (layer := network.layers.get(name)) is None:
        return None
    own = network.weights(name) if layer.weight is not None else None
    bias = np.zeros(layer.channels) if not own or own.bias is None else own.bias
    if isinstance(layer, BatchNorm):
        scale = (own.weight if own else 1) / np.sqrt(np.add(layer.variance, layer.epsilon))
        return np.stack([scale, bias - scale * layer.mean], axis=1)
    if own and isinstance(layer, Weighted | TransposedConv):
        rows = layer.filters_in(own.weight)
    elif own and own.weight.shape == (layer.channels,):
        rows = own.weight[:, None]
    else:
        return None
    return np.hstack([rows, bias[:, None]]) if len(bias) == len(rows) else rows
