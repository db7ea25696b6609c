"""The feature maps of one input, layer by layer."""

from collections.abc import Sequence
from dataclasses import replace

from matplotlib.figure import Figure

from convscope.arrays import Floats
from convscope.maths.arguments import dimensions
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.plots import ends, stages
from convscope.plots.panel import MOST_NAMED, Panel
from convscope.plots.panels import MOST_PANELS, draw_panel
from convscope.plots.sheet import HEADING, MUTED, Box, Sheet
from convscope.zoo.model import Model

MOST_LAYERS = 6
SIDE = 1.2
_ONLY_MOVING = ("input", "pad", "reshape", "flatten")


def maps_figure(
    model: Model, network: Network, tensor: Floats, names: Sequence[str] | None
) -> Figure:
    """Of the layers in `names`, or else of those that stand for the network."""
    asked = usual_layers(network) if names is None else [network.layers[name] for name in names]
    wanted = asked[:MOST_PANELS]
    values = network.capture(tensor, [network.output.name, *(one.name for one in wanted)])
    layers = [one for one in wanted if one.sources and (names or one.name in values)]
    output, total = values[network.output.name], len(network.layers) - 1
    sheet = Sheet(
        ends.verdict(model, output),
        f"Activations of {len(layers)} of its {total:,} layers. Each layer has its own scale.",
    )
    _draw_ends(sheet, model, tensor, output)
    for layer in layers:
        draw_panel(sheet, _panel_of(model, layer, values[layer.name], len(layers)), 128)
    return sheet.finished()


def usual_layers(network: Network) -> list[Layer]:
    """A small network shows each step of its convolutions, and a deep one its main stages."""
    output = network.output
    steps = [one for one in network.layers.values() if one.kind not in _ONLY_MOVING]
    early = [one for one in steps if stages.has_grid(one)] or steps[:-1]
    found = stages.main_layers(network, MOST_LAYERS)
    if len(early) <= MOST_LAYERS:
        found = [*early, *(one for one in found if not stages.has_grid(one))]
    names = {one.name for one in found} | ({output.name} if output.has_maps else set())
    return [one for one in network.layers.values() if one.name in names]


def _draw_ends(sheet: Sheet, model: Model, tensor: Floats, output: Floats) -> None:
    y, room = sheet.top + 0.09, Box(sheet.left, sheet.top + 0.23, 2 * SIDE, SIDE)
    x = sheet.left + sheet.text(sheet.left, y, "input", HEADING, bold=True) + 0.12
    sheet.text(x, y + 0.008, dimensions(tensor.shape), colour=MUTED)
    picture = ends.draw_picture(sheet, room, model.input_spec.plain(tensor))
    room = room._replace(left=max(picture.right + 0.5, 2.1), width=3.4)
    if model.classes:
        sheet.text(room.left, y, "answer", HEADING, bold=True)
        ends.draw_bars(sheet, room, model, output)
    elif output.shape == tensor.shape:
        sheet.text(room.left, y, "output", HEADING, bold=True)
        ends.draw_picture(sheet, room, model.input_spec.plain(output), "output")
    sheet.top = room.bottom + 0.16


def _panel_of(model: Model, layer: Layer, values: Floats, layers: int) -> Panel:
    """The fewer `layers` the figure has, the more maps each gets."""
    values, note = stages.as_drawn(layer, values), dimensions(layer.shape)
    least = 1.0 if layer.fixed_scale else 0.0
    if values.ndim == 1:
        is_classes = layer.name in model.network().class_layers and len(values) == len(
            model.classes
        )
        names = [ends.class_name(model, at) for at in range(len(values)) if is_classes]
        note = f"{len(values):,} units"
        return Panel(
            layer.name, values, layer.signed, least, names if len(names) <= MOST_NAMED else (), note
        )
    in_row = 8 if values.shape[2] > 40 else 16
    chosen = stages.most_active(
        layer, values, in_row * (4 if layers == 1 else 2 if layers < 4 else 1)
    )
    if len(chosen) < len(values):
        note += f"; the {len(chosen)} most active of {len(values):,} maps"
    labels = [*map(str, chosen)]
    panel = Panel(layer.name, values[chosen], layer.signed, least, labels, note)
    return replace(panel, may_have_outliers=not layer.fixed_scale)
