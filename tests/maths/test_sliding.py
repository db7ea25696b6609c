"""Convolution, pooling and layer sizes, against PyTorch over seeded random settings."""

import subprocess
import sys

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal
from torch import from_numpy, nn
from torch.utils.flop_counter import FlopCounterMode

import convscope
from convscope import Convolution, InvalidInput, Pooling, convolve, pool
from convscope.maths import loops


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def or_none(run):
    try:
        return run()
    except (RuntimeError, InvalidInput):
        return None


@settings(max_examples=400)
@given(
    counts=pairs(1, 3),
    extent=pairs(1, 12),
    size=pairs(1, 5),
    stride=pairs(1, 3),
    padding=pairs(0, 4),
    dilation=pairs(1, 3),
    flip=st.booleans(),
    relu=st.booleans(),
)
def test_convolution_is_pytorchs(counts, extent, size, stride, padding, dilation, flip, relu):
    filters, channels = counts
    x, kernel, bias = noise(channels, *extent), noise(filters, channels, *size), noise(filters)
    how = {"stride": stride, "padding": padding, "dilation": dilation}
    weight = from_numpy(kernel).flip(2, 3) if flip else from_numpy(kernel)
    sums = or_none(lambda: F.conv2d(from_numpy(x), weight, from_numpy(bias), **how))
    ours = or_none(lambda: Convolution(x, kernel, bias=bias, flip=flip, relu=relu, **how))
    assert (ours is None) == (sums is None)
    if ours is None:
        return
    expected = (sums.relu() if relu else sums).numpy()
    sums = sums.numpy() - bias[:, None, None]
    assert ours.output().shape == expected.shape
    assert np.allclose(ours.output(), expected, atol=1e-12)
    assert np.allclose(ours.matrix() @ x.ravel(), sums.ravel(), atol=1e-12)
    for c in range(channels):
        alone = F.conv2d(from_numpy(x[[c]]), weight[:, [c]], **how)
        assert np.allclose(ours.partials()[:, c], alone, atol=1e-12)
    cell = np.random.default_rng(0).integers(expected.shape)
    patches = F.unfold(from_numpy(x), size, **how).reshape(channels, *size, *expected.shape[1:])
    working = ours.working(cell)
    assert (working["inputs"] == patches[..., cell[1], cell[2]].numpy()).all()
    assert working["products"].sum() == pytest.approx(sums[*cell], abs=1e-12)
    assert working["value"] == pytest.approx(expected[*cell], abs=1e-12)


@pytest.mark.filterwarnings("ignore:Using padding='same'")
@given(extent=pairs(1, 9), size=pairs(1, 4), dilation=pairs(1, 3))
def test_same_padding_is_pytorchs(extent, size, dilation):
    x, kernel = noise(2, *extent), noise(1, 2, *size)
    expected = F.conv2d(from_numpy(x), from_numpy(kernel), padding="same", dilation=dilation)
    assert np.allclose(convolve(x, kernel, padding="same", dilation=dilation), expected)


def test_same_padding_with_a_stride_puts_the_odd_cell_last():
    assert convolve([1, 2, 3, 4], [100, 10, 1], padding="same", stride=2).tolist() == [123, 340]
    assert convolve([1, 2, 3, 4, 5], [100, 10, 1], padding="same", stride=2).tolist() == [
        12,
        234,
        450,
    ]
    assert convolve([1, 2, 3, 4, 5], [1], padding="same", stride=3).tolist() == [1, 4]


@given(
    st.integers(5, 20), st.integers(1, 3), st.integers(1, 3), st.integers(0, 3), st.integers(1, 2)
)
def test_one_dimension_is_pytorchs(length, size, stride, padding, dilation):
    x, kernel = noise(length), noise(size)
    expected = F.conv1d(
        from_numpy(x[None]), from_numpy(kernel[None, None]), None, stride, padding, dilation
    )
    found = convolve(x, kernel, stride=stride, padding=padding, dilation=dilation)
    assert found.shape == expected[0].shape
    assert np.allclose(found, expected[0])


@pytest.mark.parametrize("shapes", [((300, 400), (5, 4)), ((2, 70_000), (2, 3)), ((3, 3), (4, 5))])
def test_flipped_and_fully_padded_it_is_scipys_over_many_tiles(shapes):
    x, kernel = (noise(*shape) for shape in shapes)
    assert np.allclose(convolve(x, kernel, flip=True, padding="full"), signal.convolve2d(x, kernel))


def test_per_channel_is_a_depthwise_convolution():
    x, kernel = noise(3, 6, 7), noise(2, 3)
    weight = from_numpy(kernel).expand(3, 1, 2, 3)
    expected = F.conv2d(from_numpy(x), weight, padding=1, groups=3).numpy()
    ours = Convolution(x, kernel, padding=1, per_channel=True)
    assert np.allclose(ours.output(), expected)
    assert np.allclose(ours.matrix() @ x.ravel(), expected.ravel())
    assert ours.working((2, 3, 4))["value"] == pytest.approx(expected[2, 3, 4])


