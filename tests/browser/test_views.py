"""The 3D view, hidden layers, colour scales, and rest."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.explore import colours

# What the page has asked the browser to call later, and has not yet had called or cancelled.
WATCH_WAKING = """
  window.waiting = new Set();
  window.wakings = 0;
  for (const [start, stop, repeats] of [
    ["requestAnimationFrame", "cancelAnimationFrame"],
    ["setTimeout", "clearTimeout"],
    ["setInterval", "clearInterval", true],
  ]) {
    const [begin, end] = [window[start], window[stop]];
    window[start] = (callback, ...rest) => {
      const id = begin((...given) => {
        wakings++;
        if (!repeats) waiting.delete(start + id);
        callback(...given);
      }, ...rest);
      waiting.add(start + id);
      return id;
    };
    window[stop] = (id) => (waiting.delete(start + id), end(id));
  }
"""


def camera(explore):
    numbers = map(float, explore.address()["camera"].split(","))
    return dict(zip(("yaw", "pitch", "zoom", "x", "y"), numbers, strict=True))


def middle(explore):
    box = explore.page.locator("#space canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, x, y, dx, dy, button="left"):
    page.mouse.move(x, y)
    page.mouse.down(button=button)
    page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up(button=button)


def test_the_mouse_turns_pans_and_zooms_and_a_drag_selects_nothing(explore):
    explore.go(view="3d", camera="0,0,1,0,0")
    page, (x, y) = explore.page, middle(explore)
    before = explore.screen()
    drag(page, x, y, 100, 40)
    assert camera(explore) == {"yaw": 35, "pitch": 14, "zoom": 1, "x": 0, "y": 0}
    assert (explore.screen() != before).any()
    expect(page.locator("#inspector")).to_be_hidden()
    drag(page, x, y, -60, 0, "right")
    assert camera(explore)["x"] < 0
    page.mouse.wheel(0, -300)
    assert camera(explore)["zoom"] > 1.5
    explore.press("Reset the view (0)")
    assert "camera" not in explore.address()


def test_keys_turn_pan_and_zoom(explore):
    explore.go(view="3d", camera="0,0,1,0,0")
    explore.page.focus("#cursor")
    for key in ("d", "w", "Shift+S", "+"):
        explore.page.keyboard.press(key)
    moved = camera(explore)
    assert np.sign([moved[name] for name in ("yaw", "pitch", "x", "y")]).tolist() == [1, -1, 0, 1]
    assert moved["zoom"] == 1.25


def test_one_finger_turns_and_two_zoom_without_scrolling_the_page(phone):
    phone.go(view="3d", camera="0,0,1,0,0")
    phone.page.locator("#space").scroll_into_view_if_needed()
    x, y = middle(phone)
    scrolled = phone.page.evaluate("scrollY")
    send = phone.page.context.new_cdp_session(phone.page).send

    def touch(*moments):
        for i, fingers in enumerate([*moments, []]):
            kind = "touchMove" if i and fingers else "touchStart" if fingers else "touchEnd"
            points = [{"x": x + dx, "y": y + dy, "id": n} for n, (dx, dy) in enumerate(fingers)]
            send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch([(0, 0)], [(20, 30)], [(40, 60)])
    assert camera(phone) == {"yaw": 14, "pitch": 21, "zoom": 1, "x": 0, "y": 0}
    touch([(-30, 0), (30, 0)], [(-60, 0), (60, 0)], [(-90, 0), (90, 0)])
    assert camera(phone)["zoom"] == pytest.approx(3, abs=0.05)
    assert phone.page.evaluate("[scrollY, visualViewport.scale]") == [scrolled, 1]


@pytest.mark.parametrize("angles", ["-20,30", "150,-40"])
def test_in_3d_hover_and_click_find_the_unit_that_is_marked_there(explore, angles):
    explore.go(view="3d", camera=f"{angles},1,0,0", layer="conv2", unit="6,4,5")
    (marked,) = explore.path(".selected.halo")
    explore.go(view="3d", camera=f"{angles},1,0,0", layer="conv2", unit="6,0,0", show="filter")
    assert explore.path(".edges path") == []
    explore.page.mouse.move(*marked.mean(axis=0))
    assert len(explore.path(".edges path")) == 150
    assert len(explore.path(".field.halo")) == 3 * 6 + 1
    explore.page.mouse.click(*marked.mean(axis=0))
    assert explore.selected() == ("conv2", 6, 4, 5)


def test_a_hidden_layer_leaves_both_views_and_edges_reach_past_it(explore):
    explore.page.get_by_text("Layers", exact=True).click()
    for name in ("relu1", "flatten"):
        explore.page.get_by_role("checkbox", name=name).uncheck()
    explore.page.keyboard.press("Escape")
    expect(explore.page.locator("layer-view:visible")).to_have_count(12)
    explore.page.mouse.click(*explore.spot("pool1", 0))
    explore.settle()
    starts = sorted(edge[0].tolist() for edge in explore.path(".edges path"))
    expected = sorted(explore.spot("conv1", at) for at in (0, 1, 28, 29))
    np.testing.assert_allclose(starts, expected, atol=0.1)
    explore.choose("3D")
    explore.settle()
    expect(explore.page.locator("layer-view:visible")).to_have_count(12)
    assert len(explore.path(".field.halo")) == 2  # On conv1 and the input.


def test_one_scale_for_the_network_or_one_for_each_map(explore, truth):
    explore.page.select_option("#scale", "network")
    explore.settle()
    limit = explore.limit("conv1")
    assert limit == explore.limit("fc3") == np.ceil(np.abs(truth["fc3"]).max())
    assert np.abs(explore.cells("conv2") - colours(truth["conv2"], limit)).max() <= 3

    explore.page.select_option("#scale", "map")
    for index, plane in enumerate(truth["conv2"]):
        explore.page.mouse.move(*explore.spot("conv2", 100 * index))
        explore.settle()
        limit = explore.limit("conv2")
        assert 1 <= limit / np.abs(plane).max() < 1.1
        assert np.abs(explore.cells("conv2")[index] - colours(plane, limit)).max() <= 3


@pytest.mark.parametrize("view", ["flat", "3d"])
def test_at_rest_no_code_runs(explore, view):
    explore.page.add_init_script(WATCH_WAKING)
    explore.page.reload()
    explore.settle()
    explore.go(view=view, layer="conv2", unit="6,4,5")
    # A request in flight would keep it from settling, and with nothing waiting, no code can run.
    deadline = time.monotonic() + 15
    while explore.page.evaluate("waiting.size"):
        assert time.monotonic() < deadline, "timers or frames keep coming"
    assert explore.page.evaluate("wakings") > 0
    assert explore.page.evaluate("document.getAnimations().length") == 0
