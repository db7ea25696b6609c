"""Filters that do nothing: they never fire on the samples, or their weights are near zero."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from convscope.arrays import Floats
from convscope.experiments.survey import Survey
from convscope.experiments.tally import Tally
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.network.ops.activation import Activation, Relu
from convscope.network.ops.concat import Concat
from convscope.network.ops.pool import Pool
from convscope.network.ops.transposed_conv import TransposedConv
from convscope.network.ops.weighted import Weighted
from convscope.zoo.data.base import NO_CLASS

NEAR_ZERO = 0.01
"""Of the root mean square of the layer's strongest filter."""
FAVOURITES = 3


@dataclass(frozen=True)
class LayerHealth:
    dead: list[int]
    active_share: list[float]
    near_zero: list[int]
    favourites: list[list[int]]


@dataclass(frozen=True)
class FilterHealth:
    """Of a learned layer, as seen after its activation."""

    layers: list[str]
    filters: int
    dead: list[int]
    near_zero: list[int]


def layer_health(survey: Survey, network: Network, layer: Layer) -> LayerHealth:
    tally = survey.tallies[layer.name]
    return LayerHealth(
        dead=_dead(survey, layer),
        active_share=(tally.positive / max(1, tally.cells)).tolist(),
        near_zero=_near_zero(network, layer),
        favourites=_favourites(survey, tally),
    )


def _favourites(survey: Survey, tally: Tally) -> list[list[int]]:
    """By their mean peak or, of very many classes, those of a channel's top patches."""
    if not survey.class_sizes.size:
        labels = np.where(tally.values > 0, survey.labels[tally.samples], NO_CLASS).T
        return [[*dict.fromkeys(own[own != NO_CLASS].tolist())][:FAVOURITES] for own in labels]
    means = tally.by_class.T / survey.class_sizes.clip(1)
    ranked = np.argsort(-means, axis=1, kind="stable")[:, :FAVOURITES]
    return [best[own[best] > 0].tolist() for own, best in zip(means, ranked, strict=True)]


def filter_health(survey: Survey, network: Network) -> list[FilterHealth]:
    readers = defaultdict[str, list[Layer]](list)
    for layer in network.layers.values():
        for source in dict.fromkeys(layer.sources):
            readers[source].append(layer)

    @cache
    def is_stopped(name: str) -> np.ndarray:
        """For each channel, whether every way on ends at an activation that it never passes."""
        layer = network.layers[name]
        stopped = np.full(layer.channels, bool(readers[name]))
        for reader in readers[name]:
            if isinstance(reader, Concat) and not (layer.tokens or reader.axis):
                for source, (reach, *_places) in zip(reader.sources, reader.reads, strict=True):
                    own = is_stopped(reader.name)[-(reach.offset or 0) :][: layer.channels]
                    stopped &= own if source == name else True
            elif not _keeps_channels(reader, layer) or reader is network.output:
                stopped &= False  # Its values go on as they are, so they may well be negative.
            elif isinstance(reader, Relu | Activation):
                tally = survey.tallies[reader.name]
                stopped &= (tally.positive == 0) & (not tally.has_nan)
            else:
                stopped &= is_stopped(reader.name)
        return stopped

    found = []
    for layer in network.layers.values():
        if isinstance(layer, Weighted | TransposedConv):
            dead = np.flatnonzero(is_stopped(layer.name)).tolist()
            names = [one.name for one in _chain_from(network, layer)]
            found.append(FilterHealth(names, layer.channels, dead, _near_zero(network, layer)))
    return found


def _chain_from(network: Network, layer: Layer) -> list[Layer]:
    """It, and what follows and keeps its channels apart. A skip may join before the activation."""
    chain, is_gated = [layer], False
    for later in network.layers.values():
        follows = chain[-1].name in later.sources and not (is_gated and len(later.sources) > 1)
        if follows and _keeps_channels(later, layer):
            chain.append(later)
            is_gated |= isinstance(later, Relu | Activation)
    return chain


def _keeps_channels(later: Layer, earlier: Layer) -> bool:
    is_apart = (
        later.cellwise or isinstance(later, Pool) or later.kind in ("groupnorm", "pad", "upsample")
    )
    return is_apart and later.channels == earlier.channels


def _dead(survey: Survey, layer: Layer) -> list[int]:
    return np.flatnonzero(survey.tallies[layer.name].positive == 0).tolist()


def _near_zero(network: Network, layer: Layer) -> list[int]:
    if not isinstance(layer, Weighted | TransposedConv):
        return []
    filters = layer.filters_in(network.weights(layer.name).weight)
    return near_zero_in(filters) if len(filters) == layer.channels else []


def near_zero_in(filters: Floats) -> list[int]:
    """`filters` has a row for each."""
    sizes = np.linalg.norm(filters, axis=1)
    return np.flatnonzero(sizes <= max(NEAR_ZERO * sizes.max(), 1e-8)).tolist()
