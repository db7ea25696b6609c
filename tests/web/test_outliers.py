"""No outlier among a layer's maps blanks the others, and no noise is stretched."""

import io

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image

from convscope.pictures.outliers import peak_of_maps
from convscope.plots.scales import Scale
from convscope.web.app import create_app
from convscope.zoo.library import Library
from tests.js.node import in_node
from tests.support.api import Served
from tests.support.dead_filter import with_dead_filter
from tests.support.plots import tiles_in_png

SEVEN = {"sample": "mnist-0"}
# The maps, the usual peak, and the peak that a scale should reach.
CASES = [
    ([[1, -2], [3, 0], [-100, -101]], None, 3),
    ([[1, -2], [-1e9, -1e9]], None, 2),
    ([[1, -2], [3, 0], [0, 500]], None, 3),
    ([[1], [2], [3], [-100]], None, 3),
    ([[1, 0]] * 4 + [[-100, -99], [-20, -19]], None, 1),
    ([[1, 0], [3, 0], [9, 0], [27, 0]], None, 27),  # A long tail
    ([[1, 0]] * 4 + [[50, 0]] * 4, None, 50),  # Too many to be outliers
    ([[1e-7, 0]] * 5 + [[5, 0]], None, 5),  # The rest are noise.
    ([[0, 0]] * 5 + [[5, 0]], None, 5),
    ([[0.1, 0]] * 5 + [[5, 0]], 2, 5),  # It is near the usual peak.
    ([[1, 0]] * 5 + [[1e9, 0]], 2, 1),
    ([[0, 0], [0, 0]], None, 0),
    ([[-7, 2]], None, 7),
]


def test_the_server_and_the_page_leave_out_the_same_maps():
    expected = [peak for *_, peak in CASES]
    assert [peak_of_maps(np.float32(maps), usual) for maps, usual, _ in CASES] == expected
    program = """const { peakOfMaps } = await import("./common/outliers.ts");
    console.log(JSON.stringify(given.map(([maps, usual]) =>
      peakOfMaps(maps.flat(), maps.length, usual ?? undefined))));"""
    assert in_node(program, CASES) == expected


@pytest.fixture(scope="module")
def served():
    with TestClient(create_app(Library([with_dead_filter()]))) as client:
        yield Served(client, "lenet")


@pytest.mark.parametrize("scale", ["map", "layer", "network"])
def test_a_live_map_is_drawn_as_without_the_dead_one(served, lenet, scale):
    def contrast(model):
        query = {"layers": "conv1", "scale": scale, "format": "png"}
        reply = model.post("activations", SEVEN, **query)
        return tiles_in_png(Image.open(io.BytesIO(reply.content)))[1].std(axis=(0, 1)).sum()

    assert contrast(served) > 0.8 * contrast(lenet) > 1


def test_a_legend_says_which_end_is_passed():
    assert Scale(3, True).ends(np.float32([-100, 3])) == ("≤ −3", "3")
    assert Scale(3, False).ends(np.float32([0, 4])) == ("0", "≥ 3")
