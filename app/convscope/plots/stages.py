"""Which layers, and which of their maps, stand for a network that is too large to draw whole."""

import numpy as np

from convscope.arrays import Floats
from convscope.network import selection
from convscope.network.capture import Network
from convscope.network.graph import Layer

_ACTIVATIONS = ("relu", "activation", "prelu")
_COMPUTING = ("conv", "transposed_conv", "linear", "batchnorm", "groupnorm", "add")


def has_grid(layer: Layer) -> bool:
    return layer.has_maps or bool(layer.tokens)


def main_layers(network: Network, most: int) -> list[Layer]:
    """Each learned layer as it is after its norm and activation; of many, some evenly spread."""
    layers = [one for one in network.layers.values() if one.sources and one is not network.output]
    continued = {name for one in network.layers.values() if one.cellwise for name in one.sources}
    last_grid = max((at for at, one in enumerate(layers) if has_grid(one)), default=0)

    def is_main(place: int, layer: Layer) -> bool:
        if layer.name in network.class_layers or (place < last_grid and not has_grid(layer)):
            return False
        if layer.tokens:  # What a transformer's blocks hand on.
            return layer.kind == "add" and len(layer.tokens) == 1
        is_end = layer.kind in _COMPUTING and layer.name not in continued
        return is_end or layer.kind in _ACTIVATIONS

    found = [layer for place, layer in enumerate(layers) if is_main(place, layer)]
    places = np.linspace(0, len(found) - 1, min(most, len(found)))
    return [found[round(place)] for place in places]


def as_drawn(layer: Layer, values: Floats) -> Floats:
    """A stack of maps, or else a vector."""
    return layer.on_grid(values) if has_grid(layer) else values.ravel()


def most_active(layer: Layer, maps: Floats, count: int) -> list[int]:
    """As Explore chooses them, and in their own order."""
    with np.errstate(all="ignore"):  # A network that has diverged is drawn too.
        return sorted(selection.most_active(maps, count, bool(layer.tokens)).tolist())
