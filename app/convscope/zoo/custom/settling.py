"""Letting the labels decide how training read the data, where nothing else says."""

from contextlib import suppress

import numpy as np
from scipy.special import bdtrc

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network.capture import Network
from convscope.network.ending import probabilities
from convscope.wording import _
from convscope.zoo.data.base import Choice, Data, Label

MOST_PICTURES = 200
MOST_PIXELS = 400_000_000
MOST_COST = 400_000_000_000
"""Of `Network.cost`. With `MOST_PIXELS`, it keeps a choice to some seconds."""
CHANCE = 0.05
"""A way wins if a fair coin would do as well less often than this."""


def settle(data: Data, network: Network) -> None:
    choices = [*data.choices()]
    if len(choices) > 1:  # Each is then judged with the other made.
        _choose(data, network, choices[0])
    data.notes += [_choose(data, network, choice) for choice in choices[::-1]]


def _choose(data: Data, network: Network, choice: Choice) -> str:
    """Takes one way, and says which and why."""
    tried = _tried(data, network, choice) if data.has_labels else []
    right = np.array(tried, bool).reshape(-1, 2)
    wins = (right & ~right[:, ::-1]).sum(axis=0)
    is_settled = wins.any() and bdtrc(wins.max() - 1, wins.sum(), 0.5) < CHANCE
    best = int(wins.argmax()) if is_settled else 0
    option = choice.options[best]
    option.take()
    if is_settled:
        return _(
            "%(way)s That way the model reads %(best)s of %(count)s pictures that were tried, "
            "and the other way %(other)s.",
            way=option.words,
            best=format(right[:, best].mean(), ".0%"),
            other=format(right[:, 1 - best].mean(), ".0%"),
            count=len(right),
        )
    return _(
        "%(way)s This is an assumption, which the labels do not settle. %(advice)s",
        way=option.words,
        advice=choice.advice,
    )


def _tried(data: Data, network: Network, choice: Choice) -> list[list[bool]]:
    """For some pictures, whether each way has them read rightly."""
    count = min(len(data), MOST_PICTURES, max(20, MOST_COST // 2 // network.cost))
    found, start = [], data.pixels_read
    for index in np.random.default_rng(0).choice(len(data), count, replace=False).tolist():
        with suppress(InvalidInput):
            row = []
            for option in choice.options:
                option.take()
                row.append(_is_right(network, *data.load(index)))
            found.append(row)
        if data.pixels_read - start > MOST_PIXELS:
            break
    return found


def _is_right(network: Network, tensor: Floats, label: Label) -> bool:
    name = network.output.name
    return bool(np.isin(probabilities(network.capture(tensor, [name])[name]).argmax(), label))