@settings(max_examples=400)
@given(
    extent=pairs(1, 10),
    size=pairs(1, 5),
    stride=st.none() | pairs(1, 4),
    padding=pairs(0, 2),
    mode=st.sampled_from(["max", "average"]),
    counts=st.booleans(),
)
def test_pooling_is_pytorchs(extent, size, stride, padding, mode, counts):
    x = noise(2, *extent)
    how = (from_numpy(x), size, stride, padding)
    expected = or_none(
        lambda: F.max_pool2d(*how) if mode == "max" else F.avg_pool2d(*how, False, counts)
    )
    ours = or_none(
        lambda: Pooling(x, mode, size, stride=stride, padding=padding, count_padding=counts)
    )
    assert (ours is None) == (expected is None)
    if ours is None:
        return
    assert ours.output().shape == expected.shape
    assert np.allclose(ours.output(), expected, atol=1e-12)
    cell = np.random.default_rng(0).integers(expected.shape)
    working = ours.working(cell)
    assert working["value"] == pytest.approx(expected[*cell].item(), abs=1e-12)
    if mode == "max":
        _, rows, columns = working["reads"][0].indices
        place = rows[working["winner"][0]] * extent[1] + columns[working["winner"][1]]
        assert place == F.max_pool2d(*how, return_indices=True)[1][*cell]
    else:
        assert np.nansum(working["inputs"]) / working["divisor"] == pytest.approx(working["value"])


def test_a_global_pool_leaves_one_value_for_each_channel():
    x = noise(3, 4, 5)
    assert np.allclose(pool(x, "average", "global"), F.adaptive_avg_pool2d(from_numpy(x), 1))
    assert pool(x[0], "max", "global").tolist() == [[x[0].max()]]


def test_arrays_of_any_kind_are_taken_and_left_as_they_were():
    x = np.full((2, 2), 200, np.uint8)
    assert convolve(x, torch.ones(2, 2)).tolist() == [[800]]
    assert convolve([np.ones(2), (1, 2)], [[np.float32(2)]]).tolist() == [[2, 2], [2, 4]]
    y = noise(2, 2)
    assert not np.shares_memory(pool(y, "max", 1), y)
    pool(y, "average", 1), convolve(y, [[1]], bias=1, relu=True)
    assert (y == noise(2, 2)).all()
    with pytest.raises(ValueError, match="real numbers"):
        convolve(np.array([1j]), [1])


CONVS = st.fixed_dictionaries(
    {"kind": st.just("conv"), "filters": st.integers(1, 4), "kernel": pairs(1, 4)},
    optional={"stride": pairs(1, 2), "padding": pairs(0, 2), "dilation": pairs(1, 2)},
)
POOLS = st.fixed_dictionaries(
    {"kind": st.just("pool"), "size": pairs(1, 3)}, optional={"stride": pairs(1, 2)}
)


@given(extent=pairs(4, 30), layers=st.lists(CONVS | POOLS, max_size=4))
def test_a_stacks_sizes_and_costs_are_pytorchs(extent, layers):
    layers = [*layers, {"kind": "relu"}, {"kind": "flatten"}, {"kind": "linear", "units": 5}]
    x, expected = torch.zeros(1, 3, *extent), []
    for index, layer in enumerate(layers):
        given = {name: value for name, value in layer.items() if name != "kind"}
        match layer["kind"]:
            case "conv":
                module = nn.Conv2d(x.shape[1], given.pop("filters"), given.pop("kernel"), **given)
            case "pool":
                module = nn.MaxPool2d(given.pop("size"), **given)
            case "linear":
                module = nn.Linear(x.shape[1], given["units"])
            case kind:
                module = nn.ReLU() if kind == "relu" else nn.Flatten()
        try:
            with FlopCounterMode(display=False) as counter:
                x = module(x)
        except RuntimeError:
            with pytest.raises(convscope.InvalidLayer) as caught:
                convscope.architecture((3, *extent), layers)
            assert caught.value.index == index
            return
        parameters = sum(each.numel() for each in module.parameters())
        expected.append((x.shape[1:], parameters, counter.get_total_flops() // 2))
    found = convscope.architecture((3, *extent), layers).layers
    assert [(each.shape, each.parameters, each.multiply_adds) for each in found] == expected


def test_the_playground_runs_without_torch():
    code = """if True:
        import sys, convscope
        kernel = convscope.parse("1 2").matrix
        print(convscope.pool([convscope.convolve([1, 2, 3], kernel)], size=(1, 2)).item())
        print(convscope.architecture([1, 7, 7], [{"kind": "pool", "size": 2}]).layers[0].shape)
        print("torch" in sys.modules)"""
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True)
        == "8.0\n(1, 3, 3)\nFalse\n"
    )


@given(
    pairs(1, 3), pairs(5, 8), pairs(1, 3), st.integers(1, 3), st.integers(0, 3), st.integers(1, 2)
)
def test_the_fast_convolution_is_the_plain_loops(counts, extent, size, stride, padding, dilation):
    x, kernel, bias = noise(counts[1], *extent), noise(*counts, *size), noise(counts[0])
    how = {"stride": stride, "padding": padding, "dilation": dilation}
    slow = loops.convolve(x, kernel, bias, **how)
    np.testing.assert_allclose(slow, F.conv2d(*map(from_numpy, (x, kernel, bias)), **how), 0, 1e-12)
    np.testing.assert_allclose(convolve(x, kernel, bias=bias, **how), slow, 0, 1e-12, strict=True)
