"""Nothing is drawn transposed or flipped: screenshots of asymmetric filters, against PyTorch."""

from collections import OrderedDict
from itertools import product

import numpy as np
import pytest
import torch
from torch import nn

from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.space import front_cells, legend_limit
from tests.support.hosting import hosting, run_plainly

F = [[8, 7, 6, 5, 4], [3, -1, -2, -3, -4], [2, 1, -5, -6, -8]]
"""Wider than tall, and unlike each of its mirror images."""


@pytest.fixture(scope="module")
def module():
    torch.manual_seed(0)
    first, second = nn.Conv2d(1, 2, (3, 5), stride=2), nn.Conv2d(2, 3, (2, 3), stride=2)
    first.weight.data = torch.tensor([[F], [np.roll(F, 1, axis=1).tolist()]]) / 10
    layers = OrderedDict(conv0=first, conv1=second, flatten2=nn.Flatten())
    layers["linear3"] = nn.Linear(3 * 7 * 6, 10)
    return nn.Sequential(layers).requires_grad_(False)


@pytest.fixture(scope="module")
def values(module, lenet):
    return run_plainly(module, lenet.input({"sample": "mnist-0"}))


@pytest.fixture(scope="module")
def url(module):
    with hosting(*module) as url:
        yield url


@pytest.fixture
def explore(new_page, url):
    return Explore(new_page(1600, 1200), url)


def sampled(screen, left, top, width, height, shape):
    """The colour of each cell of a grid that fills a box, away from any number written in it."""
    rows = top + (np.arange(shape[0]) + 0.25) * height / shape[0]
    columns = left + (np.arange(shape[1]) + 0.5) * width / shape[1]
    return screen[np.ix_(rows.astype(int), columns.astype(int))]


def assert_shows(seen, values, limit):
    assert np.abs(seen - colours(values, limit)).max() <= 3
    for mirrored in (values[::-1], values[:, ::-1], values[::-1, ::-1]):
        assert np.abs(seen - colours(mirrored, limit)).max() > 10


def test_maps_and_kernels(explore, module, values):
    for view, name in product(("flat", "layer"), ("conv0", "conv1")):
        explore.go(view=view, layer=name, show="layer", details=1)
        screen = explore.screen()
        weight = module.get_submodule(name).weight.flatten(0, 1).numpy()
        for part, planes, legend in (
            ("maps", values[name], "values"),
            ("kernels", weight, "weights"),
        ):
            for index, plane in enumerate(planes):
                left, top, side = explore.box(name, index * plane.size, part)
                seen = sampled(screen, left, top, *side * np.array(plane.shape[::-1]), plane.shape)
                assert_shows(seen, plane, explore.limit(name, legend))


def test_a_map_in_3d_seen_from_the_front_and_the_unit_under_the_pointer(explore, values):
    explore.go(view="3d", hide="input,conv1,flatten2,linear3,softmax", camera="0,0,1,0,0")
    plane = values["conv0"][0]
    xs, ys = front_cells(explore, plane.shape)
    screen = explore.screen()
    explore.page.mouse.move(int(xs[0]), int(ys[0]))
    expected = colours(plane, legend_limit(explore), "dark")
    assert np.abs(screen[np.ix_(ys, xs)] - expected).max() <= 4
    row, column = np.unravel_index(plane.argmax(), plane.shape)
    explore.page.mouse.click(int(xs[column]), int(ys[row]))
    assert explore.selected() == ("conv0", 0, row, column)


def test_the_working(explore, module, values):
    explore.go(layer="conv0", unit="0,5,9")
    patch, kernel, products = explore.grids()
    expected = values["input"][0, 10:13, 18:23]
    assert len(np.unique(expected)) > 4
    np.testing.assert_allclose(patch, expected, atol=0.0051)
    np.testing.assert_allclose(kernel, np.array(F) / 10)
    np.testing.assert_allclose(products, expected * F / 10, atol=0.0051)
    assert explore.ledger()["Value"] == pytest.approx(values["conv0"][0, 5, 9], abs=6e-4)


def test_a_filter_and_a_dense_units_folded_weights(explore, module, values):
    explore.go(layer="conv1", unit="2,0,0", show="filter")
    weight = module[1].weight[2]
    np.testing.assert_allclose(explore.grids(), weight, atol=0.0051)
    sources = torch.from_numpy(values["conv0"])
    partials = nn.functional.conv2d(sources, weight[:, None], stride=2, groups=2).numpy()
    expected = [
        values["conv0"][0],
        partials[0],
        values["conv0"][1],
        partials[1],
        partials.sum(0),
        values["conv1"][2],
    ]
    inputs, _, maps = map(number, explore.panel.locator(".high").all_inner_texts())
    limits = [inputs, maps, inputs, maps, maps, maps]
    screen = explore.screen()
    for tile, plane, limit in zip(
        explore.panel.locator(".tile").all(), expected, limits, strict=True
    ):
        assert_shows(sampled(screen, *tile.bounding_box().values(), plane.shape), plane, limit)

    explore.go(layer="linear3", unit="4", show="filter")
    np.testing.assert_allclose(explore.grids(), module[3].weight[4].view(3, 7, 6), atol=0.0051)


def test_each_edge_starts_at_its_input_and_has_its_weights_colour(explore):
    explore.go(view="layer", layer="conv0", unit="0,4,9")
    limit = explore.limit("conv0", "weights")
    edge_colours = explore.edge_colours()
    edges = explore.path(".edges path")
    assert len(edges) == 15
    for (row, column), weight in np.ndenumerate(np.array(F) / 10):
        start = explore.spot("input", (8 + row) * 32 + 18 + column)
        (own,) = [i for i, edge in enumerate(edges) if np.abs(edge[0] - start).max() < 0.1]
        np.testing.assert_allclose(edges[own][1], explore.spot("conv0", 4 * 14 + 9), atol=0.1)
        np.testing.assert_allclose(edge_colours[own], colours(np.array([weight]), limit)[0], atol=3)
