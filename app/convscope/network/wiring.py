"""Which units feed which: one step back, or all the way to the input."""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from convscope.errors import InvalidInput, quoted
from convscope.maths.window import Cells, Region
from convscope.network.graph import Layer

Unit: TypeAlias = tuple[int, ...]
"""An index for each axis of a layer."""

Graph: TypeAlias = Mapping[str, Layer]


def parse_unit(text: str, layer: Layer) -> Unit:
    """`3,4,5`, with or without brackets."""
    parts = unicodedata.normalize("NFKC", text).strip().strip("()[]").removesuffix(",").split(",")
    unit = tuple(int(part) for part in parts if re.fullmatch(r" *[0-9]{1,9} *", part))
    if len(unit) == len(parts) == len(layer.shape) and np.less(unit, layer.shape).all():
        return unit
    axes = ("channel", "row", "column") if len(layer.shape) == 3 else ("index",) * len(layer.shape)
    valid = ", ".join(
        f"{axis} 0 to {size - 1}" for axis, size in zip(axes, layer.shape, strict=True)
    )
    example = ",".join("0" * len(axes))
    cause = f"Layer {layer.name} has no unit {quoted(text)}" if text else "No unit is named"
    raise InvalidInput(f"{cause}; use {valid}, as in unit={example}.")


def reads(graph: Graph, layer: Layer, unit: Unit) -> list[Cells]:
    """What `unit` reads of each source. For an unknown operation that could be anything."""
    return _step_back(graph, layer, [[index] for index in unit])


def region(graph: Graph, layer: Layer, unit: Unit) -> Region | None:
    """The receptive field of `unit`, or None if it sees nothing but padding.

    Clipping at every layer matters: what lies behind a layer's padding is never read.
    """
    seen = {layer.name: [{index} for index in unit]}
    first, *rest = graph.values()
    for later in reversed(rest):
        if later.name not in seen:
            continue
        for cells in _step_back(graph, later, [sorted(axis) for axis in seen[later.name]]):
            shape = graph[cells.layer].shape
            real = [
                {i for i in axis if 0 <= i < size}
                for axis, size in zip(cells.indices, shape, strict=True)
            ]
            if all(real):
                known = seen.get(cells.layer, real)
                seen[cells.layer] = [a | b for a, b in zip(known, real, strict=True)]
    if first.name not in seen:
        return None
    _, rows, columns = seen[first.name]
    return Region(min(rows), min(columns), max(rows), max(columns))


def folded_shape(graph: Graph, layer: Layer) -> tuple[int, ...]:
    """The shape of what a dense layer reads, before it was flattened."""
    source = graph[layer.sources[0]]
    while source.kind == "flatten":
        source = graph[source.sources[0]]
    is_maps = len(source.shape) == 3 and source.shape[1:] != (1, 1)
    return source.shape if is_maps else (math.prod(source.shape),)


def dense_parameters(graph: Graph, layer: Layer) -> int:
    """The weights and biases of a dense layer with the same inputs and outputs."""
    inputs = sum(math.prod(graph[name].shape) for name in layer.sources)
    return (inputs + 1) * math.prod(layer.shape)


def _step_back(graph: Graph, layer: Layer, indices: list[list[int]]) -> list[Cells]:
    sources = [graph[name] for name in layer.sources]
    if layer.window is not None:
        channels, *places = indices
        if layer.groups:
            made, taken = (one.shape[0] // layer.groups for one in (layer, sources[0]))
            groups = sorted({channel // made for channel in channels})
            channels = [group * taken + offset for group in groups for offset in range(taken)]
        taps = [
            sorted({tap for index in along for tap in layer.window.taps(axis, index)})
            for axis, along in enumerate(places)
        ]
        return [Cells(sources[0].name, [channels, *taps])]
    if layer.cellwise:
        return [Cells(source.name, indices) for source in sources]
    match layer.kind:
        case "flatten":
            axes = np.unravel_index(indices[0], sources[0].shape)
            return [Cells(sources[0].name, [np.unique(axis).tolist() for axis in axes])]
        case "concat":
            found, start = [], 0
            for source in sources:
                if own := [i - start for i in indices[0] if 0 <= i - start < source.shape[0]]:
                    found.append(Cells(source.name, [own, *indices[1:]]))
                start += source.shape[0]
            return found
    return [Cells(one.name, [list(range(size)) for size in one.shape]) for one in sources]
