"""The patches of a model's samples that excite each filter most."""

from dataclasses import dataclass

import numpy as np

from convscope.arrays import Floats
from convscope.errors import NotFound
from convscope.maths.window import Region
from convscope.network import wiring
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.network.wiring import Unit
from convscope.zoo.model import Model

COUNT = 9


@dataclass(frozen=True)
class Patch:
    sample: str
    label: str
    unit: Unit
    value: float
    region: Region | None
    pixels: Floats
    """The input layer within `region`."""


@dataclass(frozen=True)
class _Best:
    """For each rank and channel of a layer: which sample, where in the map, and how strongly."""

    samples: np.ndarray
    places: np.ndarray
    values: Floats


def require_channel(layer: Layer, index: int) -> None:
    if not 0 <= index < layer.shape[0]:
        noun = "unit" if len(layer.shape) == 1 else "channel"
        raise NotFound(f"Layer {layer.name} has no {noun} {index}; use 0 to {layer.shape[0] - 1}.")


class PatchFinder:
    """Runs every sample once for each network that is asked about, and keeps only the winners."""

    def __init__(self) -> None:
        self._best: dict[Network, dict[str, _Best]] = {}

    def knows(self, network: Network) -> bool:
        return network in self._best

    def find(self, model: Model, network: Network, layer: Layer, channel: int) -> list[Patch]:
        """Strongest first, and one from each sample at most: neighbours would look all alike."""
        require_channel(layer, channel)
        if not self.knows(network):
            self._best[network] = _search(model, network)
        best, samples = self._best[network][layer.name], list(model.samples.values())
        patches = []
        for rank, index in enumerate(best.samples[:, channel]):
            sample, value = samples[index], best.values[rank, channel]
            unit = (
                channel,
                *map(int, np.unravel_index(best.places[rank, channel], layer.shape[1:])),
            )
            seen = wiring.region(network.layers, layer, unit)
            whole = model.fit_sample(sample).tensor
            pixels = (
                whole[:, seen.top : seen.bottom + 1, seen.left : seen.right + 1]
                if seen
                else whole[:, :0, :0]
            )
            patches.append(Patch(sample.id, sample.label, unit, value, seen, pixels))
        return patches


def _search(model: Model, network: Network) -> dict[str, _Best]:
    count = len(model.samples)
    places = {name: np.empty((count, one.shape[0]), int) for name, one in network.layers.items()}
    peaks = {name: np.empty(array.shape, np.float32) for name, array in places.items()}
    for row, sample in enumerate(model.samples.values()):
        for name, array in network.capture(model.fit_sample(sample).tensor).items():
            channels = array.reshape(len(array), -1)
            places[name][row], peaks[name][row] = channels.argmax(axis=1), channels.max(axis=1)
    best = {}
    for name, values in peaks.items():
        order = np.argsort(-values, axis=0, kind="stable")[:COUNT].copy()
        ranked = (np.take_along_axis(array, order, 0) for array in (places[name], values))
        best[name] = _Best(order, *ranked)
    return best
