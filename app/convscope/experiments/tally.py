"""What is kept of one layer while many samples go by. It does not grow with their number."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
import torch

from convscope.arrays import Floats
from convscope.network.graph import Layer

COUNT = 9


class Tally:
    def __init__(self, layer: Layer, classes: int, each: int) -> None:
        """A sample may give `each` of a channel's best patches."""
        self._layer, self._each = layer, each
        self.values = np.full((COUNT, layer.channels), -np.inf, np.float32)
        """The highest of each channel, by rank. The next two say where those were."""
        self.samples, self.places = np.zeros((2, COUNT, layer.channels), np.int32)
        self.positive = np.zeros(layer.channels, np.int64)
        """How many of each channel's values were above 0, of `cells`."""
        self.cells = 0
        self.has_nan = False
        self.by_class = np.zeros((classes, layer.channels), np.float32)
        """Each sample's highest value, if that is positive, summed over a class."""

    def add(self, values: Floats, samples: np.ndarray, rows: Mapping[int, list[int]]) -> None:
        """The arrays have a row for each sample, and `rows` are those of each class."""
        maps = np.stack([*map(self._layer.on_grid, values)]) if self._layer.tokens else values
        flat = maps.reshape(*maps.shape[:2], -1)
        peaks = torch.from_numpy(flat).amax(2).numpy()  # NumPy is slow along short rows.
        # A batch has fewer than 256 samples, so a byte can count each cell's.
        self.positive += (flat > 0).view(np.uint8).sum(0, np.uint8).sum(1, np.int64)
        self.has_nan |= not np.isfinite(peaks).all()
        self.cells += flat[:, 0].size
        for label, own in rows.items():
            self.by_class[label] += np.fmax(peaks[own], 0).sum(axis=0)
        if (beaten := np.flatnonzero((peaks > self.values[-1]).any(axis=0))).size:
            self._rank(maps[:, beaten], samples, beaten)

    def _rank(self, maps: Floats, samples: np.ndarray, channels: np.ndarray) -> None:
        """Of equal values, the earlier sample's stays ahead."""
        rows = maps.reshape(len(maps) * len(channels), -1, maps.shape[-1] if maps.ndim > 2 else 1)
        places, values = (
            np.reshape(part, (-1, len(channels)))
            for part in zip(*islice(_peaks(rows), self._each), strict=True)
        )
        owners = np.broadcast_to(np.tile(samples, self._each)[:, None], values.shape)
        order = np.argsort(-np.vstack([self.values[:, channels], values]), 0, "stable")[:COUNT]
        for kept, new in ((self.values, values), (self.places, places), (self.samples, owners)):
            kept[:, channels] = np.take_along_axis(np.vstack([kept[:, channels], new]), order, 0)


def _peaks(maps: Floats) -> Iterator[tuple[np.ndarray, Floats]]:
    """Each map's highest place and its value; then the highest away from that, and so on."""
    while True:
        flat = maps.reshape(len(maps), -1)
        places = flat.argmax(axis=1)
        yield places, flat[np.arange(len(flat)), places]
        rows, columns = (
            np.abs(np.arange(side) - along[:, None]) <= side // 4
            for side, along in zip(maps.shape[1:], divmod(places, maps.shape[2]), strict=True)
        )
        maps = np.where(rows[:, :, None] & columns[:, None, :], np.float32(-np.inf), maps)
