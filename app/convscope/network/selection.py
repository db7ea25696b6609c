"""Narrowing a capture to some layers, some channels, or thumbnails."""

import re

import numpy as np

from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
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


def kept(count: int, channels: list[range]) -> np.ndarray:
    """Those of `count` channels that lie in any of the ranges, in ascending order."""
    wanted = np.zeros(count, bool)
    for span in channels:
        wanted[span.start : span.stop] = True
    return np.flatnonzero(wanted)


def with_channels(
    values: dict[str, Floats], channels: list[range], every_layer: bool
) -> dict[str, Floats]:
    """Cut each layer's first axis. One with none of the channels is dropped, or else refused."""
    narrowed = {}
    for name, array in values.items():
        if len(wanted := kept(len(array), channels)):
            narrowed[name] = array[wanted]
        elif every_layer:
            raise InvalidInput(f"channels: layer {name} has only 0 to {len(array) - 1}.")
    if not narrowed:
        raise InvalidInput(f"channels: no layer goes past {max(map(len, values.values())) - 1}.")
    return narrowed


def thumbnail(array: Floats, max_size: int) -> Floats:
    """Maps averaged down until no side exceeds `max_size`. Vectors stay as they are."""
    if array.ndim != 3 or max(array.shape[1:]) <= max_size:
        return array
    rows, columns = array.shape[1:]
    height, width = (max(1, round(n * max_size / max(rows, columns))) for n in (rows, columns))
    shrink = Affine.scaling(width / columns, height / rows)
    return np.stack([resample(one, shrink, (height, width)) for one in array])
