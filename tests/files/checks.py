"""Comparing a file's layers with its own framework's, and with their workings."""

import numpy as np

from convscope import settings
from convscope.network.working import unit_working
from convscope.zoo.custom.opening import model_from
from tests.support.arithmetic import by_hand, some_units


def opened(path, **flags):
    return model_from(settings.load(model=str(path), **flags))


def assert_agrees(found, expected, name=""):
    """To 1e-4 of the layer's peak."""
    room = 1e-4 * np.abs(expected).max() + 1e-7
    np.testing.assert_allclose(found.reshape(expected.shape), expected, 0, room, err_msg=name)


def assert_as_in_keras(model, picture, expected):
    """A layer that changes no value is none here. One that only swaps axes is none either."""
    values = model.network().capture(np.ascontiguousarray(picture.transpose(2, 0, 1)))
    before, is_swapped = picture, False
    for name, theirs in expected.items():
        is_swapped |= name.startswith("permute")
        if name in values:
            ours = values[name]
            ways = [ours.transpose(1, 2, 0), *[ours.T] * is_swapped] if ours.ndim == 3 else [ours]
            fitting = [one for one in ways if one.squeeze().shape == theirs.squeeze().shape]
            nearest = min(fitting, key=lambda one: abs(one.ravel() - theirs.ravel()).max())
            assert_agrees(nearest, theirs, name)
        else:
            earlier = [before, *(one for key, one in expected.items() if key != name)]
            assert any(_has_values_of(one, theirs) for one in earlier), name
        before = theirs
    assert name in values
    return values


def assert_explained(model, values):
    network = model.network()
    for layer in list(network.layers.values())[1:]:
        assert layer.kind != "other", layer.name
        for unit in some_units(layer.shape, 3):
            working = unit_working(network, values, layer, unit)
            rule = getattr(layer, "operator", getattr(layer, "rule", None))
            found = by_hand(working, unit, rule, getattr(layer, "epsilon", 0))
            room = 1e-4 * max(1, abs(values[layer.name]).max())
            assert abs(found - working["value"]) <= room, (layer.name, unit)


def _has_values_of(one, other):
    return one.size == other.size and np.allclose(np.sort(one, None), np.sort(other, None), 0, 1e-5)
