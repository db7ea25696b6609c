"""Layout at each size, the API page, and the catalogue of page text."""

import re

import pytest
import torch
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from convscope.web.app import create_app
from convscope.web.languages import Catalogue
from convscope.web.pages import assets
from tests.network.test_capture import Block
from tests.support.drivers.explore import Explore
from tests.support.hosting import hosting, running

BOXES = """(all) => all.map((each) => each.getBoundingClientRect()).filter((box) => box.width)
  .map(({ left, top, right, bottom }) => [left, top, right, bottom])"""

TEXTS = """() => {
  const texts = [document.title];
  for (const element of document.querySelectorAll("body *")) {
    if (!element.translate || element.matches("noscript, layer-view")) continue;
    texts.push(...["title", "aria-label", "alt"].map((name) => element.getAttribute(name) ?? ""));
    texts.push(...[...element.childNodes].filter((node) => node.nodeType === 3).map((n) => n.data));
  }
  return texts;
}"""


def assert_nothing_overlaps_or_sticks_out(page):
    parts = "layer-view :is(canvas, .name, .shape, .legend), #pad, .readout, .controls, #inspector"
    boxes = page.locator(parts).evaluate_all(BOXES)
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for i, (left, top, right, bottom) in enumerate(boxes):
        assert 0 <= left < right <= width
        for other in boxes[:i]:
            assert min(right - other[0], other[2] - left, bottom - other[1], other[3] - top) < 1.5


@pytest.mark.parametrize(
    "size", [(1280, 720), (1366, 650), (1240, 700), (1240, 800), (1440, 900), (1920, 1080)], ids=str
)
def test_a_projector_shows_everything_without_scrolling(open_explore, size):
    page = open_explore(*size).page
    assert_nothing_overlaps_or_sticks_out(page)
    assert page.evaluate("document.documentElement.scrollHeight") == size[1]
    assert page.evaluate("layers.scrollWidth <= layers.clientWidth")
    expect(page.locator("layer-view")).to_have_count(14)


@pytest.mark.parametrize(
    "size", [(320, 568), (390, 844), (844, 390), (820, 1180), (1024, 768), (1200, 800)], ids=str
)
def test_on_smaller_screens_the_layers_run_down_past_the_pad(open_explore, size):
    explore = open_explore(*size, device_scale_factor=2)
    assert_nothing_overlaps_or_sticks_out(explore.page)
    explore.page.locator("[data-layer=fc1]").scroll_into_view_if_needed()
    expect(explore.pad).to_be_in_viewport(ratio=1)
    expect(explore.prediction).to_be_in_viewport()


@pytest.mark.parametrize("size", [(1240, 700), (1280, 720), (1920, 1080)], ids=str)
def test_the_inspector_covers_nothing(open_explore, size):
    explore = open_explore(*size)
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


def marking_app(monkeypatch):
    """An app whose catalogue puts «marks» round every message."""
    with (ROOT / "babel.cfg").open() as file:
        methods, options = parse_mapping_cfg(file)
    by_file = {}
    for path, _line, message, *_rest in extract_from_dir(ROOT, methods, options):
        by_file.setdefault(path, {})[message] = f"«{message}»"
    marked = {message: text for own in by_file.values() for message, text in own.items()}
    used = set(marked)
    with (ROOT / "app/convscope/web/locales/messages.pot").open(encoding="utf-8") as file:
        assert {message.id for message in read_po(file) if message.id} == used, "run make messages"
    app = create_app()
    app.state.catalogues = {**app.state.catalogues, "en": Catalogue("en", "EN", marked, by_file)}
    usual = assets.shipped()  # It holds the text of the scripts that load later.
    monkeypatch.setattr(assets, "catalogues", lambda: app.state.catalogues)
    monkeypatch.setattr(usual, "files", assets.Assets(ROOT / "static").files)
    return app


def test_all_page_text_comes_from_the_catalogue(new_page, monkeypatch):
    with running(marking_app(monkeypatch)) as url:
        explore = Explore(new_page(), url)
        texts = explore.page.evaluate(TEXTS)
        for layer in ("input", "conv2", "relu2", "pool2", "flatten", "fc1", "fc3", "softmax"):
            for level in ("layer", "filter", "unit"):
                explore.go(layer=layer, show=level)
                texts += explore.page.evaluate(TEXTS)
        explore.page.click("#export")
        expect(explore.page.locator("#what")).to_be_visible()
        texts += explore.page.evaluate(TEXTS)
    assert sum("«" in text for text in texts) > 50
    left = {re.sub(r"«.*»|convscope|\de−?\d", "", text) for text in texts}
    assert [text for text in left if re.search("[a-zA-Z]", text)] == []


def test_the_api_page_works_offline_and_its_example_runs(new_page, server):
    page = new_page()
    page.goto(f"{server.url}docs")
    replies = {"predict": '"label": "7"', "activations": '"label": "7"', "working": '"conv"'}
    for operation, reply in replies.items():
        block = page.locator(f".opblock[id$='-{operation}']")
        block.locator(".opblock-summary-control").click()
        block.get_by_role("button", name="Execute").click()
        expect(block.locator(".live-responses-table")).to_contain_text(reply)


@pytest.mark.parametrize("feature", ["light-dark(", "zoom:"])
def test_a_browser_that_is_too_old_is_told_so(new_page, server, feature):
    page = new_page()
    page.goto(f"{server.url}learn")
    expect(page.locator("#outdated")).to_be_hidden()

    def without_it(route):
        styles = route.fetch().text().replace(feature, f"unknown-{feature}")
        route.fulfill(body=styles, content_type="text/css")

    page.route("**/main.css", without_it)
    page.goto(server.url)
    expect(page.get_by_text("This browser is too old")).to_be_in_viewport()
