"""A reading's layers as the panels of a figure, on the colour scales that Explore gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from convscope.arrays import Floats
from convscope.network import selection
from convscope.network.graph import Layer
from convscope.pictures.outliers import peak_of_maps
from convscope.plots.panel import MOST_NAMED, Panel
from convscope.zoo.model import Model

Scale: TypeAlias = Literal["map", "layer", "network"]

MAP_FLOOR = 0.1
"""A map's own scale reaches this share of its layer's typical peak, so that noise stays faint."""


def layer_panel(model: Model, layer: Layer, values: Floats, labels: Sequence[str]) -> Panel:
    least = 1.0 if layer.fixed_scale else model.typical_peaks[layer.name]
    is_grey = not layer.sources and not layer.signed
    panel = Panel(layer.name, values, layer.signed, least, labels, grey=is_grey)
    return replace(panel, may_have_outliers=_has_free_scale(model, layer))


def _has_free_scale(model: Model, layer: Layer) -> bool:
    return not layer.fixed_scale and bool(layer.sources and model.typical_peaks[layer.name])


def _peak(model: Model, layer: Layer, values: Floats) -> float:
    usual = model.typical_peaks[layer.name]
    maps = values if _has_free_scale(model, layer) else values[None]
    return max(usual, peak_of_maps(maps, usual))


def reading_panels(
    model: Model,
    values: Mapping[str, Floats],
    wanted: Mapping[str, selection.Narrowing],
    scale: Scale,
    are_gradients: bool = False,
) -> list[Panel]:
    """`values` are whole. For a scale over the network, they are those of every layer."""
    layers = model.network().layers
    values, wanted = selection.settled(layers, values, wanted)
    peaks = {
        name: peak_of_maps(array[None]) if are_gradients else _peak(model, layers[name], array)
        for name, array in values.items()
        if are_gradients or not layers[name].fixed_scale
    }
    panels = []
    for name in (name for name in values if name in wanted):
        layer, narrowing = layers[name], wanted[name]
        count = len(values[name])
        kept = selection.kept(count, narrowing.channels or [range(count)])
        is_classes = name in model.network().class_layers and layer.shape[0] <= MOST_NAMED
        labels = [class_name(model, index) if is_classes else str(index) for index in kept]
        panel = layer_panel(model, layer, narrowing.apply(values[name]), labels)
        if are_gradients or narrowing.base:
            panel = Panel(name, panel.values, labels=labels, least_limit=float(peaks.get(name, 1)))
        if name in peaks and scale == "map" and layer.has_maps:
            floor = 0 if are_gradients else MAP_FLOOR * panel.least_limit
            panel = replace(panel, least_limit=floor, scales_maps=True)
        elif name in peaks:
            limit = max(peaks.values()) if scale == "network" else peaks[name]
            panel = replace(panel, least_limit=float(limit))
        panels.append(panel)
    return panels


def class_name(model: Model, index: int) -> str:
    """Only the fonts, which come with matplotlib, can say whether a name can be drawn."""
    from convscope.plots import ends

    return ends.class_name(model, index)
