"""The arithmetic behind one unit, and behind one filter's whole map.

A result is always the captured value. The terms are worked out here, in float64, so they add up to
it only as closely as float32 allows.
"""

from dataclasses import dataclass

import numpy as np

from convscope.arrays import Floats
from convscope.errors import NotFound, listed
from convscope.maths.terms import Fields, pooled, weighted
from convscope.maths.window import Cells, take
from convscope.network import wiring
from convscope.network.capture import Network, Values, Weights
from convscope.network.graph import Layer
from convscope.network.selection import thumbnail
from convscope.network.wiring import Unit


def unit_working(network: Network, values: Values, layer: Layer, unit: Unit) -> Fields:
    """What `unit` read, and the steps from that to its value. NaN marks a cell that is left out."""
    read = wiring.reads(network.layers, layer, unit) if layer.kind != "other" else []
    fields = {"kind": layer.kind, "value": values[layer.name][unit]}
    if layer.window is not None:
        channels, rows, columns = read[0].indices
        maps = values[read[0].layer][channels]
        if layer.kind == "conv":
            fields |= _weighted(take(maps, rows, columns, 0), network.filter(layer.name, unit[0]))
        else:
            fields |= _pooled(network, layer, maps[0], rows, columns)
    else:
        inputs = np.array([x for cells in read for x in _values_at(values, cells)], np.float32)
        fields |= {"inputs": inputs} | _plain(network, layer, unit, inputs)
    return fields | {"reads": read, "region": wiring.region(network.layers, layer, unit)}


def _values_at(values: Values, cells: Cells) -> Floats:
    return values[cells.layer][np.ix_(*cells.indices)].ravel()


def _weighted(inputs: Floats, weights: Weights) -> Fields:
    return weighted(inputs, weights.weight, 0.0 if weights.bias is None else weights.bias[()])


def _pooled(
    network: Network, layer: Layer, plane: Floats, rows: list[int], columns: list[int]
) -> Fields:
    assert layer.window is not None
    assert layer.mode is not None
    if network.operations[layer.name].counts_padding:
        # A window that hangs over even the padding leaves those cells out.
        above, left = layer.window.padding
        plane = np.pad(plane, ((above, above), (left, left)))
        rows, columns = [row + above for row in rows], [column + left for column in columns]
    return pooled(take(plane, rows, columns, np.nan), layer.mode)


def _plain(network: Network, layer: Layer, unit: Unit, inputs: Floats) -> Fields:
    match layer.kind:
        case "linear":
            return _weighted(inputs, network.filter(layer.name, unit[0]))
        case "add" if layer.shortcut:
            return {"shortcut": layer.sources.index(layer.shortcut)}
        case "activation":
            return {"formula": layer.formula}
        case "softmax" | "logsoftmax":
            return {"exponentials": np.exp(inputs.astype(np.float64) - inputs.max())}
        case "batchnorm":
            operation, channel = network.operations[layer.name], unit[0]
            assert operation.statistics is not None
            mean, variance, epsilon = operation.statistics
            return {
                "mean": mean[channel].item(),
                "deviation": (variance[channel].item() + epsilon) ** 0.5,
                "scale": 1.0 if operation.weight is None else operation.weight[channel].item(),
                "shift": 0.0 if operation.bias is None else operation.bias[channel].item(),
            }
    return {}


@dataclass(frozen=True)
class FilterMaps:
    """How one filter makes its map. A dense unit's arrays have the shape its input once had."""

    first_channel: int
    """Where `inputs` starts among the source's channels; not 0 in a grouped convolution."""

    arrays: dict[str, Floats]

    def narrowed(self, channels: int | None, max_size: int | None) -> "FilterMaps":
        """The sum and the result still come from every channel."""
        arrays = {}
        for name, whole in self.arrays.items():
            array = whole[:channels] if name in ("inputs", "weight", "partials") else whole
            arrays[name] = thumbnail(array, max_size) if max_size and name != "weight" else array
        return FilterMaps(self.first_channel, arrays)


def require_filter(network: Network, layer: Layer, index: int) -> Weights:
    if layer.kind not in ("conv", "linear"):
        having = [one.name for one in network.layers.values() if one.kind in ("conv", "linear")]
        raise NotFound(f"Layer {layer.name} has no filters; {listed(having)} do.")
    return network.filter(layer.name, index)


def filter_maps(network: Network, values: Values, layer: Layer, index: int) -> FilterMaps:
    weights = require_filter(network, layer, index)
    inputs, weight, first = values[layer.sources[0]], weights.weight, 0
    if layer.window is None:
        shape = wiring.folded_shape(network.layers, layer)
        inputs, weight = inputs.reshape(shape), weight.reshape(shape)
        partials = inputs.astype(np.float64) * weight + 0.0
        total = partials.sum()
    else:
        channels = wiring.reads(network.layers, layer, (index, 0, 0))[0].indices[0]
        inputs, first = inputs[channels], channels[0]
        rows, columns = (layer.window.all_taps(axis, layer.shape[1 + axis]) for axis in (0, 1))
        patches = take(inputs, rows, columns, 0)
        partials = np.einsum("cyixj,cij->cyx", patches, weight, dtype=np.float64)
        total = partials.sum(axis=0)
    arrays = {
        "inputs": inputs,
        "weight": weight,
        "partials": partials,
        "sum": total,
        "bias": 0 if weights.bias is None else weights.bias,
        "result": values[layer.name][index],
    }
    return FilterMaps(first, {name: np.array(a, np.float32) for name, a in arrays.items()})
