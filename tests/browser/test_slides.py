"""A first look, a clicker, and a frame."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.drivers.navigation import open_tools, share_more
from tests.support.sweeps import swept
from tests.support.waiting import settle


@pytest.mark.parametrize("scale", [swept(1), 3])
def test_a_phones_first_screen_has_the_pad_the_answer_and_maps(open_explore, truth, scale):
    explore = open_explore(390, 844, has_touch=True, is_mobile=True, device_scale_factor=scale)
    for part in (explore.pad, explore.prediction, explore.page.get_by_test_id("map").first):
        expect(part).to_be_in_viewport(ratio=1)
    assert explore.box("conv1", 0)[2] * 28 >= 56
    # A first tap on an empty corner of a map opens that map's strongest unit.
    explore.page.touchscreen.tap(*explore.spot("conv1", 3 * 28 * 28 + 2 * 28 + 2))
    assert explore.selected()[1:] == (3, *np.unravel_index(truth["conv1"][3].argmax(), (28, 28)))


def test_details_keep_the_plain_titles_and_fold_the_minor_layers(explore, truth):
    page = explore.page
    pool = "Keep the strongest"
    titles = ["Pixels", "Find edges", pool, "Find shapes", pool, "Weigh the evidence", "Vote"]
    explore.show_details()
    expect(page.locator("#layers .stage-title")).to_have_text(titles)
    expect(page.locator(".colour-key:visible")).to_contain_text("a match")
    expect(page.locator(".minor")).to_have_text(["relu1", "relu2", "flatten", "relu3", "relu4"])
    explore.press("Show relu2")
    assert explore.address()["hide"] == "relu1,flatten,relu3,relu4"
    explore.press("relu2")
    explore.choose("Unit")
    assert truth["relu2"][explore.selected()[1:]] == truth["relu2"].max()


@pytest.mark.exported
def test_share_gives_a_frame_that_shows_the_view_alone(open_explore, site):
    explore = open_explore(link="#layer=pool1&unit=3,8,7&present=1&v=1")
    explore.write("4")
    page = explore.page
    share_more(page)
    explore.choose("Whole view")
    expect(page.locator("#frame-code")).to_have_value(re.compile("^<iframe .*embed=1"))
    code = page.input_value("#frame-code")
    page.goto(f"{site.url}credits.txt" if site.prefix else f"{site.url}healthz")
    page.set_content(code)
    first = page.frame_locator("iframe")
    expect(first.get_by_test_id("prediction")).to_have_text("4")
    expect(first.locator("#inspector-name")).to_have_text("pool1")
    expect(first.locator(".masthead, #notice").locator("visible=true")).to_have_count(0)
    length = page.evaluate("history.length")
    open_tools(first)
    first.get_by_role("button", name="Sample 2").click()
    expect(first.get_by_test_id("prediction")).to_have_text("2")
    settle(page.frames[1])
    assert "embed=1" in page.frames[1].evaluate("location.hash")
    assert page.evaluate("history.length") == length


def test_a_clicker_goes_through_a_lessons_figures_and_on_to_the_next(new_page, server):
    page = new_page()
    page.goto(f"{server.url}learn?lesson=fields")
    settle(page)
    page.click("#present")
    keys = ("PageDown", "PageDown", "PageUp", "Shift")
    for name, key in zip(("field", "meet", "pipeline", "meet"), keys, strict=True):
        expect(page.locator(".live:visible")).to_have_attribute("data-figure", name)
        settle(page)
        page.keyboard.press(key)
    page.click("#present")
    expect(page.locator("[data-figure=meet]")).to_be_in_viewport(ratio=0.9)
    page.click("#share")
    expect(page.locator("#frame-code")).to_have_value(re.compile("figure=meet"))
