"""Inferring the preprocessing of training from labelled pictures, where nothing states it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np
from scipy.special import bdtrc

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network.batches import batch_size, capture_batch
from convscope.network.capture import Network
from convscope.network.ending import probabilities
from convscope.pictures.ranges import Range, Source
from convscope.wording import _
from convscope.zoo.data.base import Choice, Data, Label
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.samples import mnist_samples

MOST_PICTURES = 200
MOST_PIXELS = 400_000_000
MOST_COST = 400_000_000_000
"""Of `Network.cost`. With `MOST_PIXELS`, it keeps a choice to some seconds."""
CHANCE = 0.05
"""A way wins if a fair coin would do as well less often than this."""
LEAST_GAIN = 0.05
"""Another range must also raise the accuracy by this much."""
FIRST_DIGITS = 20

Tried = TypeVar("Tried")


def settle(data: Data, network: Network, has_learned: bool = True) -> None:
    """Each choice is judged with the others made, so one may get a second turn.

    Weights that have yet to learn settle nothing: a way that suited them would be kept for the run.
    """
    if not has_learned:
        data.notes += [_choose(data, None, choice) for choice in [*data.choices()]]
        return
    choices, usual = [*data.choices()], data.spec and data.spec.range
    notes = _choose_all(data, network, choices)
    if len(choices) + (usual != (data.spec and data.spec.range)) > 1:
        notes = _choose_all(data, network, choices)
    data.notes += notes


def _choose_all(data: Data, network: Network, choices: Sequence[Choice]) -> list[str]:
    """The range comes last, unless that is settled."""
    notes = [_choose(data, network, choice) for choice in choices]
    spec, can_try = data.spec, data.has_labels and not data.is_normalised
    if spec and spec.source != "given" and can_try and not data.range_note:
        loaded = _random_sample(data, network, len(spec.ranges), data.load)
        examples = [(spec.plain(tensor), label) for tensor, label in loaded]
        data.spec, data.range_note = _choose_range(spec, network, examples, "data")
    return notes


def by_digits(spec: InputSpec, network: Network, classes: Sequence[str]) -> tuple[InputSpec, str]:
    """For a model that turns out to read digits: its spec, and a sentence if they settle that."""
    if spec.source != "assumed" or spec.shape != (1, 28, 28) or [*classes] != [*"0123456789"]:
        return spec, ""
    digits = [*mnist_samples().values()][: _affordable(network, len(spec.ranges))]
    examples = ((spec.plain(d.fitted(spec, "none", None).tensor), int(d.label)) for d in digits)
    first = [*islice(examples, FIRST_DIGITS)]
    if max(_evaluate(spec.in_range(one), network, first)[0].mean() for one in spec.ranges) < 0.7:
        return spec, ""
    spec, note = _choose_range(spec, network, [*first, *examples], "digits")
    return spec, note and f"the model reads the sample digits. {note}"


def _choose_range(
    spec: InputSpec, network: Network, examples: Sequence[tuple[Floats, Label]], source: Source
) -> tuple[InputSpec, str]:
    """Its own range stays unless another is clearly better. No sentence means no verdict."""
    own = spec.range
    if not examples or not own:
        return spec, ""
    right, loss = {}, {}
    for name in spec.ranges:
        right[name], loss[name] = _evaluate(spec.in_range(name), network, examples)
    best: Range = min(spec.ranges, key=lambda name: loss[name])
    better = [
        name
        for name in spec.ranges
        if right[name].mean() >= right[own].mean() + LEAST_GAIN
        and _beats(right[name], right[own], CHANCE / (len(right) - 1))
    ]
    facts = {"count": len(examples), "own": own, "usual": format(right[own].mean(), ".0%")}
    if better:
        most = max(right[name].mean() for name in better)
        near = [name for name in better if right[name].mean() > most - LEAST_GAIN]
        best = min(near, key=lambda name: loss[name])
        words = _(
            "Pixels are taken as %(range)s. That way the model reads %(best)s of %(count)s "
            "pictures that were tried, and as %(own)s it reads %(usual)s.",
            range=best,
            best=format(right[best].mean(), ".0%"),
            **facts,
        )
        return replace(spec.in_range(best), source=source), words
    commonest = np.unique([str(label) for _plain, label in examples], return_counts=True)[1].max()
    is_good = right[own].sum() > (commonest + len(examples)) / 2 and len(examples) >= FIRST_DIGITS
    if best != own or not is_good or spec.source != "assumed":
        return spec, ""
    words = _(
        "Pixels are taken as %(own)s. That way the model reads %(usual)s of %(count)s pictures "
        "that were tried, and no other usual range suits it better.",
        **facts,
    )
    return replace(spec, source=source), words


def _evaluate(
    spec: InputSpec, network: Network, examples: Sequence[tuple[Floats, Label]]
) -> tuple[np.ndarray, float]:
    """Which pictures are classified correctly, and the mean loss."""
    size, name = batch_size(network), network.output.name
    right, losses = [], []
    for start in range(0, len(examples), size):
        pictures, labels = zip(*examples[start : start + size], strict=True)
        outputs = capture_batch(network, np.stack([*map(spec.normalised, pictures)]), ())[name]
        for shares, label in zip(map(probabilities, outputs), labels, strict=True):
            right.append(np.isin(shares.argmax(), label) & np.isfinite(shares).all())
            truth = np.nan_to_num(shares[np.array(label, int)]).max(initial=1e-12)
            losses.append(-np.log(truth))
    return np.array(right, bool), float(np.mean(losses))


def _beats(one: np.ndarray, other: np.ndarray, chance: float) -> bool:
    """The sign test, over the pictures that just one of two ways has right."""
    wins = (one & ~other).sum()
    return bool(wins and bdtrc(wins - 1, (one ^ other).sum(), 0.5) < chance)


def _choose(data: Data, network: Network | None, choice: Choice) -> str:
    """Takes one way, and says which and why."""

    def each_way(network: Network, index: int) -> list[bool]:
        row = []
        for option in choice.options:
            option.take()
            row.append(_is_right(network, *data.load(index)))
        return row

    tried = []
    if network and data.has_labels:
        tried = [*_random_sample(data, network, 2, partial(each_way, network))]
    right = np.array(tried, bool).reshape(-1, 2).T
    best = next((i for i in (0, 1) if _beats(right[i], right[1 - i], CHANCE)), None)
    option = choice.options[best or 0]
    option.take()
    if best is not None:
        return _(
            "%(way)s That way the model reads %(best)s of %(count)s pictures that were tried, "
            "and the other way %(other)s.",
            way=option.words,
            best=format(right[best].mean(), ".0%"),
            other=format(right[1 - best].mean(), ".0%"),
            count=len(tried),
        )
    return _(
        "%(way)s This is an assumption, which the labels do not settle. %(advice)s",
        way=option.words,
        advice=choice.advice,
    )


def _random_sample(
    data: Data, network: Network, ways: int, read: Callable[[int], Tried]
) -> Iterator[Tried]:
    """What `read` makes of some of the pictures that can be read."""
    count, start = min(len(data), _affordable(network, ways)), data.pixels_read
    for index in np.random.default_rng(0).choice(len(data), count, replace=False).tolist():
        with suppress(InvalidInput):
            yield read(index)
        if data.pixels_read - start > MOST_PIXELS:
            break


def _affordable(network: Network, ways: int) -> int:
    return min(MOST_PICTURES, max(20, MOST_COST // ways // network.cost))


def _is_right(network: Network, tensor: Floats, label: Label) -> bool:
    name = network.output.name
    return bool(np.isin(probabilities(network.capture(tensor, [name])[name]).argmax(), label))
