"""Switching among the built-in models, and ResNet-18 on photos."""

import numpy as np
import pytest
import safetensors.numpy
from playwright.sync_api import expect

from benchmarks.harness import draw
from convscope import paths
from tests.support.api import Served
from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.navigation import open_tools
from tests.support.drivers.playground import Playground
from tests.support.handwriting import drawn, saved
from tests.support.measuring import assert_nothing_overlaps_or_sticks_out
from tests.support.sweeps import swept

COFFEE = (paths.STATIC / "photos/coffee.jpg").read_bytes()


@pytest.fixture
def resnet18(client, photo_weights):
    return Served(client, "resnet18")


@pytest.fixture
def photos(open_explore, photo_weights):
    return open_explore(link="?model=resnet18")


def switch(explore, model, label):
    with explore.page.expect_navigation(url=f"**/?model={model}*"):
        explore.page.select_option("#model", model)
    expect(explore.prediction).to_have_text(label)
    expect(explore.notice).to_be_hidden()


def test_switching_models_keeps_the_drawing(explore, photo_weights):
    explore.write("4")
    strokes, pixels = explore.strokes(), explore.input()
    for model, label in (("mlp", "4"), ("resnet18", "Egyptian cat"), ("resnet-mini", "4")):
        switch(explore, model, label)
        if label == "4":
            assert explore.strokes() == strokes
            np.testing.assert_array_equal(explore.input(), pixels)
    expect(explore.page.locator("#model")).to_be_focused()
    explore.page.go_back()
    expect(explore.prediction).to_have_text("Egyptian cat")
    expect(explore.page.locator("#model")).to_have_value("resnet18")


def test_an_upload_goes_along_and_outlasts_a_reload(explore):
    explore.upload(saved(drawn("2")))
    expect(explore.prediction).to_have_text("2")
    pixels = explore.input()
    switch(explore, "resnet-mini", "2")
    np.testing.assert_array_equal(explore.input(), pixels)
    explore.page.reload()
    np.testing.assert_array_equal(explore.input(), pixels)
    expect(explore.notice).to_be_hidden()


@pytest.mark.parametrize("model", [swept("mlp"), swept("resnet-mini"), "resnet18"])
def test_each_model_fits_a_projector_and_a_phone(open_explore, photo_weights, model):
    explore = open_explore(link=f"?model={model}")
    page = explore.page
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    for width, height in ((1280, 720), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        explore.settle()
        assert_nothing_overlaps_or_sticks_out(page)
        assert page.evaluate("layers.scrollWidth <= layers.clientWidth")


def test_a_photos_overview_has_the_top_five_and_all_filters_in_colour_within_a_megabyte(
    new_page, server, resnet18, photo_weights
):
    page, sizes = new_page(), []
    page.on("response", lambda reply: "/api/" in reply.url and sizes.append(len(reply.body())))
    photos = Explore(page, f"{server.url}?model=resnet18")
    photos.settle()
    assert 100_000 < sum(sizes) < 1_000_000
    classes = resnet18.get().json()["classes"]
    best = np.argsort(resnet18.predict({"sample": "cat"})["probabilities"])[::-1][:5]
    assert page.locator("#bars .name").all_inner_texts() == [classes[i] for i in best]
    weight = safetensors.numpy.load_file(photo_weights)["conv1.weight"].transpose(0, 2, 3, 1)
    expected = ((weight / photos.limit("conv1", "weights")).clip(-1, 1) + 1) * 127.5
    np.testing.assert_allclose(photos.cells("conv1", "kernels"), expected, atol=1)


def test_a_filter_brings_its_map_into_sight_and_a_reduced_map_leads_to_the_right_unit(
    photos, resnet18
):
    values = resnet18.layers({"sample": "cat"}, layers="conv1")["conv1"]
    photos.page.mouse.click(*photos.spot("conv1", 44 * 49 + 24, "kernels"))
    assert photos.selected() == ("conv1", 44)
    photos.page.set_viewport_size({"width": 1440, "height": 900})  # Each value then has a pixel.
    photos.settle()
    halved = values[40:48].reshape(8, 56, 2, 56, 2).mean(axis=(2, 4))
    np.testing.assert_allclose(
        photos.cells("conv1"), colours(halved, photos.limit("conv1")), atol=8
    )
    photos.page.mouse.click(*photos.spot("conv1", (3 * 56 + 10) * 56 + 40))
    _, channel, row, column = photos.selected()
    assert (channel, row, column) == (43, pytest.approx(21, abs=2), pytest.approx(81, abs=2))
    assert photos.value() == pytest.approx(values[channel, row, column], abs=6e-4)


def test_one_layer_turns_through_its_maps(photos, resnet18):
    name = "layer4.1.conv2"
    values = resnet18.layers({"sample": "cat"}, layers=name)[name]
    photos.go(layer=name, view="layer")
    expect(photos.panel).to_contain_text(f"{(values > 0).mean():.1%} of units")
    photos.press("Later maps")
    photos.settle()
    np.testing.assert_allclose(
        photos.cells(name), colours(values[64:128], photos.limit(name)), atol=4
    )


def test_an_uploaded_photo_travels_once_and_can_be_rubbed_out(photos):
    sent = []
    photos.page.on("request", lambda request: sent.append(request.url.rpartition("/")[2][:5]))
    photos.upload(COFFEE, "coffee.jpg")
    expect(photos.prediction).to_have_text("espresso")
    photos.press("layer4")
    draw(photos.page, [(60, 100), (220, 100)])
    assert photos.strokes() == []
    open_tools(photos.page)
    photos.page.get_by_role("switch", name="Eraser").check()
    draw(photos.page, [(60 + 160 * (i % 2), 60 + 12 * i) for i in range(14)])
    expect(photos.prediction).not_to_have_text("espresso")
    photos.press("Undo")
    expect(photos.prediction).to_have_text("espresso")
    assert sent.count("input") == 1


@pytest.mark.parametrize(("layer", "unit"), [("conv1", (9, 0, 50)), swept("maxpool", (3, 0, 0))])
def test_a_large_layer_hands_the_playground_one_patch(photos, resnet18, layer, unit):
    expected = resnet18.layers({"sample": "cat"}, layers=f"{layer}:{unit[0]}")[layer][0][unit[1:]]
    photos.go(layer=layer, unit=",".join(map(str, unit)))
    photos.press("Open in playground")
    photos.page.wait_for_url("**/playground#*")
    play = Playground(photos.page)
    shown = play.page.inner_text("#cell-value") if layer == "conv1" else play.sums()[0].split()[-1]
    assert number(shown) == pytest.approx(expected, abs=1e-3)
