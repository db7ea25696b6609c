"""A PNG has the colours that Explore shows."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.browser.explore import colours

SEVEN = {"sample": "mnist-0"}


def assert_drawn(reply, expected):
    figure = Image.open(io.BytesIO(reply.raise_for_status().content))
    drawn = np.array([colour for _, colour in figure.getcolors(1 << 24)])
    wanted = np.unique(np.rint(expected).reshape(-1, 3), axis=0)
    assert np.abs(wanted[:, None] - drawn).max(axis=2).min(axis=1).max() <= 2
    return drawn


def test_the_input_is_grey(lenet):
    reply = lenet.post("activations", SEVEN, layers="input", format="png")
    drawn = assert_drawn(reply, lenet.input(SEVEN)[..., None].repeat(3, 2) * 255)
    assert np.ptp(drawn, axis=1).max() < 16  # The text is a bluish grey.


@pytest.mark.parametrize("scale", ["map", "layer", "network"])
def test_a_map_is_drawn_on_the_chosen_scale(lenet, model, scale):
    layers = lenet.layers(SEVEN)
    peaks = {name: max(np.abs(v).max(), model.typical_peaks[name]) for name, v in layers.items()}
    own = np.abs(layers["conv2"]).max(axis=(1, 2))
    channel = int(own.argmin())
    limit = {"map": own[channel], "layer": peaks["conv2"], "network": max(peaks.values())}[scale]
    query = {"layers": "conv2", "channels": channel, "scale": scale, "format": "png"}
    figure = Image.open(io.BytesIO(lenet.post("activations", SEVEN, **query).content))
    expected = colours(layers["conv2"][channel], limit)
    pixels = np.asarray(figure).astype(int)
    # The map is the only tile: 10×10 cells of 14 pixels, at the left below its label.
    np.testing.assert_allclose(pixels[107::14, 24::14][:10, :10], expected, atol=3)


def test_edited_weights_are_drawn(lenet):
    edits = {"edits": [{"layer": "conv1", "filter": 0, "weight": [[[-9] * 5] * 5]}]}
    reply = lenet.post("layers/conv1/weights", edits, format="png")
    figure = np.asarray(Image.open(io.BytesIO(reply.content)))
    is_strongest = (np.abs(figure - colours(np.array([-1.0]), 1)) < 2).all(axis=2)
    assert is_strongest.sum() >= 50 * 50
