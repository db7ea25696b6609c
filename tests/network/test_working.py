"""A unit's working adds up, and its receptive field is exact, for every kind of layer."""

import copy

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from convscope.network.capture import Network
from convscope.network.wiring import region
from convscope.network.working import filter_maps, unit_working
from tests.support.arithmetic import by_hand, some_units


class Awkward(nn.Module):
    """Every kind of layer, with strides, groups, dilation and padding that are not square."""

    def __init__(self, dilation=2):
        super().__init__()
        self.stem = nn.Conv2d(2, 6, (3, 4), stride=(2, 1), padding=(1, 2), bias=False)
        self.norm = nn.BatchNorm2d(6, eps=0.1)
        self.grouped = nn.Conv2d(6, 6, 3, padding="same", dilation=(1, dilation), groups=3)
        self.top = nn.MaxPool2d(3, 2, 1, ceil_mode=True)
        self.mean = nn.AvgPool2d(3, 2, 1, ceil_mode=True)
        self.inner = nn.AvgPool2d(3, 2, 1, ceil_mode=True, count_include_pad=False)
        self.last = nn.Conv2d(18, 4, 3, stride=2)
        self.head = nn.Linear(4 * 2 * 4, 5)
        self.norm.running_mean.normal_()
        self.norm.running_var.uniform_(0.5, 2)
        nn.init.normal_(self.norm.weight)
        nn.init.normal_(self.norm.bias)

    def forward(self, x):
        x = self.norm(self.stem(x))
        x = x + functional.relu(self.grouped(x))
        x = torch.cat([self.top(x), self.mean(x), self.inner(x)], dim=1)
        return self.head(self.last(x).flatten(1))


SHAPE = (2, 19, 17)


@pytest.fixture(params=["lenet", "awkward"])
def network(request, model):
    torch.manual_seed(0)
    return model.network() if request.param == "lenet" else Network(Awkward().eval(), SHAPE)


def noise(network):
    return np.random.default_rng(1).random(network.input.shape, np.float32)


def test_the_terms_add_up_to_the_captured_value(network):
    values = network.capture(noise(network))
    for layer in list(network.layers.values())[1:]:
        assert layer.kind != "other"
        for unit in some_units(layer.shape, 40):
            working = unit_working(network, values, layer, unit)
            assert working["value"] == values[layer.name][unit]
            assert by_hand(working, unit) == pytest.approx(working["value"], abs=2e-5), layer.name


def test_each_input_is_the_unit_that_it_is_said_to_be(network):
    values = network.capture(noise(network))
    for layer in list(network.layers.values())[1:]:
        for unit in some_units(layer.shape, 5):
            working = unit_working(network, values, layer, unit)
            named = [
                (cells.layer, [axis[i] for axis, i in zip(cells.indices, at, strict=True)])
                for cells in working["reads"]
                for at in np.ndindex(*map(len, cells.indices))
            ]
            for given, (name, at) in zip(working["inputs"].ravel(), named, strict=True):
                if min(at) >= 0 and np.less(at, values[name].shape).all():
                    assert given == values[name][tuple(at)]
                else:
                    assert given == 0 or np.isnan(given)


def moved_by_each_pixel(network, base, push):
    """For each layer: whether pushing pixel (y, x) changes unit u, as [y, x, *u]."""
    before = network.capture(base)
    moved = {name: np.zeros((*base.shape[1:], *v.shape), bool) for name, v in before.items()}
    for y, x in np.ndindex(base.shape[1:]):
        pushed = base.copy()
        pushed[:, y, x] += push
        for name, after in network.capture(pushed).items():
            moved[name][y, x] = after != before[name]
    return moved


def inside(network, layer, unit):
    seen, mask = region(network.layers, layer, unit), np.zeros(network.input.shape[1:], bool)
    mask[seen.top : seen.bottom + 1, seen.left : seen.right + 1] = True
    return mask


def test_no_pixel_outside_the_receptive_field_changes_a_unit(network):
    moved = moved_by_each_pixel(network, noise(network), 50)
    for layer in network.layers.values():
        assert moved[layer.name].any()
        for unit in some_units(layer.shape, 30):
            assert not moved[layer.name][(..., *unit)][~inside(network, layer, unit)].any()


def all_positive(module, shape):
    module = copy.deepcopy(module).eval()
    for name, tensor in module.state_dict().items():
        tensor.copy_(tensor.abs() + 0.01 if name.endswith(("weight", "var")) else tensor * 0)
    return Network(module, shape)


