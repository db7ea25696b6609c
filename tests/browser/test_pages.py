"""Layout at each size, the API page, and browsers that are too old."""

import pytest
import torch
from playwright.sync_api import expect

from tests.network.test_capture import Block
from tests.support.drivers.explore import Explore
from tests.support.hosting import hosting
from tests.support.measuring import assert_nothing_overlaps_or_sticks_out
from tests.support.sweeps import swept


def resized(explore, *sizes):
    for width, height in sizes:
        explore.page.set_viewport_size({"width": width, "height": height})
        explore.settle()
        yield height


def test_a_projector_shows_everything_without_scrolling(explore):
    page = explore.page
    sizes = (1280, 720), (1366, 650), (1240, 700), (1240, 800), (1440, 900), (1920, 1080)
    for height in resized(explore, *sizes):
        assert_nothing_overlaps_or_sticks_out(page)
        assert page.evaluate("document.documentElement.scrollHeight") == height
        assert page.evaluate("layers.scrollWidth <= layers.clientWidth")
        expect(page.locator("layer-view")).to_have_count(14)


def test_on_smaller_screens_the_layers_run_down_past_the_pad(open_explore):
    explore = open_explore(320, 568, device_scale_factor=2)
    sizes = (320, 568), (390, 844), (844, 390), (820, 1180), (1024, 768), (1200, 800)
    for _ in resized(explore, *sizes):
        explore.page.evaluate("scrollTo(0, 0)")
        assert_nothing_overlaps_or_sticks_out(explore.page)
        explore.page.locator("[data-layer=fc1]").scroll_into_view_if_needed()
        expect(explore.pad).to_be_in_viewport(ratio=1)
        expect(explore.prediction).to_be_in_viewport()


def test_the_inspector_covers_nothing(explore):
    for _ in resized(explore, (1240, 700), (1280, 720), (1920, 1080)):
        for view in ("flat", "layer"):
            explore.go(view=view, layer="conv2", unit="6,4,5")
            assert_nothing_overlaps_or_sticks_out(explore.page)
            assert explore.page.evaluate("layers.scrollWidth <= layers.clientWidth")
            expect(explore.page.locator("#panel .ledger")).to_be_in_viewport(ratio=1)


def test_resizing_keeps_the_picture_of_the_input(explore):
    before = explore.input()
    explore.page.set_viewport_size({"width": 400, "height": 800})
    assert (explore.input() == before).all()
    assert_nothing_overlaps_or_sticks_out(explore.page)


def test_pointing_at_a_layer_says_what_it_does(explore):
    explore.page.hover("[data-layer=pool2]")
    expect(explore.page.locator("#caption")).to_contain_text("largest value in each 2×2 window")


def test_a_residual_network_needs_no_drawing_code_of_its_own(new_page):
    parts = [torch.nn.Conv2d(1, 4, 3, 2), Block(), torch.nn.Flatten(), torch.nn.Linear(900, 10)]
    with hosting(*parts) as url:
        explore = Explore(new_page(1440, 900), url)
        assert explore.cells("1.add1").shape == (4, 15, 15, 3)
        assert explore.cells("1.conv", "kernels").shape == (16, 3, 3, 3)
        assert_nothing_overlaps_or_sticks_out(explore.page)


@pytest.mark.parametrize(
    ("operation", "reply"),
    [("predict", '"label": "7"'), swept("activations", '"label": "7"'), swept("working", '"conv"')],
)
def test_the_api_page_works_offline_and_its_example_runs(new_page, server, operation, reply):
    page = new_page()
    page.goto(f"{server.url}docs")
    block = page.locator(f".opblock[id$='-{operation}']")
    block.locator(".opblock-summary-control").click()
    block.get_by_role("button", name="Execute").click()
    expect(block.locator(".live-responses-table")).to_contain_text(reply)


@pytest.mark.parametrize("feature", ["light-dark(", swept("zoom:")])
def test_a_browser_that_is_too_old_is_told_so(new_page, server, feature):
    page = new_page()
    page.goto(f"{server.url}learn")
    expect(page.locator("#outdated")).to_be_hidden()

    def without_it(route):
        styles = route.fetch().text().replace(feature, f"unknown-{feature}")
        route.fulfill(body=styles, content_type="text/css")

    page.route("**/*.css", without_it)
    page.goto(server.url)
    expect(page.get_by_text("This browser is too old")).to_be_in_viewport()
