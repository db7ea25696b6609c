"""Pointing at a unit, reading its working, and following it back to the drawing."""

import numpy as np
import pytest
from playwright.sync_api import expect
from torch import nn

from benchmarks.harness import THREE, draw
from convscope.network.capture import Network
from tests.network.test_working import Awkward
from tests.support.drivers.explore import Explore, number
from tests.support.drivers.navigation import open_tools
from tests.support.hosting import hosting, run_plainly

CONV2 = np.ravel_multi_index((6, 4, 5), (16, 10, 10))


def test_hover_outlines_the_receptive_field_on_every_earlier_layer_and_the_pad(explore):
    explore.unfold()
    explore.page.mouse.move(*explore.spot("conv2", CONV2))
    assert len(explore.path(".edges path")) == 6 * 5 * 5
    expected = []
    for layer, side, maps, top, left, width in (
        ("pool1", 14, 6, 4, 5, 5),
        ("relu1", 28, 6, 8, 10, 10),
        ("conv1", 28, 6, 8, 10, 10),
        ("input", 32, 1, 8, 10, 14),
    ):
        for index in range(maps):
            x, y, cell = explore.box(layer, (index * side + top) * side + left)
            expected.append([x, y, x + width * cell, y + width * cell])
    drawn = [[*box[0], *box[2]] for box in explore.path(".field.halo")]
    np.testing.assert_allclose(sorted(drawn), sorted(expected), atol=0.1)

    open_tools(explore.page)
    explore.page.get_by_role("switch").uncheck()  # The pad is then the input, enlarged.
    explore.write("3")
    explore.settle()
    explore.page.mouse.move(*explore.spot("conv2", CONV2))
    pad, field = explore.pad.bounding_box(), explore.page.locator("#pad-field").bounding_box()
    seen = [field["x"] - pad["x"], field["y"] - pad["y"], field["width"], field["height"]]
    np.testing.assert_allclose(np.array(seen) * 32 / pad["width"], [10, 8, 14, 14], atol=0.05)

    explore.page.mouse.move(5, 5)
    assert explore.path("path") == []
    expect(explore.page.locator("#pad-field")).to_be_hidden()


def test_hover_shows_each_value_and_asks_for_nothing(explore, truth):
    explore.unfold()
    asked = []
    explore.page.on("request", lambda request: asked.append(request.url))
    for layer, values in truth.items():
        explore.page.mouse.move(*explore.spot(layer, values.argmax()))
        shown = number(explore.page.inner_text("#caption .value"))
        assert shown == pytest.approx(values.max(), abs=6e-4)
    explore.settle()
    assert asked == []


def test_each_kind_of_layer_has_its_working(new_page):
    module = nn.Sequential(nn.Conv2d(1, 2, (14, 16)), Awkward(), nn.Linear(5, 10)).eval()
    with hosting(*module) as url:
        explore = Explore(new_page(), url)
        for layer in Network(module, (1, 32, 32)).layers.values():
            explore.go(layer=layer.name, unit=",".join("0" * len(layer.shape)))
            assert len(explore.ledger()) >= 1, layer.name


def test_the_terms_lead_from_the_answer_back_to_a_pixel(explore, truth):
    explore.page.mouse.click(*explore.spot("softmax", 7))
    trail = []
    while True:
        layer, *unit = explore.selected()
        trail.append(layer)
        *terms, value = explore.ledger().values()
        assert value == pytest.approx(truth[layer][tuple(unit)], abs=6e-4)
        if layer.startswith(("conv", "fc")):
            assert sum(terms) == pytest.approx(value, abs=2.1e-3)
        if layer == "input":
            break
        choice = {"softmax": ".own", "pool1": ".winner", "pool2": ".winner"}.get(layer, ".term")
        term = explore.panel.locator(choice).first
        if layer.startswith("pool"):
            assert number(term.inner_text()) == pytest.approx(value, abs=0.006)
        term.click()
    assert trail == list(truth)[::-1]
    expect(explore.page.locator("#pad-field")).to_be_visible()


def test_a_dense_unit_lists_its_largest_terms_for_and_against(explore, truth, plain):
    explore.go(layer="fc2", unit=3)
    products = plain.fc2.weight[3].numpy() * truth["relu3"]
    for listing, order in zip(
        explore.panel.locator(".products").all(),
        (np.argsort(-products), np.argsort(products)),
        strict=True,
    ):
        shown = [number(text) for text in listing.locator("b").all_inner_texts()]
        np.testing.assert_allclose(shown, products[order[:5]], atol=6e-4)
        assert listing.locator(".term").first.get_attribute("data-at") == str(order[0])
    explore.press("Show more")
    assert explore.panel.locator(".product").count() > 20
    # The pressed button is gone, and the keys must still reach the inspector.
    expect(explore.page.locator("#inspector-body")).to_be_focused()