def test_with_positive_weights_every_pixel_inside_does(network):
    # Dilation would leave gaps within the field.
    module = Awkward(dilation=1) if isinstance(network.module, Awkward) else network.module
    network = all_positive(module, network.input.shape)
    moved = moved_by_each_pixel(network, np.zeros(network.input.shape, np.float32), 1)
    for layer in list(network.layers.values())[:-1]:
        for unit in some_units(layer.shape, 30):
            changed = moved[layer.name][(..., *unit)]
            np.testing.assert_array_equal(changed, inside(network, layer, unit), layer.name)


@pytest.mark.parametrize(
    ("name", "side"), [("conv1", 5), ("pool1", 6), ("conv2", 14), ("pool2", 16)]
)
def test_lenets_fields_have_the_textbook_sizes(model, name, side):
    network = model.network()
    for unit in some_units(network.layers[name].shape, 10):
        assert inside(network, network.layers[name], unit).sum() == side * side


def test_a_unit_that_reads_only_padding_has_no_field():
    network = Network(nn.Sequential(nn.Conv2d(1, 1, 1, padding=1), nn.Flatten()), (1, 2, 2))
    assert region(network.layers, network.layers["conv0"], (0, 0, 0)) is None


@pytest.mark.parametrize(("name", "index", "first"), [("stem", 4, 0), ("grouped", 5, 4)])
def test_partial_maps_are_pytorchs(name, index, first):
    torch.manual_seed(0)
    network = Network(Awkward().eval(), SHAPE)
    values, conv = network.capture(noise(network)), getattr(network.module, name)
    maps = filter_maps(network, values, network.layers[name], index)
    assert maps.first_channel == first
    source = torch.tensor(values[network.layers[name].sources[0]])
    for offset, partial in enumerate(maps.arrays["partials"]):
        kernel = conv.weight[None, None, index, offset].detach()
        plane = source[None, first + offset]
        expected = functional.conv2d(plane, kernel, None, conv.stride, conv.padding, conv.dilation)
        np.testing.assert_allclose(partial, expected[0], atol=1e-5)
    total = maps.arrays["sum"] + maps.arrays["bias"]
    np.testing.assert_allclose(total, values[name][index], atol=1e-5)


class Does(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x).flatten(1)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: torch.add(x, x, alpha=2),
        lambda x: functional.softplus(x, threshold=1),
        lambda x: 2**x,
        lambda x: torch.cat([torch.ones(1, 1, 4, 4), x], 1),
        lambda x: x.softmax(3),
        lambda x: 1 - x,
        lambda x: 2 / x,
        lambda x: torch.div(x, 2, rounding_mode="floor"),
        lambda x: x[:, [1, 0]],
        lambda x: functional.pad(x, (1, -1)),
        lambda x: functional.pad(x, (0, 0, 0, 0, 1, 1)),
        lambda x: functional.avg_pool2d(x, 2, divisor_override=1),
        lambda x: functional.batch_norm(x, None, None, training=True),
    ],
)
def test_what_would_not_add_up_is_left_unexplained(function):
    network = Network(Does(function), (2, 4, 4))
    layer = list(network.layers.values())[1]
    working = unit_working(network, network.capture(noise(network)), layer, (0, 0, 0))
    assert (working["kind"], working["inputs"].size, working["reads"]) == ("other", 0, [])


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        (lambda x: 2 * x, "arithmetic"),
        (lambda x: x - torch.arange(4.0), "arithmetic"),
        (lambda x: functional.linear(x, torch.arange(12.0).view(3, 4)), "linear"),
        (lambda x: functional.group_norm(x, 1, torch.tensor([2.0, 3.0])), "groupnorm"),
        (lambda x: functional.layer_norm(x, (4, 4), torch.arange(16.0).view(4, 4)), "layernorm"),
        (lambda x: x.mean(1, keepdim=True), "mean"),
        (lambda x: x.mean((1, 3)), "mean"),
        (lambda x: x @ x, "matmul"),
        (lambda x: x[:, 1:, ::2, 1:], "reshape"),
        (lambda x: x.view(1, 4, 8), "reshape"),
    ],
)
def test_constants_norms_and_views_add_up(function, kind):
    network = Network(Does(function), (2, 4, 4))
    layer, values = list(network.layers.values())[1], network.capture(noise(network))
    assert layer.kind == kind
    for unit in some_units(layer.shape, 10):
        working = unit_working(network, values, layer, unit)
        total = by_hand(working, unit, getattr(layer, "operator", None))
        assert total == pytest.approx(working["value"], abs=2e-5)
