"""Panels of working, while the server is slow to answer them."""

import pytest
from playwright.sync_api import expect

from tests.support.drivers.explore import number
from tests.support.drivers.playground import Playground
from tests.support.waiting import frames, hold, wait_for


def test_the_panel_is_busy_until_its_own_answer_comes(served, truth):
    page = served.page
    served.go(layer="conv1", unit="2,10,14")
    held = hold(page, "**/working?*")
    before = page.evaluate("paintings.length")
    page.evaluate("location.hash = 'v=1&layer=conv2&unit=6,4,5'")
    page.wait_for_function(f"() => paintings.length > {before}")
    wait_for(page, held, 1)
    frames(page)
    assert served.panel.get_attribute("aria-busy") == "true"
    held[0].continue_()
    served.settle()
    assert served.value() == pytest.approx(truth["conv2"][6, 4, 5], abs=6e-4)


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


def test_a_large_kernel_on_a_photo_waits_for_the_worker_and_not_the_page(new_page, server):
    play = Playground(new_page(), f"{server.url}playground#tab=picture&example=sharpen&v=1")
    play.switch("Colour")
    held = hold(play.page, "**/worker.js")
    size = play.page.get_by_label("Kernel size", exact=True)
    size.fill("13")
    size.press("Enter")
    wait_for(play.page, held, 1)
    assert play.page.get_attribute("#tab-panel", "aria-busy") == "true"
    held[0].continue_()
    assert play.settle().page.get_attribute("#tab-panel", "aria-busy") == "false"
    assert "13" in play.page.inner_text(".formula")
    expect(play.notice).to_be_hidden()


def test_an_experiment_stays_marked_as_stale_until_its_own_answer_comes(open_served):
    explore = open_served(link="experiments?topic=move")
    page = explore.page
    page.route("**/moved*", lambda route: route.abort())
    page.click("#exactly summary")
    page.fill("#rotate", "20")
    expect(explore.notice).to_contain_text("not answering")
    explore.settle()
    assert page.locator("main.stale").count() == 1
    page.unroute("**/moved*")
    expect(page.locator("main.stale")).to_have_count(0)
    expect(explore.notice).to_be_hidden()


def test_patches_that_failed_are_asked_for_again(explore):
    explore.page.route("**/patches/*", lambda route: route.fulfill(status=500), times=1)
    explore.go(layer="conv1", unit="1,0,0", show="filter")
    expect(explore.page.locator(".patches button")).to_have_count(0)
    explore.go()
    explore.go(layer="conv1", unit="1,0,0", show="filter")
    expect(explore.page.locator(".patches button")).to_have_count(9)
