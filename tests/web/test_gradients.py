"""The `gradients` route, against autograd on plain modules."""

import io
import json

import numpy as np
import pytest
import safetensors
import torch
from PIL import Image
from torch import nn
from torch.nn import functional

from convscope.network.gradients import cross_entropy, reached
from convscope.zoo import architectures
from tests.engine.page import assert_near
from tests.support import plain, students
from tests.support.api import refusal

SAMPLE = {"sample": "mnist-0"}


def by_autograd(module, x, label):
    """The loss, and each gradient of a sequence of named modules."""
    values = {"input": torch.tensor(x)[None].requires_grad_()}
    y = values["input"]
    for name, part in module.named_children():
        values[name] = y = part(y)
        y.retain_grad()
    loss = functional.cross_entropy(y.double(), torch.tensor([label]))
    loss.backward()
    grads = {name: one.grad[0].numpy() for name, one in values.items()}
    return loss.item(), grads | {name: one.grad.numpy() for name, one in module.named_parameters()}


def plain_lenet(file="weights"):
    module = architectures.lenet()
    module.load_state_dict(plain.stored("lenet", file))
    return module


@pytest.mark.parametrize(("label", "step"), [(3, None), (7, None), (3, 136)])
def test_every_gradient_is_autograds(lenet, label, step):
    module = plain_lenet(f"snapshots/step-{step}" if step else "weights")
    loss, expected = by_autograd(module, lenet.input(SAMPLE)[None], label)
    reply = lenet.post("gradients", SAMPLE, label=label, **({"step": step} if step else {})).json()
    found = {
        one["name"] + suffix: one[part]
        for one in reply["layers"]
        for part, suffix in (("values", ""), ("weight", ".weight"), ("bias", ".bias"))
        if part in one
    }
    assert reply["loss"] == pytest.approx(loss, rel=1e-4)
    assert found.keys() == expected.keys()
    for name, array in expected.items():
        assert np.shape(found[name]) == array.shape
        assert_near(found[name], array, name=name)


def test_with_edits_and_narrowed_in_each_format(lenet):
    module = plain_lenet()
    module.conv1.weight.data[2] = module.conv1.bias.data[2] = 0
    loss, expected = by_autograd(module, lenet.input(SAMPLE)[None], 3)
    edited = SAMPLE | {"edits": [{"layer": "conv1", "filter": 2, "off": True}]}
    query = {"label": 3, "layers": "conv2:4-5:5"}
    arrays = np.load(io.BytesIO(lenet.post("gradients", edited, format="npz", **query).content))
    assert_near(
        arrays["conv2"], functional.avg_pool2d(torch.tensor(expected["conv2"][4:6]), 2).numpy()
    )
    assert_near(arrays["conv2.weight"], expected["conv2.weight"][4:6])
    assert_near(arrays["conv2.bias"], expected["conv2.bias"][4:6])
    file = lenet.post(
        "gradients", edited, format="safetensors", with_weights=False, **query
    ).content
    assert [name for name, _ in safetensors.deserialize(file)] == ["conv2"]
    header = json.loads(file[8 : 8 + int.from_bytes(file[:8], "little")])
    assert float(header["__metadata__"]["loss"]) == pytest.approx(loss, rel=1e-4)
    picture = lenet.post("gradients", edited, format="png", label=3).content
    assert Image.open(io.BytesIO(picture)).height > 1000


@pytest.mark.parametrize("name", students.ALL)
def test_a_students_model(name):
    module, example = students.made(name)
    twin, x = students.made(name)[0].eval(), example.clone().requires_grad_()
    loss = -students.shares(name, twin(x.clone()))[1].log()
    loss.backward()
    network = students.as_model(module, example).network()
    found = cross_entropy(network, example[0].numpy(), 1, reached(network))
    assert found.loss == pytest.approx(loss.item(), rel=1e-4)
    assert_near(found.layers["input"]["values"], x.grad.numpy(), 1e-3)
    pairs = zip(module.parameters(), twin.parameters(), strict=True)
    grads = {id(own): other.grad for own, other in pairs}
    weighted = [one for one in network.layers.values() if one.weight is not None]
    for layer in weighted:
        assert_near(found.layers[layer.name]["weight"], grads[id(layer.weight)].numpy(), 1e-3)
    assert weighted
    assert all(one.grad is None for one in module.parameters())


def test_what_lies_behind_a_detach_has_no_gradient():
    class Frozen(nn.Sequential):
        def forward(self, x):
            return self[1](self[0](x.flatten(1)).detach())

    example = torch.rand(1, 1, 3, 3)
    network = students.as_model(Frozen(nn.Linear(9, 4), nn.Linear(4, 3)), example).network()
    layers = cross_entropy(network, example[0].numpy(), 0, reached(network)).layers
    assert [one["weight"].any() for one in layers.values() if "weight" in one] == [False, True]
    assert not layers["input"]["values"].any()


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, "label"),
        ({"label": 10}, "use 0 to 9"),
        ({"label": 3, "layers": "softmax"}, "the loss reads fc3"),
    ],
)
def test_refusals(lenet, query, words):
    assert words in refusal(lenet.post("gradients", SAMPLE, **query), 422)
