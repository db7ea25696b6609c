"""The one picture that stands for the live view."""

import numpy as np
import torch
from torch import nn

from convscope.plots.overview import overview
from convscope.zoo.custom.given import model_given
from tests.support.plots import assert_tidy, picture_in, tiles_in, words_in


def test_it_has_the_input_the_most_active_maps_and_the_answer():
    torch.manual_seed(0)
    module = nn.Sequential(nn.Conv2d(1, 6, 3), nn.ReLU(), nn.Flatten(), nn.Linear(6 * 36, 3))
    nn.init.ones_(module[0].bias)  # Blank maps would tie.
    batch = torch.rand(1, 1, 8, 8)
    figure = overview(model_given(module, batch, None, None, {"classes": ["a", "b", "c"]}))
    with torch.no_grad():
        maps, shares = module[:2](batch)[0], module(batch).softmax(1)[0]
    best = maps.flatten(1).std(1).topk(4).indices.sort().values
    np.testing.assert_allclose(picture_in(figure, "input"), batch[0, 0], atol=1e-6)
    np.testing.assert_allclose(tiles_in(figure, "relu1"), maps[best], atol=1e-6)
    assert f"predicts “{'abc'[shares.argmax()]}” ({shares.max():.1%})" in words_in(figure)
    assert "4 of 6 maps" in words_in(figure)
    assert_tidy(figure)


def test_an_output_that_is_a_picture_is_shown_as_one():
    module = nn.Sequential(nn.Conv2d(3, 3, 3, padding=1), nn.Sigmoid())
    batch = torch.rand(1, 3, 8, 8)
    figure = overview(model_given(module, batch, None, None, {}))
    expected = module(batch)[0].detach().permute(1, 2, 0)
    np.testing.assert_allclose(picture_in(figure, "output"), expected, atol=1e-6)
