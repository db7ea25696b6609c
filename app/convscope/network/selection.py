"""Narrowing a capture to some layers, some channels, or thumbnails."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
from convscope.network.capture import Network
from convscope.network.graph import Graph, Layer
from convscope.pictures.raster import Affine, resample

_RANGE = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")


def parse_channels(text: str) -> list[range]:
    """`0-3,7` or `0-3+7` as ranges; the ends in the text are inclusive."""
    ranges = []
    # In an address, a plus sign stands for a space.
    for part in re.split(r"[,+]|(?<=\d) (?=\d)", text):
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
    top: int | None = None
    """Of those channels, only so many of the most active."""
    base: str | None = None
    """A layer whose values are subtracted first."""
    on_grid: bool = False
    """Whether tokens become maps, which `channels` then counts."""

    def count(self, layer: Layer) -> int:
        return layer.channels if self.on_grid else layer.shape[0]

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
        count = wanted.count(network.layers[name])
        if not wanted.channels or len(kept(count, wanted.channels)):
            found[name] = wanted
        elif named:
            raise InvalidInput(f"channels: layer {name} has only 0 to {count - 1}.")
    if not found:
        most = max(usual.count(layer) for layer in network.layers.values())
        raise InvalidInput(f"channels: no layer goes past {most - 1}.")
    return found


def _entry(network: Network, text: str, usual: Narrowing) -> tuple[str, Narrowing]:
    name, channels, size, top, base = (
        part.strip() for part in [*text.split(":", 4), *[""] * 4][:5]
    )
    if not all(re.fullmatch(r"([1-9][0-9]{0,8})?", number) for number in (size, top)):
        raise InvalidInput(
            f"layers: {quoted(text)} is not name:channels:size:top:base, as in conv1:0-7:32."
        )
    layer = network.layer(name)
    if base and network.layer(base).shape != layer.shape:
        raise InvalidInput(
            f"layers: {base} has another shape than {name}, so it is no base for it."
        )
    return layer.name, Narrowing(
        parse_channels(channels) if channels else usual.channels,
        int(size) if size else usual.max_size,
        int(top) if top else None,
        base or None,
        usual.on_grid,
    )


def needed_for(wanted: Mapping[str, Narrowing]) -> set[str]:
    return {*wanted, *(one.base for one in wanted.values() if one.base)}


def settled(
    graph: Graph, values: Mapping[str, Floats], wanted: Mapping[str, Narrowing]
) -> tuple[dict[str, Floats], dict[str, Narrowing]]:
    """The values, on their grids and less their bases, and what is left to `apply` to them."""
    arrays, rest = dict(values), {}
    for name, own in wanted.items():
        if not values.keys() >= needed_for({name: own}):
            continue
        array = values[name] - values[own.base] if own.base else values[name]
        arrays[name] = array = graph[name].on_grid(array) if own.on_grid else array
        are_tokens = own.on_grid and bool(graph[name].tokens)
        rest[name] = replace(own, channels=_most_active(array, own, are_tokens)) if own.top else own
    return arrays, {name: rest[name] for name in values if name in rest}


def _most_active(array: Floats, wanted: Narrowing, are_tokens: bool) -> list[range]:
    among = kept(len(array), wanted.channels or [range(len(array))])
    best = among[most_active(array[among], wanted.top, are_tokens)]
    return [range(channel, channel + 1) for channel in sorted(best.tolist())]


def most_active(array: Floats, count: int | None, are_tokens: bool) -> np.ndarray:
    """The maps that vary most from place to place, so never a blank one; of a list, the largest."""
    rows = array.reshape(len(array), -1)
    activity = rows.std(axis=1) if rows.shape[1] > 1 else rows[:, 0]
    if are_tokens:  # A few tokens hold huge values, which say nothing about the picture.
        activity = np.subtract(*np.percentile(rows, (75, 25), axis=1))
    return np.argsort(-activity, kind="stable")[:count]


def chosen_channels(settled: Mapping[str, Narrowing]) -> dict[str, list[int]]:
    """For each layer that was asked for its most active channels, which those are."""
    return {
        name: [span.start for span in one.channels or ()]
        for name, one in settled.items()
        if one.top
    }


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
