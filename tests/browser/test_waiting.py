"""Panels of working, while the server is slow to answer them."""

import pytest
from playwright.sync_api import expect

from tests.browser.explore import number
from tests.browser.playground.driver import Playground
from tests.browser.waiting import frames, hold, wait_for


def test_the_panel_is_busy_until_its_own_answer_comes(explore, truth):
    page = explore.page
    explore.go(layer="conv1", unit="2,10,14")
    held = hold(page, "**/working?*")
    before = page.evaluate("paintings.length")
    page.evaluate("location.hash = 'v=1&layer=conv2&unit=6,4,5'")
    page.wait_for_function(f"() => paintings.length > {before}")
    wait_for(page, held, 1)
    frames(page)
    assert explore.panel.get_attribute("aria-busy") == "true"
    held[0].continue_()
    explore.settle()
    assert explore.value() == pytest.approx(truth["conv2"][6, 4, 5], abs=6e-4)


def test_filters_passed_during_a_search_for_patches_hold_no_connection(explore, server):
    """A browser has six connections to a server, and drawing needs one."""
    page = explore.page
    held = hold(page, "**/patches/*")
    for index in range(8):
        before = page.evaluate("explained")
        page.evaluate(f"location.hash = 'layer=conv2&unit={index},0,0&show=filter&v=1'")
        page.wait_for_function(f"() => explained > {before}")
    assert len(held) == 1
    held[0].continue_()
    wait_for(page, held, 2)
    patches = page.locator(".patches button")
    expect(patches).to_have_count(0)
    held[1].continue_()
    expect(patches).to_have_count(9)
    last = page.request.get(f"{server.url}api/v1/models/lenet/layers/conv2/patches/7").json()
    assert [number(text) for text in patches.all_inner_texts()] == pytest.approx(
        [patch["value"] for patch in last["patches"]], abs=6e-4
    )
    assert len(held) == 2


def test_the_playground_is_busy_until_the_last_cell_chosen_is_explained(new_page, server):
    play = Playground(new_page(), f"{server.url}playground#v=1&example=no-flip")
    held = hold(play.page, "**/convolve")
    play.cell("Output", 0, 1).click()
    wait_for(play.page, held, 1)
    play.cell("Output", 1, 0).click()
    held[0].continue_()
    wait_for(play.page, held, 2)
    assert play.working.get_attribute("aria-busy") == "true"
    held[1].continue_()
    play.page.unroute("**/convolve")
    assert play.sums()[0] == "4×1 + 5×2 + 7×3 + 8×4"
