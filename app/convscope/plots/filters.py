"""A layer's filters, with those crossed out that do nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from torch import nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput, NotFound, listed, quoted
from convscope.experiments.health import NEAR_ZERO, filter_health, near_zero_in
from convscope.experiments.survey import SEARCH_COST, InMemory, Survey
from convscope.jobs import finish
from convscope.maths.arguments import dimensions
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.network.ops.transposed_conv import TransposedConv
from convscope.network.ops.weighted import Weighted
from convscope.plots.panel import Panel
from convscope.plots.panels import draw_panel
from convscope.plots.sheet import TEXT, Box, Sheet
from convscope.zoo.model import Model
from convscope.zoo.samples import Example

LEAST_PICTURES = 20
"""On fewer, a deep filter may be silent only because what it looks for is not there."""


@dataclass(frozen=True)
class Firing:
    silent: list[int]
    """The filters that their activation never lets through."""
    on: str
    """The pictures that were tried, in words."""


def filters_figure(model: Model, name: str | None) -> Figure:
    """By default, of its first learned layer."""
    network = model.network()
    learned = {
        one.name: one
        for one in network.layers.values()
        if isinstance(one, Weighted | TransposedConv)
    }
    layer = learned[_chosen([*learned], name)]
    weight = network.weights(layer.name).weight
    filters, in_colour = _as_seen(network, layer, layer.filters_in(weight))
    if in_colour and model.input_spec.bgr:
        filters = filters[:, ::-1]
    firing = _firing(model, layer, is_first=layer.name == next(iter(learned)))
    return _figure(model.title, layer.name, filters, in_colour, firing)


def module_filters_figure(module: nn.Module, name: str | None) -> Figure:
    """Of a module that cannot be run, as the size of its input is unknown."""
    learned = {n: m for n, m in module.named_modules() if isinstance(m, nn.Conv2d | nn.Linear)}
    name = _chosen([*learned], name)
    filters = learned[name].weight.float().numpy(force=True)
    in_colour = name == next(iter(learned)) and filters.ndim == 4 and filters.shape[1] == 3
    return _figure(type(module).__name__, name, filters, in_colour, None)


def _chosen(names: Sequence[str], name: str | None) -> str:
    if not names:
        raise InvalidInput("This model has no convolution and no dense layer, and so no filters.")
    if name is not None and name not in names:
        raise NotFound(
            f"There is no layer {quoted(name)} with filters; use one of {listed(names)}."
        )
    return names[0] if name is None else name


def _as_seen(network: Network, layer: Layer, rows: Floats) -> tuple[Floats, bool]:
    """In the shape of what each filter reads; and whether that is the picture's colours."""
    if layer.kind != "linear":
        kernels = rows.reshape(len(rows), -1, *(layer.weight_shape or ())[2:])
        return kernels, getattr(layer, "reads_colours", False)
    source = earlier = network.layers[layer.sources[0]]
    while len(earlier.sources) == 1 and (
        earlier.cellwise or earlier.kind in ("flatten", "reshape")
    ):
        earlier = network.layers[earlier.sources[0]]
    if earlier.sources or len(layer.shape) > 1:
        return rows, False
    pictures = np.stack([source.unflattened(network.layers, row) for row in rows])
    return pictures, pictures.ndim == 4 and pictures.shape[1] == 3


def _firing(model: Model, layer: Layer, is_first: bool) -> Firing | None:
    network = model.network()
    built_in = [one for one in model.held.values() if not isinstance(one, Example)]
    data = model.data or InMemory(model, built_in[: max(3, SEARCH_COST // network.cost)])
    if not model.data and len(data) < LEAST_PICTURES and not (is_first and layer.has_maps):
        return None
    survey = Survey(data, network)
    finish(survey.run(data, network))
    health = next(one for one in filter_health(survey, network) if one.layers[0] == layer.name)
    count, spec = int(survey.is_readable.sum()), model.input_spec
    tried = f"the {count:,} pictures of the data"
    if isinstance(data, InMemory):
        kind = "photos" if spec.is_colour else "digits"
        pixels = f" (pixels {spec.range})" if spec.source == "assumed" else ""
        tried = f"{count:,} sample {kind} of {dimensions(spec.size)}{pixels}"
    return Firing(health.dead, tried)


def _figure(
    title: str, name: str, filters: Floats, in_colour: bool, firing: Firing | None
) -> Figure:
    count, noun = len(filters), "filter" if filters.ndim == 4 else "unit"
    silent, small = firing.silent if firing else [], near_zero_in(filters.reshape(count, -1))
    dead = sorted({*silent, *small})
    sheet = Sheet(f"{title}: the {'filters' if filters.ndim == 4 else 'weights'} of {name}")
    note = f"{count:,} {noun}{'s' * (count != 1)} of {dimensions(filters.shape[1:])} weights"
    if filters.shape[2:] == (1, 1) and not in_colour:
        filters = filters[:, :, 0, 0]
    note += f"; a row for each {noun}" * (filters.ndim == 2)
    panel = Panel(name, filters, note=note, colour=in_colour, may_have_outliers=True)
    boxes = draw_panel(sheet, panel, 256)
    for box in (boxes[index] for index in dead if index < len(boxes)):
        _cross_out(sheet, box, is_row=filters.ndim == 2)
    marked = "marked with a cross" + " where shown" * (max(dead, default=0) >= len(boxes))
    verdict = f"Dead {noun}s, {marked}: {len(dead):,} of {count:,}."
    sheet.paragraph(verdict if dead else f"No dead {noun} was found.", colour=TEXT)
    sheet.paragraph(f"Weights under {NEAR_ZERO:.0%} of the strongest {noun}’s: {_listed(small)}.")
    if firing:
        sheet.paragraph(f"Never above 0 after the activation, on {firing.on}: {_listed(silent)}.")
    else:
        sheet.paragraph(f"Whether each {noun} ever fires was not tested; that needs data=.")
    return sheet.finished()


def _cross_out(sheet: Sheet, box: Box, is_row: bool) -> None:
    """A row may be too thin for a cross, which then stands at its end."""
    sheet.rectangle(box, edge=TEXT, thickness=0.3 if is_row else 1)
    box = Box(box.right + 0.04, box.middle - 0.025, 0.05, 0.05) if is_row else box
    for ys in ([box.top, box.bottom], [box.bottom, box.top]):
        sheet.line([box.left, box.right], ys, TEXT, lw=0.8)


def _listed(indices: list[int]) -> str:
    return listed(map(str, indices), 40) or "none"
