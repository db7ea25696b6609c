"""Where a picture that a model makes lies on its input."""

import pytest
import torch
from torch import nn

from convscope.network.capture import Network
from tests.js.node import in_node
from tests.support import own_data

PROGRAM = """const { coverageOf } = await import("./components/input/coverage.ts");
console.log(JSON.stringify(coverageOf(given)));"""


def covered(module, rows, columns):
    layers = Network(module.eval(), (3, rows, columns)).layers.values()
    shares = in_node(PROGRAM, [layer.model_dump(exclude_none=True) for layer in layers])
    return [shares[0] * rows, shares[1] * columns]


@pytest.mark.parametrize("fit", ["slice", "pad", "resize"])
def test_an_unpadded_u_net_covers_a_pixel_for_each_of_its_own(fit):
    module = own_data.UnpaddedUNet(fit)
    made = module(torch.zeros(1, 3, 32, 48)).shape[2:]
    assert made == (22, 38)
    assert covered(module, 32, 48) == pytest.approx(list(made))


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ([nn.Conv2d(3, 2, 3, 2, 1), nn.MaxPool2d(2)], [32, 48]),
        ([nn.Conv2d(3, 2, (5, 9)), nn.MaxPool2d(2)], [28, 40]),
        ([nn.Conv2d(3, 2, 3, dilation=2), nn.Upsample(scale_factor=3)], [28, 44]),
        ([nn.Conv2d(3, 4, 5), nn.PixelShuffle(2)], [28, 44]),
        ([nn.ReflectionPad2d(2), nn.Conv2d(3, 2, 5), nn.AdaptiveAvgPool2d(5)], [32, 48]),
        ([nn.Conv2d(3, 2, 5), nn.Upsample((32, 48))], [32, 48]),
        (
            [nn.Conv2d(3, 1, 5), nn.Flatten(), nn.Linear(1232, 8), nn.Unflatten(1, (2, 2, 2))],
            [32, 48],
        ),
    ],
    ids=["strides", "both", "enlarged", "shuffled", "padded first", "resized back", "dense"],
)
def test_only_windows_without_padding_lose_a_border(layers, expected):
    assert covered(nn.Sequential(*layers), 32, 48) == pytest.approx(expected)
