"""A Keras file on the page, and the switch for the range of its pixels."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from playwright.sync_api import expect

import convscope
from convscope.export.site import export
from convscope.zoo.library import with_built_ins
from tests.data.rows import filled
from tests.files.checks import opened
from tests.files.onnx_models import Graph
from tests.support.drivers.explore import Explore
from tests.support.hosting import PREFIX, static_host
from tests.support.measuring import assert_nothing_overlaps_or_sticks_out, violations
from tests.support.waiting import settle

NESTED = Path(__file__).parents[1] / "files/saved/nested.h5"


@pytest.fixture(scope="module")
def grey(tmp_path_factory):
    """As tf2onnx writes a small Keras model, which says nothing of its pixels."""
    g = Graph(["batch", 12, 12, 1])
    maps = g.add("Conv", g.add("Reshape", "picture", [-1, 1, 12, 12]), g.learned(3, 1, 3, 3))
    rows = g.add("Flatten", g.add("Transpose", g.add("Relu", maps), perm=[0, 2, 3, 1]))
    g.add("Gemm", rows, g.learned(300, 4) / 50)
    return g.saved(tmp_path_factory.mktemp("model") / "grey.onnx")


@pytest.fixture(scope="module")
def served(browser, grey):
    with convscope.show(grey, block=False) as viewer:
        yield viewer.url


def switch(explore, name):
    with explore.page.expect_event("load"):
        explore.page.get_by_role("radio", name=name, exact=True).check(no_wait_after=True)
    expect(explore.prediction).not_to_be_empty()
    explore.settle()


def assert_reads_in(explore, url, name):
    """What the page last painted is what the API gives for the same input in that range."""
    expect(explore.page.locator("#pixel-range :checked")).to_have_value(name)
    explore.settle()
    found = explore.page.evaluate("paintings.at(-1).prediction.probabilities")
    given = explore.page.evaluate(
        """() => { const { picture, strokes } = paintings.at(-1).scene;
        return picture ? { sample: picture.sample } : { strokes } }"""
    )
    with convscope.Client(url, range=name) as client:
        np.testing.assert_allclose(found, client.predict(given).probabilities, atol=2e-4)


def test_one_press_switches_the_range_for_this_tab_and_its_links(new_page, served):
    explore = Explore(new_page(), served)
    page = explore.page
    expect(page.get_by_test_id("range")).to_contain_text("assumed to be 0..1")
    explore.write("3")
    drawn = explore.address()["strokes"]
    switch(explore, "0..255")
    assert [*map(explore.address().get, ("range", "strokes"))] == ["0..255", drawn]
    assert_reads_in(explore, served, "0..255")
    explore.write("1")
    assert_reads_in(explore, served, "0..255")
    assert_reads_in(Explore(new_page(), page.url), served, "0..255")
    assert_reads_in(Explore(new_page(), served), served, "0..1")
    assert_reads_in(Explore(new_page(), f"{served}?range=-1..1"), served, "-1..1")
    page.goto(f"{served}experiments?topic=why&model=custom")
    expect(page.locator("#pixel-range :checked")).to_have_value("0..255")


def test_back_returns_to_the_earlier_range(new_page, served):
    explore = Explore(new_page(), served)
    switch(explore, "−1..1")
    with explore.page.expect_event("load"):
        explore.page.evaluate("history.back()")
    expect(explore.prediction).not_to_be_empty()
    assert_reads_in(explore, served, "0..1")
    expect(explore.notice).to_be_hidden()


def test_a_picture_of_the_gallery_opens_in_the_same_range(new_page, grey, tmp_path):
    filled(tmp_path, "abcd")
    with convscope.show(grey, data=tmp_path, block=False) as viewer:
        (page := new_page()).goto(f"{viewer.url}experiments?topic=data#range=-1..1&v=1")
        expect(page.locator(".topic #range")).to_contain_text("24")
        page.locator("#gallery li").first.get_by_role("link", name="Explore").click()
        page.wait_for_selector("main.explore")
        expect(page.locator("#pixel-range :checked")).to_have_value("-1..1")
        settle(page)


@pytest.mark.sweep
def test_an_export_has_the_switch_too(new_page, served, grey, tmp_path):
    export(with_built_ins(opened(grey)), tmp_path / PREFIX[1:])
    with static_host(tmp_path) as host:
        explore = Explore(new_page(service_workers="block"), host.url)
        switch(explore, "−1..1")
        assert_reads_in(explore, served, "-1..1")
        explore.write("7")
        assert_reads_in(explore, served, "-1..1")


def test_a_given_range_has_no_switch(new_page, grey):
    with convscope.show(grey, pixels="0..255", block=False) as viewer:
        expect(Explore(new_page(), viewer.url).page.get_by_test_id("range")).to_be_hidden()


@pytest.mark.parametrize("size", [(1280, 720), (390, 664)], ids=str)
def test_the_switch_fits_and_is_accessible(new_page, served, size):
    page = Explore(new_page(*size), served).page
    for part in ("#pixel-range", ".verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert_nothing_overlaps_or_sticks_out(page)
    assert violations(page) == []


def test_a_dense_unit_is_wired_to_the_maps_in_the_order_of_keras(new_page, served, grey):
    """With the flatten hidden, its second number is the second map's first cell."""
    (weight,) = (one for one in onnx.load(grey).graph.initializer if one.dims == [300, 4])
    by_cell = onnx.numpy_helper.to_array(weight)[:, 0].reshape(100, 3).T.ravel()
    explore = Explore(new_page(), served)
    explore.go(layer="Gemm_5", unit=0, hide="Flatten_4")
    starts = np.array([edge[0] for edge in explore.path(".edges path")])
    edge_colours = explore.edge_colours()
    for at in np.argsort(np.abs(by_cell))[-16:]:
        (own,) = np.flatnonzero(np.abs(starts - explore.spot("Relu_2", at)).max(axis=1) < 0.1)
        red, _green, blue = edge_colours[own]
        assert (red > blue) == (by_cell[at] > 0)


