"""Where the page's kernels run: on the main thread, in the worker, or nowhere."""

import platform
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import RETURNING, THREE, draw, launch_chromium
from convscope.web.pages.contents import LESSONS
from tests.support.drivers.explore import Explore
from tests.support.drivers.train import TRAINING, Train
from tests.support.waiting import settle

LACKS = "This needs WebAssembly with SIMD"


@pytest.fixture(scope="module")
def without_simd(browser):
    """V8 offers no SIMD on a processor without SSE4.1. On others, it is given no WebAssembly."""
    playwright = SimpleNamespace(chromium=browser.browser_type)
    flag = "--no-enable-sse4-1" if platform.machine() in ("x86_64", "AMD64") else "--jitless"
    old = launch_chromium(playwright, "--disable-gpu", f"--js-flags={flag}")
    faults = []
    with old.new_context(accept_downloads=True) as context:
        context.add_init_script(RETURNING)
        context.on("weberror", lambda thrown: faults.append(thrown.error))
        yield context
    old.close()
    assert faults == []


def test_without_simd_the_server_answers_for_explore(without_simd, server, truth):
    explore = Explore(without_simd.new_page(), f"{server.url}#layer=conv2&unit=6,4,5&v=1")
    assert explore.value() == pytest.approx(truth["conv2"][6, 4, 5], abs=6e-4)
    explore.write("5")
    expect(explore.prediction).to_have_text("5")
    expect(explore.notice).to_be_hidden()


def test_without_simd_train_says_so_and_keeps_the_work(without_simd, server):
    train = Train(without_simd.new_page(), f"{server.url}train")
    train.open(TRAINING)
    train.press("One batch")
    expect(train.status).to_contain_text(LACKS)
    train.reload()
    expect(train.seen).to_have_text("320")
    expect(train.page.locator("#classes input").last).to_have_value("叉")


def test_without_simd_the_playground_and_the_lessons_say_so(without_simd, server):
    page = without_simd.new_page()
    page.goto(f"{server.url}playground")
    expect(page.get_by_text(LACKS)).to_be_visible()
    told = set()
    for lesson in LESSONS:
        page.goto(f"{server.url}learn?lesson={lesson}")
        settle(page)
        if page.get_by_text(LACKS).count():
            told.add(lesson)
    assert {"convolution", "stride", "overfitting"} <= told
    assert "dense" not in told


def test_without_simd_an_export_says_so(without_simd, export):
    page = without_simd.new_page()
    page.goto(export.url)
    settle(page)
    draw(page, THREE)
    expect(page.get_by_test_id("notice")).to_contain_text(LACKS)


SENT = """
  window.sent = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    sent.push(message.name === "answer" ? message.given[1] : message.name);
    postMessage.call(this, message, ...rest);
  };
"""


def test_only_a_network_that_does_not_fit_in_a_frame_runs_in_the_worker(new_page, server, pulled):
    page = new_page()
    page.add_init_script(SENT)
    Explore(page, f"{server.url}?model=resnet-mini").write("5")
    assert page.evaluate("sent") == []
    model = pulled("mobilenet").load()
    explore = Explore(page, f"{server.url}?model=mobilenet")
    asked = []
    page.on("request", lambda one: "/api/" in one.url and asked.append(one.url))
    explore.go(layer="layer2.0.depthwise", unit="6,20,25")
    values = model.read(model.fit_sample(next(iter(model.held.values())))).values
    expected = values["layer2.0.depthwise"][6, 20, 25]
    np.testing.assert_allclose(explore.value(), expected, atol=6e-4)
    assert {"activations", "working"} <= set(page.evaluate("sent"))
    assert asked == []
