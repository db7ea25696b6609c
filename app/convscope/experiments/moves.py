"""What moving an input does to a network's maps, and to its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from convscope.arrays import Floats
from convscope.jobs import Job
from convscope.network import scoring
from convscope.network.capture import Network, Values
from convscope.network.graph import Layer
from convscope.pictures.raster import Affine
from convscope.pictures.transform import Transform, warp
from convscope.zoo.input_spec import InputSpec


@dataclass(frozen=True)
class LayerMove:
    name: str
    stride: tuple[int, int] | None
    change: float | None
    mismatch: float | None
    channel: int | None
    before: Floats
    after: Floats


def compare(network: Network, old: Values, new: Values, transform: Transform) -> list[LayerMove]:
    """`old` is of an input, and `new` of that input after the transform."""
    motion = transform.affine(*network.input.shape[1:])
    return [_compare(network.layers[n], old[n], new[n], motion) for n in old if n in new]


def _compare(layer: Layer, old: Floats, new: Floats, motion: Affine) -> LayerMove:
    change = _distance(old, new)
    if not layer.has_maps:
        return LayerMove(layer.name, None, change, None, None, old.ravel(), new.ravel())
    channel = int(old.std(axis=(1, 2)).argmax())
    field, mismatch = layer.field, None
    if field:
        top, left = ((field.span[i] - field.stride[i]) / 2 - field.padding[i] for i in (0, 1))
        to_input = Affine(field.stride[1], 0, 0, field.stride[0], left, top)
        own = to_input.then(motion).then(to_input.inverse())
        is_known = warp(np.ones_like(old[:1]), own)[0] > 0.9999
        mismatch = _distance(warp(old, own)[:, is_known], new[:, is_known])
    stride = field.stride if field else None
    return LayerMove(layer.name, stride, change, mismatch, channel, old[channel], new[channel])


def _distance(one: Floats, other: Floats) -> float | None:
    """0 if they are equal, and 1 if they have nothing in common. None if both are all zeros."""
    error, *lengths = (np.square(part, dtype=float).sum() for part in (one - other, one, other))
    return float(np.sqrt(error / sum(lengths))) if sum(lengths) else None


def over_shifts(
    network: Network, spec: InputSpec, still: Floats, transform: Transform, offsets: Sequence[int]
) -> Job[Floats]:
    """Probabilities by dy, dx and class, with each offset in place of the transform's own shift."""

    def shifted(index: int) -> Floats:
        dy, dx = (offsets[part] for part in divmod(index, len(offsets)))
        return spec.moved(still, transform.model_copy(update={"dx": dx, "dy": dy}))

    logits = yield from scoring.all_logits(network, len(offsets) ** 2, shifted)
    return network.ending.shares_from(logits).reshape(len(offsets), len(offsets), -1)
