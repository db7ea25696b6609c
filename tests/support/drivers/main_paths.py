"""The cases that Firefox and WebKit share."""

import pytest

from benchmarks.harness import within
from tests.support.drivers.explore import CELL_BOX, number
from tests.support.handwriting import PATHS
from tests.support.links import EVERY_FIELD


def draw_and_inspect(browser, url, lenet):
    browser.open(f"{url}#sample=mnist-0&v=1")
    assert browser.text("#prediction") == "7"
    assert browser.box("#outdated")["height"] == 0
    browser.value("addEventListener('painted', ({ detail }) => (window.scene = detail.scene))")
    for path in PATHS["4"]:
        browser.drag(within(browser.box("#pad"), path))
    assert browser.text("#prediction") == "4"
    expected = lenet.layers({"strokes": browser.value("window.scene.strokes")})["conv2"]
    left, top, side = browser.value(f"({CELL_BOX})(['conv2', 'maps', 645])")
    browser.drag([(left + side / 2, top + side / 2)])
    assert browser.text("#inspector-name") == "conv2"
    assert number(browser.text("#inspector-value")) == pytest.approx(expected[6, 4, 5], abs=6e-4)


def open_a_whole_link(browser, url):
    browser.open(url + EVERY_FIELD)
    assert browser.text("#inspector-name") == "conv2"
    has_webgl = browser.value("!!document.createElement('canvas').getContext('webgl2')")
    assert browser.each("[name=view]:checked", "value") == ["3d" if has_webgl else "flat"]
    assert browser.each("#stage-notice", "hidden") == [has_webgl]
    assert browser.text("#prediction").isdigit()
    assert "Each kernel slides" in browser.text("#panel")
    assert browser.each("#notice", "hidden") == [True]


def store_and_remove_a_run(browser, url):
    browser.open(f"{url}train#network=tiny&v=1")
    browser.click("#step")
    assert browser.text("#seen") == "32"
    browser.open(f"{url}train")
    assert browser.each("#runs .note", "textContent") == ["32"]
    browser.value("document.querySelector('#runs .icon-button').click()")
    assert browser.text("#seen") == "0"
    browser.open(f"{url}train")
    assert browser.each("#runs .note", "textContent") == []
    assert browser.each("#message", "hidden") == [True]
