from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from convscope.network.capture import Network


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(4, 4, 3, padding="same")
        self.norm = nn.BatchNorm2d(4)
        self.act = nn.ReLU(inplace=True)

    def forward(self, x):
        out = self.norm(self.conv(self.act(x)))
        out += x
        return self.act(out)


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(1, 4, (3, 5), stride=2, padding=(1, 2), bias=False)
        self.blocks = nn.Sequential(Block())
        self.drop = nn.Dropout()
        self.head = nn.Linear(8 * 4 * 4, 3)

    def forward(self, x):
        x = self.blocks(self.stem(x))
        x = functional.avg_pool2d(torch.cat([x, torch.tanh(x)], 1), 2)
        return self.head(self.drop(x.view(len(x), -1)))


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network(Residual().eval(), (1, 16, 16))


@pytest.fixture
def picture():
    return np.random.default_rng(0).random((1, 16, 16), np.float32)


def test_the_graph_holds_modules_functions_and_skips(network):
    assert [(one.name, one.kind, one.sources) for one in network.layers.values()] == [
        ("input", "input", ()),
        ("stem", "conv", ("input",)),
        ("blocks.0.act", "relu", ("stem",)),
        ("blocks.0.conv", "conv", ("blocks.0.act",)),
        ("blocks.0.norm", "batchnorm", ("blocks.0.conv",)),
        ("blocks.0.add1", "add", ("blocks.0.norm", "blocks.0.act")),
        ("blocks.0.act_2", "relu", ("blocks.0.add1",)),
        ("tanh1", "activation", ("blocks.0.act_2",)),
        ("concat1", "concat", ("blocks.0.act_2", "tanh1")),
        ("pool1", "pool", ("concat1",)),
        ("flatten1", "flatten", ("pool1",)),
        ("head", "linear", ("flatten1",)),
        ("softmax", "softmax", ("head",)),
    ]
    assert network.layers["blocks.0.add1"].group == ("blocks", "0")
    assert network.layers["blocks.0.add1"].field.span == (7, 9)
    assert network.layers["pool1"].mode == "average"
    assert sum(layer.parameters for layer in network.layers.values()) == network.parameters


def test_values_survive_later_in_place_operations(network, picture):
    values = network.capture(picture)
    with torch.no_grad():
        stem = network.module.stem(torch.tensor(picture)[None])[0].numpy()
        answer = network.module(torch.tensor(picture)[None]).softmax(1)[0].numpy()
    assert stem.min() < 0
    np.testing.assert_array_equal(values["stem"], stem)
    np.testing.assert_array_equal(values["blocks.0.add1"], values["blocks.0.norm"] + stem.clip(0))
    np.testing.assert_array_equal(values["softmax"], answer)
    assert {name: v.shape for name, v in values.items()} == {
        name: layer.shape for name, layer in network.layers.items()
    }


def test_threads_do_not_see_each_others_values(network, picture):
    pictures = [picture * k for k in range(1, 60)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(network.capture, pictures))
    for one, values in zip(pictures, together, strict=True):
        np.testing.assert_allclose(values["head"], network.capture(one)["head"], atol=1e-5)


@pytest.mark.parametrize(
    "extra", [[], [nn.Identity()], [nn.BatchNorm1d(36)], [nn.Sequential(nn.Tanh(), nn.ReLU())]]
)
def test_a_sequence_gives_each_parts_own_output_together_or_alone(picture, extra):
    torch.manual_seed(0)
    module = nn.Sequential(
        nn.Conv2d(1, 4, 5, 4), nn.Flatten(), nn.LeakyReLU(inplace=True), *extra, nn.Linear(36, 3)
    ).eval()
    expected, x = [], torch.tensor(picture)[None]
    for part in module.modules():
        if not isinstance(part, nn.Sequential | nn.Identity):
            x = part(x.clone())
            expected.append(x[0].detach().numpy())
    network = Network(module, picture.shape)
    together = network.capture(picture)
    for name, values in zip(list(network.layers)[1:-1], expected, strict=True):
        np.testing.assert_array_equal(together[name], values)
        np.testing.assert_array_equal(network.capture(picture, [name])[name], values)
