"""Transforms against PyTorch's own resampling, and the claims that Move it makes about them."""

import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from convscope.pictures.transform import Transform
from convscope.zoo.input_spec import InputSpec
from tests.support import plain
from tests.support.api import Served, refusal

TWO = {"sample": "mnist-1"}


def moved(served, given=TWO, **transform):
    reply = served.post("moved", given | {"transform": transform}).raise_for_status().json()
    return {layer["name"]: layer for layer in reply["layers"]}


def shifted(x, dx, dy):
    return functional.pad(torch.tensor(x), (dx, -dx, dy, -dy))


def test_whole_shifts_and_quarter_turns_are_exact(lenet):
    still = lenet.input(TWO)
    for transform, expected in (
        ({}, still),
        ({"dx": 3, "dy": -9}, shifted(still, 3, -9)),
        ({"rotate": 90}, np.rot90(still)),  # NumPy turns anticlockwise too.
        ({"rotate": -90, "dx": 2}, shifted(np.rot90(still, -1).copy(), 2, 0)),
    ):
        np.testing.assert_array_equal(lenet.input(TWO | {"transform": transform}), expected)


def test_any_transform_equals_pytorchs_bilinear_sampling(lenet):
    x, turn, scale = torch.tensor(lenet.input(TWO))[None, None], math.radians(25), 1.3
    back = (
        torch.tensor([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]]) / scale
    )
    theta = torch.cat([back, -back @ torch.tensor([[1.5], [-2.25]]) / 16], dim=1)
    grid = functional.affine_grid(theta[None], x.shape, align_corners=False)
    transform = {"dx": 1.5, "dy": -2.25, "rotate": 25, "scale": scale}
    np.testing.assert_allclose(
        lenet.input(TWO | {"transform": transform}),
        functional.grid_sample(x, grid, align_corners=False)[0, 0],
        atol=1e-5,
    )


def test_the_placement_stays_that_of_the_fit_and_an_emptied_frame_is_blank(lenet):
    assert (
        lenet.predict(TWO | {"transform": {"dx": 4}})["placement"]
        == lenet.predict(TWO)["placement"]
    )
    assert lenet.predict(TWO | {"transform": {"dx": 40}})["blank"]


def test_what_comes_into_a_normalised_frame_is_black():
    spec = InputSpec((3, 4, 4), "crop", (0.5, 0.25, 0.0), (0.5,))
    tensor = spec.moved(np.ones((3, 4, 4), np.float32), Transform(dx=1))
    assert tensor[:, 0, :2].tolist() == [[-1, 1], [-0.5, 1], [0, 1]]


@pytest.mark.parametrize(
    ("transform", "words"),
    [
        ({"scale": 0}, "transform.scale"),
        ({"dx": "2"}, "transform.dx"),
        ({"angle": 5}, "'transform.angle'"),
        ([1, 2], "send it as"),
    ],
)
def test_a_bad_transform_is_refused(lenet, transform, words):
    assert words in refusal(lenet.post("predict", TWO | {"transform": transform}), 422)


@pytest.mark.parametrize(
    ("transform", "following"),
    [
        ({"dx": 1}, ["relu1"]),
        ({"dx": -2, "dy": 2}, ["relu1", "pool1", "relu2"]),
        ({"dy": 4}, ["relu1", "pool1", "relu2", "pool2"]),
        ({"rotate": 90}, []),
        ({"scale": 0.8}, []),
    ],
    ids=str,
)
def test_maps_follow_a_shift_in_steps_of_the_stride_and_nothing_else(lenet, transform, following):
    layers = moved(lenet, **transform)
    for name in ("relu1", "pool1", "relu2", "pool2"):
        mismatch = layers[name]["mismatch"]
        assert mismatch < 1e-5 if name in following else mismatch > 0.05, name
    assert layers["fc1"]["mismatch"] is None


def test_change_is_as_defined_and_is_less_after_each_pool(client, lenet):
    old, new = (lenet.layers(TWO | {"transform": {"dx": dx}})["pool1"] for dx in (0, 1))
    layer = moved(lenet, dx=1)["pool1"]
    assert layer["change"] == pytest.approx(
        np.sqrt(((new - old) ** 2).sum() / (new**2 + old**2).sum())
    )
    np.testing.assert_array_equal(np.float32(layer["after"]), new[layer["channel"]])
    for index in range(10):
        given = {"sample": f"mnist-{index}"}
        layers = moved(lenet, given, dx=1) | {
            f"mini {name}": layer
            for name, layer in moved(Served(client, "resnet-mini"), given, dx=1).items()
        }
        for pool, source in (
            ("pool1", "relu1"),
            ("pool2", "relu2"),
            ("mini avgpool", "mini block3.relu2"),
        ):
            assert layers[pool]["change"] < layers[source]["change"]


@pytest.mark.parametrize("model", plain.DIGIT_MODELS)
def test_the_map_over_all_shifts_is_plain_pytorchs(client, model):
    served, offsets = Served(client, model), [-6, -3, 0, 3, 6]
    reply = served.post("shifts", TWO | {"transform": {"dx": 5}}, reach=2, stride=3).json()
    still = served.input(TWO)
    batch = torch.stack([shifted(still, dx, dy) for dy in offsets for dx in offsets])[:, None]
    shares = plain.DIGIT_MODELS[model](plain.stored(model), batch).softmax(1).view(5, 5, 10)
    assert (reply["target"], reply["offsets"]) == (2, offsets)
    np.testing.assert_allclose(reply["probabilities"], shares[..., 2], atol=1e-4)
    assert reply["indices"] == shares.argmax(2).tolist()
