"""The input that a filter likes best, judged by plain PyTorch."""

import base64
import io
import json

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from convscope.experiments.preferred import RATE, Adam, ascent
from convscope.network.capture import Network
from convscope.zoo.input_spec import InputSpec
from tests.support import attending
from tests.support.api import refusal


def made(lenet, layer, index, **query):
    return lenet.post(f"layers/{layer}/filters/{index}/preferred", {}, **query)


@pytest.mark.parametrize(
    ("layer", "depth", "index"), [("conv2", 4, 3), ("relu2", 4, 9), ("fc1", 8, 5)]
)
def test_it_excites_its_filter_more_than_any_sample_does(lenet, model, layer, depth, index):
    values = np.float32(made(lenet, layer, index).json()["values"])
    assert values.shape == (1, 32, 32)
    assert 0 <= values.min() < values.max() <= 1
    samples = [model.fit_sample(sample).tensor for sample in model.samples.values()]
    outputs = model.network().module[:depth](torch.tensor(np.stack([values, *samples])))
    assert outputs[:, index].reshape(len(outputs), -1).mean(1).argmax() == 0


def test_an_edge_filter_gets_edges_and_the_seed_repeats_them(lenet, model):
    first, again, other = (made(lenet, "conv1", 1, seed=n).json()["values"] for n in (1, 1, 2))
    assert first == again != other
    conv = model.network().module.conv1
    noise = torch.rand(50, 1, 32, 32, generator=torch.Generator().manual_seed(0))
    assert conv(torch.tensor(first))[1].relu().mean() > conv(noise)[:, 1].relu().mean((1, 2)).max()


def test_progress_shows_the_picture_so_far(lenet):
    *lines, last = map(json.loads, made(lenet, "conv2", 0, progress=True).text.splitlines())
    previews = [
        line["preview"].removeprefix("data:image/png;base64,")
        for line in lines
        if "preview" in line
    ]
    assert len(set(previews)) > 10
    latest = np.asarray(Image.open(io.BytesIO(base64.b64decode(previews[-1]))))
    assert np.corrcoef(latest.ravel(), np.ravel(last["result"]["values"]))[0, 1] > 0.95
    assert "use 0 to 15" in refusal(made(lenet, "conv2", 16), 404)


def test_a_large_input_is_worked_on_in_its_middle():
    layers = [nn.Conv2d(3, 2, 3, 2), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()]
    spec = InputSpec((3, 128, 160))
    network = Network(nn.Sequential(*layers), spec.shape)
    first = next(ascent(network, spec, network.layers["conv0"], 1, 0))
    assert (first.values.shape, *vars(first.region).values()) == ((3, 128, 160), 8, 24, 119, 135)
    assert all(weight.grad is None for weight in network.module.parameters())


def test_a_feature_of_tokens_has_one_too():
    module, batch = attending.made("fused")
    network = Network(module, batch.shape[1:])
    *_, last = ascent(network, InputSpec((1, 28, 28)), network.layers["qkv"], 30, 0)
    inputs = torch.cat([torch.tensor(last.values)[None], torch.rand(50, 1, 28, 28)])
    assert module.qkv(module.embed(inputs).flatten(2).mT)[..., 30].amax(1).argmax() == 0


def test_its_steps_are_those_of_torchs_adam():
    own, theirs = (torch.linspace(-2, 2, 9).requires_grad_() for _ in range(2))
    adam, reference = Adam(own), torch.optim.Adam([theirs], RATE, maximize=True)
    for _ in range(20):
        adam.climb(own.detach().cos())
        theirs.grad = theirs.detach().cos()
        reference.step()
    torch.testing.assert_close(own, theirs)
