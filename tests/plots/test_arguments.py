"""The models and inputs that `activations` and the figures take, and what they leave alone."""

import copy
import io
import random

import matplotlib
import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

import convscope
from convscope.zoo.samples import mnist_samples

SEVEN = {"sample": "mnist-0"}
DIGIT = mnist_samples()["mnist-0"].pixels


def hooked(module, batch):
    module, found = copy.deepcopy(module).eval(), {}
    for name, child in module.named_children():
        child.register_forward_hook(lambda _m, _i, out, n=name: found.update({n: out[0].clone()}))
    with torch.no_grad():
        module(batch)
    return found


def test_activations_are_those_of_hooks_and_a_tensor_brings_no_warning(net, batch, capsys):
    expected = hooked(net, batch)
    forms = (batch, batch[0], batch[0, 0], batch.double(), batch.numpy(), {"tensor": batch[0]})
    for given in (*forms, batch.permute(0, 2, 3, 1).numpy(), batch.clone().requires_grad_()):
        found = convscope.activations(net, given)
        for name in ("conv1", "norm", "conv2", "act", "fc"):
            np.testing.assert_allclose(found[name], expected[name], atol=1e-5)
    assert [*convscope.activations(net, batch, ["fc", "conv1"])] == ["conv1", "fc"]
    assert not capsys.readouterr().err


def test_a_built_in_model_reads_each_form_of_picture_as_the_api_does(lenet, tmp_path):
    path = tmp_path / "seven.png"
    Image.fromarray(DIGIT).save(path)
    expected = lenet.layers(SEVEN)
    pictures = (path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes()))
    for given in (SEVEN, *pictures, Image.fromarray(DIGIT), DIGIT, torch.tensor(DIGIT)):
        found = convscope.activations("lenet", given)
        assert [*found] == [*expected]
        np.testing.assert_allclose(found["fc3"], expected["fc3"], atol=1e-3)
    changed = SEVEN | {
        "transform": {"dx": 3},
        "edits": [{"layer": "conv1", "filter": 0, "off": True}],
    }
    found = convscope.activations("lenet", changed, "fc3")
    np.testing.assert_allclose(found["fc3"], lenet.layers(changed)["fc3"], atol=1e-4)


def test_a_picture_gets_a_size_that_is_stated_or_else_is_refused(net, capsys):
    found = convscope.activations(net, np.kron(DIGIT, np.ones((12, 12), np.uint8)), "input")
    assert found["input"].shape == (1, 28, 28)
    said = capsys.readouterr().err
    assert "taken to be 1×28×28" in said
    assert "with pixels=" in said
    assert "--" not in said
    any_size = nn.Sequential(nn.Conv2d(3, 2, 3), nn.AdaptiveAvgPool2d(1), nn.Flatten())
    photo = Image.new("RGB", (640, 480), "red")
    with pytest.raises(convscope.InvalidInput, match="example_input="):
        convscope.activations(any_size, photo)
    found = convscope.activations(
        any_size, photo, example_input=torch.zeros(3, 8, 8), pixels="-1..1"
    )
    np.testing.assert_allclose(found["input"][:, 0, 0], [1, -1, -1])
    assert not capsys.readouterr().err
    found = convscope.activations(any_size, photo.resize((40, 30)), pixels="0..1")
    assert found["input"].shape == (3, 30, 40)
    assert "the picture's own size" in capsys.readouterr().err


def test_the_model_the_random_state_and_matplotlib_stay_as_they_were(net, batch):
    class Augmented(torch.utils.data.Dataset):
        def __len__(self):
            return 4

        def __getitem__(self, index):
            return torch.rand(1, 28, 28) + np.random.rand() + random.random(), index % 3

    def state():
        chance = torch.get_rng_state().tolist(), np.random.get_state()[1:3], random.getstate()
        weights = {name: one.tolist() for name, one in net.state_dict().items()}
        gradients = [one.grad for one in net.parameters()]
        return repr((chance, net.training, weights, gradients, [*dict.items(matplotlib.rcParams)]))

    before = state()
    with torch.no_grad():
        convscope.plot_attribution(net, batch)
    convscope.plot_maps(net, DIGIT)
    convscope.plot_filters(net, data=Augmented())
    convscope.plot_mistakes(net, torch.utils.data.DataLoader(Augmented(), 2, shuffle=True))
    assert state() == before


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda net, x: convscope.activations("lenet5", x), "use one of: lenet"),
        (lambda net, x: convscope.activations("net.onnx", x), "or pass a torch module"),
        (lambda net, x: convscope.activations(type(net), DIGIT), "instance of torch.nn.Module"),
        (lambda net, x: convscope.activations("lenet", x), "takes 1×32×32, not 1×28×28"),
        (lambda net, x: convscope.activations(net, x.repeat(2, 1, 1, 1)), "must be one picture"),
        (lambda net, x: convscope.activations(net, x[..., :20]), "cannot take an input"),
        (lambda net, x: convscope.activations(net, x * np.nan), "NaN"),
        (lambda net, x: convscope.activations(net, None), "must hold numbers"),
        (lambda net, x: convscope.activations(net, "absent.png"), "absent.png"),
        (lambda net, x: convscope.activations(net, b"text"), "picture"),
        (lambda net, x: convscope.activations(net, x, pixel="0..1"), "'pixel'"),
        (lambda net, x: convscope.activations(net, x, pixels="0..1", mean=1), "^pixels= names"),
        (lambda net, x: convscope.plot_maps(net, x, "conv9"), "use one of input, conv1"),
        (lambda net, x: convscope.plot_maps(net, x, [net.conv1]), "a layer's name"),
        (lambda net, x: convscope.plot_maps(net, x, 0), "a layer's name"),
        (lambda net, x: convscope.plot_filters(net, "act"), "use one of conv1, conv2, fc"),
        (lambda net, x: convscope.plot_attribution(net, x, 3), "use 0 to 2"),
        (lambda net, x: convscope.plot_attribution(net, x, 0.5), "index or name"),
        (lambda net, x: convscope.plot_attribution(net, x, method="lime"), "one of gradcam"),
        (lambda net, x: convscope.plot_attribution(net.conv1, x), "output is a picture"),
        (lambda net, x: convscope.plot_mistakes(net, None), "labelled pictures"),
        (lambda net, x: convscope.plot_mistakes(net, [x[0], x[0]]), "label"),
    ],
)
def test_a_bad_argument_is_told_what_was_expected(net, batch, call, words):
    with pytest.raises(convscope.ConvscopeError, match=words) as caught:
        call(net, batch)
    assert "--" not in str(caught.value)
