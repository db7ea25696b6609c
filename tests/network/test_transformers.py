"""Transformers, fused or written out: attention, workings and attribution against PyTorch."""

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from torch import nn
from torch.nn import functional

from convscope.network import attribution
from convscope.network.capture import Network
from convscope.network.wiring import region
from convscope.network.working import unit_working
from convscope.web.app import create_app
from convscope.zoo.library import Library
from tests.support import attending, students
from tests.support.api import Served, refusal
from tests.support.arithmetic import by_hand, some_units


class Case:
    def __init__(self, name):
        self.module, self.batch = attending.made(name)
        self.grid = attending.ALL[name][2]
        self.network = Network(self.module, self.batch.shape[1:])
        self.tensor = self.batch[0].numpy()
        self.values = self.network.capture(self.tensor)
        with torch.no_grad():
            self.logits = self.module(self.batch)[0]
            self.weights = [one[0].numpy() for one in self.module.weights]
        self.attention = [one for one in self.network.layers.values() if one.kind == "attention"]


@pytest.fixture(scope="module", params=attending.ALL)
def case(request):
    return Case(request.param)


@pytest.fixture(scope="module")
def ours():
    case = Case("ours")
    with TestClient(create_app(Library([students.as_model(case.module, case.batch)]))) as client:
        case.served, case.given = Served(client, "custom"), {"tensor": case.tensor.tolist()}
        yield case


def test_attention_and_the_answer_are_pytorchs(case):
    for layer, expected in zip(case.attention, case.weights, strict=True):
        np.testing.assert_allclose(case.values[layer.name], expected, atol=1e-6)
        assert [(one.first, one.rows, one.columns) for one in layer.tokens] == [case.grid] * 2
        assert [one.axis for one in layer.tokens] == [1, 2]
    np.testing.assert_allclose(case.values["softmax"], case.logits.softmax(0), atol=1e-6)


def test_every_layer_has_a_working_that_adds_up(case):
    for layer in list(case.network.layers.values())[1:]:
        assert layer.kind != "other", layer.name
        for unit in some_units(layer.shape, 8):
            working = unit_working(case.network, case.values, layer, unit)
            total = by_hand(working, unit, getattr(layer, "operator", None))
            assert total == pytest.approx(working["value"], abs=2e-5), layer.name


def test_the_scale_is_the_models_wherever_it_is_applied(case):
    working = unit_working(case.network, case.values, case.attention[0], (1, 2, 3))
    assert working["scale"] == pytest.approx(2 if case.grid[1] == 2 else 8**-0.5)


def test_a_token_sees_its_own_patch_until_attention_shows_it_all(case):
    layers, (_first, rows, columns) = case.network.layers, case.grid
    height, width = case.tensor.shape[1] // rows, case.tensor.shape[2] // columns
    before = attribution._read_by(case.attention[0], layers)
    seen = region(layers, before, before.off_grid(0, columns + 2))
    assert tuple(vars(seen).values()) == (height, 2 * width, 2 * height - 1, 3 * width - 1)
    after = region(layers, case.attention[0], (0, 1, 1))
    assert tuple(vars(after).values()) == (0, 0, rows * height - 1, columns * width - 1)


def test_rollout_is_the_product_of_the_blocks(case):
    first, rows, columns = case.grid
    halves = [(one.mean(0) + np.eye(one.shape[1])) / 2 for one in case.weights]
    reach = np.linalg.multi_dot([np.eye(len(halves[0])), *reversed(halves)])
    row = reach.mean(0) if len(reach) == rows * columns else reach[0 if first else -1]
    coarse = torch.tensor(row[first : first + rows * columns]).view(1, 1, rows, columns)
    expected = functional.interpolate(coarse, case.tensor.shape[1:], mode="bilinear")[0, 0]
    np.testing.assert_allclose(attribution.rollout(case.network, case.tensor), expected, atol=1e-6)


def test_a_fused_result_keeps_the_name_and_shape_that_it_had_unexplained():
    named = {
        "fused": ("scaled_dot_product_attention1", (2, 8, 8)),
        "encoder": ("encoder.layers.1.self_attn.multi_head_attention_forward1", (16, 1, 16)),
    }
    for name, (layer, shape) in named.items():
        assert Case(name).network.layers[layer].shape == shape


def test_grad_cam_weighs_the_tokens_that_the_last_attention_reads(ours):
    kept = []
    with ours.module.blocks[2].norm1.register_forward_hook(lambda *given: kept.append(given[2])):
        (slopes,) = torch.autograd.grad(ours.module(ours.batch)[0, 3], kept)
    coarse = (slopes[0, 1:].mean(0) * kept[0][0, 1:]).sum(1).relu().view(1, 1, 4, 4).detach()
    reply = ours.served.post("attribution", ours.given, target=3).json()
    assert (reply["layer"], reply["empty"]) == ("blocks.2.norm1", False)
    expected = functional.interpolate(coarse, (64, 64), mode="bilinear")[0, 0]
    np.testing.assert_allclose(reply["values"], expected, atol=1e-6)


def test_grad_cam_follows_a_convolution_through_group_norm():
    layers = [nn.Conv2d(1, 4, 3), nn.GroupNorm(2, 4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()]
    network = Network(nn.Sequential(*layers), (1, 8, 8))
    assert attribution.last_activation(network).name == "relu2"


def test_rollout_needs_attention(lenet):
    reply = lenet.post("attribution", {"sample": "mnist-0"}, method="rollout")
    assert "this model has none" in refusal(reply, 422)


def test_tokens_come_on_their_grid_and_a_block_gives_what_it_added(ours):
    def first(**query):
        return ours.served.post("activations", ours.given, grid=True, **query).json()["layers"][0]

    added = (ours.values["blocks.1.add2"] - ours.values["blocks.0.add2"])[1:].T
    low, high = np.percentile(added, (25, 75), axis=1)
    active = sorted(np.argsort(low - high)[:3].tolist())
    layer = first(layers="blocks.1.add2:::3:blocks.0.add2")
    assert layer["channels"] == active
    np.testing.assert_allclose(layer["values"], added[active].reshape(3, 4, 4), atol=1e-6)
    heads = first(layers="blocks.0.attn.softmax:5+22")["values"]
    np.testing.assert_allclose(heads, ours.weights[0][:, 5, 1:].reshape(2, 4, 4), atol=1e-6)
    reply = ours.served.post("activations", ours.given, layers="patches:::3:input")
    assert "another shape" in refusal(reply, 422)


def test_a_feature_has_its_map_its_patches_and_its_edits(ours):
    name = "blocks.0.mlp.fc1"
    maps = ours.served.post(f"layers/{name}/filters/40/maps", ours.given).json()
    np.testing.assert_allclose(
        np.add(maps["sum"], maps["bias"]), ours.values[name][:, 40], atol=1e-5
    )
    patches = ours.served.get(f"/layers/{name}/patches/40").json()["patches"]
    assert {patch["unit"][1] for patch in patches} == {40}
    edits = {"edits": [{"layer": name, "filter": 40, "off": True}]}
    assert not ours.served.layers(ours.given | edits, layers=name)[name][:, 40].any()
    positions = ours.served.get("/layers/add1/weights").json()["weight"]
    np.testing.assert_allclose(positions, ours.module.positions.detach())
