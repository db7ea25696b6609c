"""Narrowing a capture to some layers, some channels, or thumbnails."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
from convscope.network.capture import Network
from convscope.pictures.raster import Affine, resample

_RANGE = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")


def parse_channels(text: str) -> list[range]:
    """`0-3,7` as ranges; the ends in the text are inclusive."""
    ranges = []
    for part in text.split(","):
        found = _RANGE.fullmatch(part.strip())
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
        if not span:
            raise InvalidInput(f"channels: {quoted(part)} is no index or range such as 3 or 0-15.")
        ranges.append(span)
    return ranges


@dataclass(frozen=True)
class Narrowing:
    """What is wanted of one layer; None is all of it."""

    channels: list[range] | None = None
    max_size: int | None = None

    def apply(self, array: Floats) -> Floats:
        if self.channels:
            array = array[kept(len(array), self.channels)]
        return thumbnail(array, self.max_size) if self.max_size and array.ndim == 3 else array


def entries_of(lists: Iterable[str]) -> list[str]:
    """Of a parameter that may be repeated, or hold several with commas between them."""
    return [entry.strip() for entry in ",".join(lists).split(",") if entry.strip()]


def narrowings(network: Network, entries: Iterable[str], usual: Narrowing) -> dict[str, Narrowing]:
    """By layer, from entries such as `conv1,conv2:0-15:32`; with none, every layer.

    A layer with none of the channels is left out, or refused if it was named.
    """
    named = dict(_entry(network, text, usual) for text in entries_of(entries))
    found = {}
    for name, wanted in (named or dict.fromkeys(network.layers, usual)).items():
        count = network.layers[name].shape[0]
        if not wanted.channels or len(kept(count, wanted.channels)):
            found[name] = wanted
        elif named:
            raise InvalidInput(f"channels: layer {name} has only 0 to {count - 1}.")
    if not found:
        most = max(layer.shape[0] for layer in network.layers.values())
        raise InvalidInput(f"channels: no layer goes past {most - 1}.")
    return found


def _entry(network: Network, text: str, usual: Narrowing) -> tuple[str, Narrowing]:
    name, channels, size = (part.strip() for part in [*text.split(":", 2), "", ""][:3])
    if size and not re.fullmatch(r"[1-9][0-9]{0,8}", size):
        raise InvalidInput(f"layers: {quoted(text)} is not name:channels:size, as in conv1:0-7:32.")
    return network.layer(name).name, Narrowing(
        parse_channels(channels) if channels else usual.channels,
        int(size) if size else usual.max_size,
    )


def kept(count: int, channels: list[range]) -> np.ndarray:
    """Those of `count` channels that lie in any of the ranges, in ascending order."""
    wanted = np.zeros(count, bool)
    for span in channels:
        wanted[span.start : span.stop] = True
    return np.flatnonzero(wanted)


def thumbnail(array: Floats, max_size: int) -> Floats:
    """A map or a stack of them, averaged down until no side exceeds `max_size`."""
    if array.ndim < 2 or max(array.shape[-2:]) <= max_size:
        return array
    rows, columns = array.shape[-2:]
    height, width = (max(1, int(n * max_size / max(rows, columns) + 0.5)) for n in (rows, columns))
    shrink = Affine.scaling(width / columns, height / rows)
    return resample(array, shrink, (height, width))
