"""Break it, on the Explore page."""

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

from tests.support import plain as bare
from tests.support.drivers.explore import colours
from tests.support.links import packed

FILTER = "#layer=conv1&unit=2,14,14&show=filter&v=1"
PASTE = """(field, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def assert_shows(explore, weights, truth):
    """The first layer's kernels, and the last maps, are those of these weights."""
    explore.settle()
    maps = torch.max_pool2d(bare.lenet_maps(weights, torch.tensor(truth["input"])[None])[0], 2)
    for cells, values, limit in (
        (explore.cells("pool2"), maps, explore.limit("pool2")),
        (
            explore.cells("conv1", "kernels"),
            weights["conv1.weight"][:, 0],
            explore.limit("conv1", "weights"),
        ),
    ):
        assert np.abs(cells - colours(values.numpy(), limit)).max() < 4


def test_a_filter_is_switched_off_for_this_user_alone_and_reset_in_one_click(
    open_explore, truth, lenet
):
    explore, weights = open_explore(link=FILTER), bare.stored("lenet")
    explore.press("Switch off")
    weights["conv1.weight"][2] = weights["conv1.bias"][2] = 0
    assert_shows(explore, weights, truth)
    edits = [{"layer": "conv1", "filter": 2, "off": True}]
    now, was = (lenet.post("accuracy", {"edits": e}).json()["correct"] / 1000 for e in (edits, []))
    words = f"Accuracy on 1,000 sample digits: {now:.1%}; unedited, {was:.1%}"
    expect(explore.page.locator("#accuracy")).to_have_text(words, timeout=60_000)
    assert_shows(open_explore(), bare.stored("lenet"), truth)
    explore.press("Reset")
    assert_shows(explore, bare.stored("lenet"), truth)
    expect(explore.page.locator("#edits")).to_be_hidden()
    explore.page.go_back()
    assert_shows(explore, weights, truth)


def test_typed_and_pasted_weights_take_effect_and_travel_in_the_link(open_explore, server, truth):
    explore, weights = open_explore(link=FILTER), bare.stored("lenet")
    page, kernel = explore.page, weights["conv1.weight"][2, 0]
    explore.press("Type new weights")
    page.get_by_label("Row 1, column 3").click()
    page.keyboard.type("-0.9")
    page.get_by_label("Row 4, column 0").fill("1/4")
    page.keyboard.press("Tab")
    kernel[1, 3], kernel[4, 0] = -0.9, 0.25
    assert_shows(explore, weights, truth)

    field = page.get_by_label("Row 0, column 0")
    field.fill("x")
    page.keyboard.press("Tab")
    expect(page.locator("#editor .problem")).to_contain_text("'x'")
    expect(field).to_have_value("x")
    field.evaluate(PASTE, "1 2 3\n4 5 6\n7 8 9")
    expect(page.locator("#editor .problem")).to_have_text(
        "That is 3×3 numbers; this grid takes 5×5."
    )
    assert_shows(explore, weights, truth)

    kernel[:] = torch.arange(25.0).view(5, 5) / 20 - 0.5
    field.evaluate(PASTE, "\r\n".join("\t".join(f"{v:.2f}" for v in row) for row in kernel))
    expect(page.locator("#editor .problem")).to_be_empty()
    explore.press("Negate")
    kernel.neg_()
    assert_shows(explore, weights, truth)
    explore.address()
    assert_shows(open_explore(link=page.url.removeprefix(server.url)), weights, truth)
    explore.press("As trained")
    expect(page.locator("#edits")).to_be_hidden()


def test_escape_takes_back_a_typed_weight_before_it_closes_the_inspector(open_explore):
    explore = open_explore(link=FILTER)
    page = explore.page
    explore.press("Type new weights")
    page.get_by_label("Row 1, column 3").click()
    page.keyboard.type("7")
    expect(page.locator("#edits")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#edits")).to_be_hidden()
    expect(page.locator("#inspector")).to_be_visible()
    page.keyboard.type("1e30")
    page.keyboard.press("Tab")
    expect(page.locator("#editor .problem")).to_contain_text("must lie within")
    expect(page.locator("#edits")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#inspector")).to_be_hidden()


def test_escape_leaves_nothing_to_undo(open_explore):
    explore = open_explore(link=FILTER)
    page = explore.page
    explore.press("Type new weights")
    explore.press("Negate")
    page.get_by_label("Row 1, column 3").click()
    page.keyboard.type("7")
    page.keyboard.press("Escape")
    expect(page.locator("#edits")).to_be_visible()
    page.press("#negate", "ControlOrMeta+z")
    expect(page.locator("#edits")).to_be_hidden()


def test_a_number_that_turns_out_bad_is_taken_back(open_explore, truth):
    explore = open_explore(link=FILTER)
    explore.press("Type new weights")
    field = explore.page.get_by_label("Row 1, column 3")
    field.click()
    explore.page.keyboard.type("7x")
    expect(explore.page.locator("#edits")).to_be_visible()
    explore.page.keyboard.press("Tab")
    expect(explore.page.locator("#editor .problem")).to_contain_text("'7x'")
    expect(explore.page.locator("#edits")).to_be_hidden()
    expect(field).to_have_value("7x")
    assert_shows(explore, bare.stored("lenet"), truth)


def test_a_later_kernel_and_a_dense_units_weights_can_be_edited(open_explore, truth):
    explore, weights = (
        open_explore(link="#layer=conv2&unit=5,0,0&show=filter&v=1"),
        bare.stored("lenet"),
    )
    explore.press("Type new weights")
    explore.page.select_option("#weight-part", "Kernel 3")
    explore.press("All 0")
    weights["conv2.weight"][5, 3] = 0
    assert_shows(explore, weights, truth)
    explore.page.click("[data-layer=fc3] .name button")
    explore.page.get_by_role("radio", name="Weights").check()
    explore.page.select_option("#weight-part", "Weights 75–83")
    expect(explore.page.locator(".weight-fields input")).to_have_count(9)
    explore.page.locator(".weight-fields input").last.fill("50")
    weights["fc3.weight"][7, 83] = 50  # The layer opened on its most active unit.
    logit = bare.lenet(weights, torch.tensor(truth["input"])[None])[0, 7]
    explore.settle()
    assert explore.ledger()["Value"] == pytest.approx(logit.item(), abs=2e-3)


def test_edits_of_the_wrong_shape_in_a_link_are_named_and_left_out(open_explore):
    """tests/js/links.test.js has the other ways of being wrong."""
    explore = open_explore(link=f"#off=pool1,0&weights={packed([['conv1', 0, [1] * 9]])}&v=1")
    expect(explore.notice).to_contain_text("damaged (weights, off)")
    expect(explore.page.locator("#edits")).to_be_hidden()


def test_a_weight_is_shown_whole_or_marked_as_rounded(open_explore):
    weights = packed([["conv1", 2, [12.345, 0.123456789] + [0] * 23]])
    explore = open_explore(link=FILTER.replace("v=1", f"weights={weights}&v=1"))
    explore.press("Type new weights")
    for column, text in enumerate(("12.345", "≈.12")):
        expect(explore.page.get_by_label(f"Row 0, column {column}")).to_have_value(text)