def test_the_selection_follows_the_pen_before_it_lifts(explore, lenet, plain):
    explore.go(layer="conv2", unit="6,4,5")
    before = explore.ledger()["Value"]
    draw(explore.page, THREE, lift=False)
    explore.settle()
    now = run_plainly(plain, explore.input().astype(np.float32))["conv2"][6, 4, 5]
    assert explore.ledger()["Value"] == pytest.approx(now, abs=0.02)
    assert abs(now - before) > 0.2
    assert explore.selected() == ("conv2", 6, 4, 5)


def test_play_slides_the_window_row_by_row_and_stops_at_the_end(explore):
    explore.go(layer="conv2", unit="6,8,7")
    explore.page.evaluate(
        "window.seen = []; addEventListener('explained', (e) => seen.push(e.detail.at))"
    )
    explore.press("Play")
    expect(explore.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(explore.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert sorted(set(explore.page.evaluate("seen")) - {687}) == list(range(688, 700))
    assert explore.selected() == ("conv2", 6, 9, 9)
    explore.press("Play")
    explore.press("Pause")
    assert explore.selected()[:3] == ("conv2", 6, 0)


def test_a_layer_in_figures(explore, truth):
    explore.page.locator("[data-layer=conv2]").get_by_role("button").click()
    explore.settle()
    names, figures = (explore.panel.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    assert dict(zip(names, figures, strict=True)) == {
        "Shape": "16×10×10",
        "Units": "1,600",
        "Parameters": f"{16 * (6 * 5 * 5 + 1):,}",
        "A dense layer this size": f"{1600 * (6 * 14 * 14 + 1):,}",
        "Receptive field": "14×14 pixels",
        "Active (above 0)": f"{(truth['conv2'] > 0).mean():.1%} of units",
    }
    limit = explore.limit("conv2")
    counts, _ = np.histogram(truth["conv2"], 24, (-limit, limit))
    bars = explore.panel.locator(".histogram i").evaluate_all(
        "(all) => all.map((bar) => bar.title)"
    )
    assert [int(title.split()[-1]) for title in bars] == counts.tolist()
    expect(explore.page.locator("layer-view:visible")).to_have_count(2)
    assert explore.box("conv2", 0)[2] >= 7


@pytest.mark.exported
def test_a_kernel_opens_its_filter_and_a_patch_opens_its_sample(explore, lenet, plain):
    explore.page.mouse.click(*explore.spot("conv2", 9 * 150 + 12, "kernels"))
    assert explore.selected() == ("conv2", 9)
    np.testing.assert_allclose(explore.grids(), plain.conv2.weight[9], atol=0.0051)
    patches = explore.page.locator(".patches button")
    expect(patches).to_have_count(9)
    best = number(patches.first.inner_text())
    patches.first.click()
    expect(explore.page.get_by_role("radio", name="Unit")).to_be_checked()
    explore.settle()
    values = run_plainly(plain, lenet.input({"sample": explore.address()["sample"]}))["conv2"][9]
    assert explore.ledger()["Value"] == best == pytest.approx(values.max(), abs=6e-4)


def test_a_number_out_of_range_names_the_range_and_moves_nothing(explore):
    explore.go(layer="conv1", unit="2,10,14")
    for text in ("28", "-1", "1.5", ""):
        explore.page.get_by_label("Row", exact=True).fill(text)
        explore.page.keyboard.press("Enter")
        expect(explore.page.locator("#place-problem")).to_contain_text("from 0 to 27")
    assert explore.address()["unit"] == "2,10,14"
    explore.page.get_by_label("Row", exact=True).fill("27")
    explore.page.keyboard.press("Enter")
    assert explore.selected() == ("conv1", 2, 27, 14)


def test_a_working_that_fails_says_so_and_recovers(served, truth):
    served.page.route("**/working?*", lambda route: route.abort())
    served.page.mouse.click(*served.spot("conv2", CONV2))
    expect(served.panel.locator(".notice")).to_contain_text("server")
    served.page.unroute("**/working?*")
    expect(served.panel.locator(".ledger")).to_be_visible()
    assert served.ledger()["Value"] == pytest.approx(truth["conv2"][6, 4, 5], abs=6e-4)
