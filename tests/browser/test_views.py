"""Hidden layers, colour scales, and rest."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.drivers.explore import colours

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


def test_a_hidden_layer_leaves_both_views_and_edges_reach_past_it(explore):
    explore.unfold()
    explore.page.click("#open-menu")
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
    expect(explore.page.locator(".labels .layer")).to_have_count(12)


def test_one_scale_for_the_network_or_one_for_each_map(explore, truth):
    explore.choose_scale("network")
    explore.settle()
    limit = explore.limit("conv1")
    assert limit == explore.limit("fc3") == np.ceil(np.abs(truth["fc3"]).max())
    assert np.abs(explore.cells("conv2") - colours(truth["conv2"], limit)).max() <= 3

    explore.choose_scale("map")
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
