"""Grouped and transposed convolution, and the playground's gradients, against PyTorch."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st

from convscope import Convolution, Pooling, TransposedConvolution, convolve
from tests.maths.test_sliding import noise, or_none, pairs
from tests.support.api import refusal


def leaves(*arrays):
    return [torch.tensor(array, requires_grad=True) for array in arrays]


def assert_gradients(ours, output, **tensors):
    upstream = noise(*output.shape)
    output.backward(torch.tensor(upstream))
    found = ours.gradients(upstream)
    assert found.keys() == tensors.keys()
    for name, tensor in tensors.items():
        assert found[name].shape == tensor.shape
        np.testing.assert_allclose(found[name], tensor.grad, atol=1e-11, err_msg=name)


@settings(max_examples=500)
@given(
    counts=pairs(1, 2),
    groups=st.integers(1, 3),
    extent=pairs(1, 7),
    size=pairs(1, 4),
    stride=pairs(1, 3),
    padding=pairs(0, 2),
    dilation=pairs(1, 3),
    extra=st.none() | st.just((0, 0)) | pairs(0, 2),
    flags=st.tuples(st.booleans(), st.booleans()),
)
def test_both_convolutions(counts, groups, extent, size, stride, padding, dilation, extra, flags):
    (flip, relu), (each, depth) = flags, counts
    how = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups}
    kind, function, shape = Convolution, F.conv2d, (groups * each, depth)
    if extra:
        kind, function, shape = TransposedConvolution, F.conv_transpose2d, (groups * depth, each)
        how["output_padding"] = extra
    arrays = noise(groups * depth, *extent), noise(*shape, *size), noise(groups * each)
    x, kernel, bias = leaves(*arrays)
    sums = or_none(lambda: function(x, kernel.flip(2, 3) if flip else kernel, bias, **how))
    ours = or_none(lambda: kind(*arrays[:2], bias=arrays[2], flip=flip, relu=relu, **how))
    assert (ours is None) == (sums is None or not sums.numel())
    if ours is None:
        return
    output = sums.relu() if relu else sums
    np.testing.assert_allclose(ours.output(), output.detach(), atol=1e-11)
    unbiased = (sums - bias[:, None, None]).detach().numpy()
    np.testing.assert_allclose(ours.matrix() @ arrays[0].ravel(), unbiased.ravel(), atol=1e-11)
    if not extra:
        np.testing.assert_allclose(ours.partials().sum(1), unbiased, atol=1e-11)
    cell = np.random.default_rng(0).integers(output.shape)
    assert ours.working(cell)["value"] == pytest.approx(output[*cell].item(), abs=1e-11)
    assert_gradients(ours, output, input=x, kernel=kernel, bias=bias)


@settings(max_examples=300)
@given(
    extent=pairs(1, 8),
    size=pairs(1, 4),
    stride=pairs(1, 3),
    padding=pairs(0, 1),
    counts=st.none() | st.booleans(),
)
def test_pooling_with_ties(extent, size, stride, padding, counts):
    array = noise(2, *extent).round()
    mode = "max" if counts is None else "average"
    how = {"stride": stride, "padding": padding}
    if ours := or_none(lambda: Pooling(array, mode, size, count_padding=bool(counts), **how)):
        (x,) = leaves(array)
        average = F.avg_pool2d(x, size, count_include_pad=bool(counts), **how)
        assert_gradients(ours, F.max_pool2d(x, size, **how) if mode == "max" else average, input=x)


def test_gradients_have_the_shapes_that_were_sent():
    x, kernel, bias = leaves(noise(3, 5, 5), noise(2, 2), np.array(0.5))
    shared = F.conv2d(F.pad(x, (0, 1, 0, 1))[:, None], kernel[None, None])[:, 0] + bias
    ours = Convolution(noise(3, 5, 5), noise(2, 2), bias=0.5, padding="same", per_channel=True)
    assert_gradients(ours, shared, input=x, kernel=kernel, bias=bias)

    x, kernel, bias = leaves(noise(4), noise(3), noise(1))
    line = F.conv_transpose1d(x[None], kernel[None, None], bias, 2, 1, 1)[0]
    how = {"bias": noise(1), "stride": 2, "padding": 1, "output_padding": 1}
    ours = TransposedConvolution(noise(4), noise(3), **how)
    assert_gradients(ours, line, input=x, kernel=kernel, bias=bias)


def test_a_transposed_convolution_is_the_backward_pass():
    kernel, upstream = noise(3, 2, 3, 3), noise(3, 3, 3)
    backward = Convolution(noise(2, 6, 6), kernel, stride=2, padding=1).gradients(upstream)
    forward = convolve(upstream, kernel, stride=2, padding=1, transposed=True, output_padding=1)
    np.testing.assert_allclose(forward, backward["input"], atol=1e-12)


def test_the_routes(client):
    request = {"input": [[1, 2, 3], [4, 5, 6], [7, 8, 9]], "upstream": [[1, 0], [0, -2]]}
    reply = client.post("/api/v1/playground/convolve", json=request | {"kernel": [[1, 2], [3, 4]]})
    assert reply.json()["gradients"] == {
        "input": [[1, 2, 0], [3, 2, -4], [0, -6, -8]],
        "kernel": [[-9, -10], [-12, -13]],
        "bias": -1,
    }
    reply = client.post("/api/v1/playground/pool", json=request | {"stride": 1})
    assert reply.json()["gradients"] == {"input": [[0, 0, 0], [0, 1, 0], [0, 0, -2]]}
    request = {"input": [[1, 2]], "kernel": [[1, 10]], "transposed": True, "stride": 3}
    reply = client.post("/api/v1/playground/convolve", json=request)
    assert reply.json()["output"] == [[1, 10, 0, 2, 20]]


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ({"upstream": [[1, 2]]}, 422, "the output's shape, 1×2×2, but it is 1×2"),
        ({"groups": 3}, 422, "divide both the channels (2)"),
        ({"groups": 2, "kernel": np.ones((2, 2, 1, 1)).tolist()}, 422, "its group (1)"),
        ({"output_padding": 1}, 422, "add transposed"),
        ({"transposed": True}, 422, "channels first"),
        *(
            ({"transposed": True, "kernel": np.ones((2, 1, 1, 1)).tolist()} | more, status, words)
            for more, status, words in [
                ({"padding": "same"}, 422, "as a number"),
                ({"padding": 1}, 422, "cuts off the whole output"),
                ({"output_padding": 1}, 422, "smaller than the stride"),
                ({"with_partials": True}, 422, "no partials"),
                ({"stride": 1_000_000}, 413, "the limit is"),
            ]
        ),
    ],
)
def test_refusals(client, settings, status, words):
    request = {"input": np.ones((2, 2, 2)).tolist(), "kernel": np.ones((1, 2, 1, 1)).tolist()}
    reply = client.post("/api/v1/playground/convolve", json=request | settings)
    assert words in refusal(reply, status)
