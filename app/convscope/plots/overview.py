"""A whole model in one wide picture: an input, a few maps of each main stage, and the answer."""

import math

from matplotlib.figure import Figure

from convscope.arrays import Floats
from convscope.maths.arguments import dimensions
from convscope.network.graph import Layer
from convscope.plots import ends, stages
from convscope.plots.panels import folded
from convscope.plots.scales import Scale
from convscope.plots.sheet import BODY, MUTED, SMALL, Box, Sheet
from convscope.zoo.model import Model

MOST_STAGES = 5
SIDE = 1.2
"""The height of each part, in inches, and the width of most."""
ARROW = 0.26
ANSWER = 2.1
MOST_UNITS = 1024


def overview(model: Model) -> Figure:
    """Of its first featured sample."""
    network = model.network()
    tensor = model.fit_sample(model.featured[0]).tensor
    layers = stages.main_layers(network, MOST_STAGES)
    values = network.capture(tensor, [network.output.name, *(one.name for one in layers)])
    layers = [layer for layer in layers if layer.name in values]
    output = values[network.output.name]
    last = ANSWER if model.classes else SIDE
    sheet = Sheet(
        ends.verdict(model, output),
        f"{len(network.layers) - 1:,} layers and {network.parameters:,} parameters. "
        "Red is positive and blue is negative, on each layer’s own scale.",
        max(6.0, (len(layers) + 1) * (SIDE + ARROW) + last + 0.4),
    )
    room = Box(sheet.left, sheet.top + 0.36, SIDE, SIDE)
    _name(sheet, room, "input", dimensions(tensor.shape))
    ends.draw_picture(sheet, room, model.input_spec.plain(tensor))
    for layer in layers:
        room = _after_arrow(sheet, room, SIDE)
        _name(sheet, room, layer.name, dimensions(layer.shape))
        _draw_layer(sheet, room, layer, values[layer.name])
    room = _after_arrow(sheet, room, last)
    if model.classes:
        _name(sheet, room, "answer", f"{len(model.classes):,} classes")
        ends.draw_bars(sheet, room, model, output)
    else:
        _name(sheet, room, "output", dimensions(output.shape))
        if output.shape == tensor.shape and len(output) == 3:
            ends.draw_picture(sheet, room, model.input_spec.plain(output), "output")
        else:
            _draw_layer(sheet, room, network.output, output)
    sheet.top = room.bottom + 0.2
    return sheet.finished()


def _name(sheet: Sheet, room: Box, name: str, note: str) -> None:
    sheet.text(room.left, room.top - 0.27, name, BODY, bold=True, within=room.width + ARROW / 2)
    sheet.text(room.left, room.top - 0.11, note, SMALL, MUTED)


def _after_arrow(sheet: Sheet, before: Box, width: float) -> Box:
    x, y = before.right + ARROW / 2, before.middle
    sheet.line([x - 0.025, x + 0.025, x - 0.025], [y - 0.05, y, y + 0.05], MUTED)
    return Box(before.right + ARROW, before.top, width, SIDE)


def _draw_layer(sheet: Sheet, room: Box, layer: Layer, values: Floats) -> None:
    values = stages.as_drawn(layer, values)
    scale = Scale.of_maps(values, layer.signed)
    if values.ndim == 1:
        first = values[:MOST_UNITS]
        grid = folded(first, math.ceil(math.sqrt(len(first))))
        sheet.tiles(room, grid[None], 1, scale, layer.name)
        count, noun = len(first), "units"
    else:
        across = 1 if len(values) == 1 else 3 if len(values) >= 9 and values.shape[1] < 48 else 2
        chosen = values[stages.most_active(layer, values, across**2)]
        scale = Scale.of_maps(chosen, layer.signed)
        sheet.tiles(room._replace(height=SIDE / across), chosen, across, scale, layer.name)
        count, noun = len(chosen), "maps"
    if count < len(values):
        sheet.text(
            room.left, room.bottom + 0.11, f"{count:,} of {len(values):,} {noun}", SMALL, MUTED
        )