def test_each_layer_of_a_keras_file_has_a_panel_forwards_and_backwards(new_page):
    with convscope.show(NESTED, block=False) as viewer, convscope.Client(viewer.url) as client:
        explore = Explore(new_page(1440, 860), viewer.url)
        firsts = {layer["kind"]: layer for layer in client.describe()["layers"][::-1]}
        for layer in firsts.values():
            for backwards in ({}, {"label": 1}):
                unit = ",".join("0" * len(layer["shape"]))
                explore.go(layer=layer["name"], unit=unit, sample="cat", **backwards)
                expect(explore.page.locator("#inspector-name")).to_have_text(layer["name"])
                expect(explore.panel).not_to_contain_text("NaN")
                expect(explore.notice).to_be_hidden()


def test_in_present_the_maps_keep_clear_of_the_shapes_above_them(new_page, tmp_path):
    """Few enough layers for the larger names of Present, with too many maps to show all."""
    g = Graph(["batch", 3, 32, 32])
    maps = "picture"
    for channels in ((32, 3), (64, 32)):
        maps = g.add("Relu", g.add("Conv", maps, g.learned(*channels, 3, 3)))
        maps = g.add("MaxPool", maps, kernel_shape=[2, 2], strides=[2, 2])
    g.add("Gemm", g.add("Flatten", maps), g.learned(2304, 10) / 500)
    with convscope.show(g.saved(tmp_path / "colour.onnx"), block=False) as viewer:
        page = Explore(new_page(1280, 720), f"{viewer.url}#present=1&v=1").page
        expect(page.locator("#layers")).to_have_attribute("data-squeeze", "")
        expect(page.locator(".partial .shape").first).to_be_visible()
        assert_nothing_overlaps_or_sticks_out(page)
