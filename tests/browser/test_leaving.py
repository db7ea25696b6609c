"""A page that is left before it has opened still hands on what it was given."""

from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error, expect

from convscope.pictures.png import png
from tests.support.drivers.navigation import open_tools
from tests.support.waiting import frames, hold, wait_for


@contextmanager
def still_opening(page):
    """Goes on to the Experiments page, whose samples arrive only after the block."""
    held = hold(page, "**/samples?*", times=1)
    page.get_by_role("link", name="Experiments").click()
    wait_for(page, held, 1)
    yield
    with suppress(Error):  # A change of language leaves at once.
        frames(page)
    held[0].continue_()


def test_a_drawing_and_presenting_go_on_to_another_topic(explore):
    explore.write("4")
    explore.press("Present")
    strokes = explore.address()["strokes"]
    with still_opening(explore.page):
        explore.page.locator("a[href*='topic=why']").click(no_wait_after=True)
    explore.page.wait_for_url("**topic=why*")
    expect(explore.prediction).to_have_text("4")
    assert explore.address().items() >= {"strokes": strokes, "present": "1"}.items()


@pytest.mark.parametrize(
    ("control", "arrived"),
    [
        ("a[href*='topic=why']", "[aria-current][href*='topic=why']"),
        ("#language", ":root:lang(zh)"),
    ],
)
def test_an_upload_goes_on(explore, model, control, arrived):
    explore.upload(png(model.samples["mnist-1"].pixels))
    expect(explore.prediction).to_have_text("2")
    with still_opening(explore.page):
        explore.page.locator(control).dispatch_event("click")
    expect(explore.page.locator(arrived)).to_have_count(1)
    expect(explore.prediction).to_have_text("2")


def test_a_drawing_goes_on_to_another_model(explore):
    page = explore.page
    explore.write("4")
    strokes = explore.address()["strokes"]
    held = hold(page, "**/samples?*", times=1)
    page.reload()
    wait_for(page, held, 1)
    page.select_option("#model", "mlp")
    frames(page)
    held[0].continue_()
    page.wait_for_url("**model=mlp*")
    expect(explore.prediction).to_have_text("4")
    assert explore.address()["strokes"] == strokes


def test_a_model_that_fails_to_open_can_be_left(explore):
    page = explore.page
    page.route(
        "**/lenet/samples?*", lambda route: route.fulfill(status=404, json={"detail": "Gone"})
    )
    page.reload()
    expect(explore.notice).to_be_visible()
    page.select_option("#model", "mlp")
    page.wait_for_url("**model=mlp*")
    open_tools(page)
    expect(page.get_by_role("button", name="Sample 2")).to_be_visible()
