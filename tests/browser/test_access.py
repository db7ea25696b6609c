"""By keyboard, by touch, by screen reader, and from the back of a room."""

import re

import pytest
from playwright.sync_api import expect


def press(explore, *keys):
    for key in keys:
        explore.page.keyboard.press(key)
    return explore.selected()


def tab_to(explore, selector):
    for _ in range(60):
        explore.page.keyboard.press("Tab")
        if explore.page.evaluate("(s) => document.activeElement.matches(s)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_keys_alone_move_through_units_maps_and_layers_and_into_the_working(explore, truth):
    tab_to(explore, "#cursor")
    expect(explore.page.locator("#keys")).to_be_visible()
    layer, *unit = press(explore, "Enter")
    assert truth[layer][tuple(unit)] == truth["conv1"].max()
    explore.go(layer="conv1", unit="0,14,14")
    assert press(explore, "ArrowRight", "ArrowRight", "ArrowUp") == ("conv1", 0, 13, 16)
    assert press(explore, "Shift+ArrowDown") == ("conv1", 1, 13, 16)
    assert press(explore, "Shift+ArrowUp", "Shift+ArrowUp") == ("conv1", 0, 13, 16)
    assert press(explore, "Shift+ArrowRight", "Shift+ArrowRight") == ("pool1", 0, 6, 8)
    press(explore, "Enter")
    tab_to(explore, ".term")
    assert press(explore, "ArrowDown", "Enter") == ("relu1", 0, 13, 16)
    explore.page.keyboard.press("Space")
    expect(explore.page.get_by_role("button", name="Pause")).to_be_visible()
    explore.page.keyboard.press("Escape")
    expect(explore.page.locator("#inspector")).to_be_hidden()
    expect(explore.page.locator("#cursor")).to_be_focused()


def test_the_prediction_and_the_selected_unit_are_announced(explore, truth):
    statuses = explore.page.get_by_role("status")
    expect(statuses.first).to_contain_text("7")
    explore.page.mouse.click(*explore.spot("fc3", 7))
    expect(statuses.nth(1)).to_have_text(f"fc3, class 7: {truth['fc3'][7]:.3f}")


def test_a_finger_selects_a_unit_and_steps_back(phone):
    phone.page.locator("[data-layer=conv2] canvas").evaluate("(c) => c.scrollIntoView(false)")
    phone.page.touchscreen.tap(*phone.spot("conv2", 645))
    assert phone.selected() == ("conv2", 6, 4, 5)
    expect(phone.page.locator("#inspector-name")).to_be_in_viewport()
    phone.page.get_by_role("button", name="Right").tap()
    assert phone.selected() == ("conv2", 6, 4, 6)
    phone.panel.locator(".term").nth(7).tap()
    layer, _, row, column = phone.selected()
    assert (layer, row, column) == ("pool1", 4 + 1, 6 + 2)
    expect(phone.panel.locator(".winner")).to_be_in_viewport()
    expect(phone.pad).to_be_in_viewport(ratio=1)


def test_presenting_enlarges_the_working_and_marks_and_still_fits(explore):
    def sizes():
        explore.settle()
        stroke = explore.page.evaluate(
            "getComputedStyle(overlay.querySelector('.field')).strokeWidth"
        )
        line = explore.panel.locator(".ledger > *").first.bounding_box()["height"]
        return [float(re.search(r"[\d.]+", stroke)[0]), line]

    explore.go(layer="conv1", unit="2,10,14")
    before = sizes()
    explore.press("Present")
    assert all(now >= 1.25 * then for now, then in zip(sizes(), before, strict=True))
    explore.press("Close")
    explore.settle()
    assert explore.page.evaluate("layers.scrollWidth <= layers.clientWidth")
    assert explore.page.evaluate("document.documentElement.scrollHeight") == 720


def test_presenting_keeps_a_convolutions_result_in_sight(explore):
    explore.go(layer="conv2", unit="6,2,5", present=1)
    expect(explore.panel.locator(".ledger")).to_be_in_viewport(ratio=1)


def test_on_a_phone_following_terms_needs_no_scrolling(phone):
    phone.go(layer="relu2", unit="6,2,5")
    phone.panel.locator(".term").first.tap()
    assert phone.selected()[0] == "conv2"
    expect(phone.panel.locator(".ledger")).to_be_in_viewport(ratio=1)


def test_a_link_on_a_small_projector_opens_on_its_layer_and_working(open_explore):
    explore = open_explore(1024, 768, link="#layer=conv2&unit=6,2,5&present=1&v=1")
    explore.settle()
    expect(explore.page.locator("[data-layer=conv2] canvas")).to_be_in_viewport(ratio=1)
    expect(explore.panel.locator(".numbers").first).to_be_in_viewport(ratio=1)
