"""A PNG has the colours that Explore shows."""

import io
from decimal import ROUND_UP, Context

import numpy as np
import pytest
from PIL import Image

from convscope.pictures.colours import colour_limit, limit_of
from convscope.plots.scales import two_figures
from tests.js.node import in_node
from tests.support.drivers.explore import colours
from tests.support.plots import tiles_in_png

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
    assert np.ptp(drawn, axis=1).max() < 32  # The text is a bluish grey.


@pytest.mark.parametrize("scale", ["map", "layer", "network"])
def test_a_map_is_drawn_on_the_chosen_scale(lenet, model, scale):
    layers = lenet.layers(SEVEN)
    peaks = {name: max(np.abs(v).max(), model.typical_peaks[name]) for name, v in layers.items()}
    own = np.abs(layers["conv2"]).max(axis=(1, 2))
    channel = int(own.argmin())
    limit = {"map": own[channel], "layer": peaks["conv2"], "network": max(peaks.values())}[scale]
    limit = float(Context(prec=2, rounding=ROUND_UP).create_decimal(float(limit)))
    query = {"layers": "conv2", "channels": channel, "scale": scale, "format": "png"}
    figure = Image.open(io.BytesIO(lenet.post("activations", SEVEN, **query).content))
    expected = colours(layers["conv2"][channel], limit)
    (tile,) = tiles_in_png(figure)
    middles = ((np.arange(10) + 0.5) * len(tile) / 10).astype(int)
    np.testing.assert_allclose(tile[np.ix_(middles, middles)], expected, atol=3)


def test_edited_weights_are_drawn(lenet):
    edits = {"edits": [{"layer": "conv1", "filter": 0, "weight": [[[-9] * 5] * 5]}]}
    reply = lenet.post("layers/conv1/weights", edits, format="png")
    figure = np.asarray(Image.open(io.BytesIO(reply.content)))
    is_strongest = (np.abs(figure - colours(np.array([-1.0]), 1)) < 2).all(axis=2)
    assert is_strongest.sum() >= 50 * 50


def test_a_scale_ends_and_is_labelled_as_on_the_page():
    chance = np.random.default_rng(0)
    arrays = [
        (chance.normal(size=size) * 10.0**power).astype(np.float32)
        for power in range(-7, 8)
        for size in (1, 50, 20_000)
    ]
    program = """const { limitOf, limitOfMost } = await import("./common/colours.ts");
    const { twoFigures } = await import("./common/text.ts");
    console.log(JSON.stringify(given.map((values) =>
      [limitOf(values), -limitOfMost(Float32Array.from(values), 0.98)].map(twoFigures))));"""
    labels = [[two_figures(limit_of(one)), two_figures(-colour_limit(one))] for one in arrays]
    on_page = in_node(program, [one.tolist() for one in arrays])
    assert labels == on_page
