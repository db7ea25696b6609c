"""On school Wi-Fi: how much a page fetches, a slow link, and a busy server."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import THREE, on_screen
from benchmarks.wire import Wire, visit
from convscope.web.app import create_app
from tests.support.drivers.explore import Explore, colours
from tests.support.handwriting import drawn, saved
from tests.support.hosting import run_plainly, running

MODELS = ("lenet", "mlp", "resnet-mini")
LATENCY_MS = 150

# In the animation frame that follows each move, whether there is ink 7 units ahead of the pointer,
# where only the newest point reaches. Both the ink and the outline over it are bright in green.
WATCH_INK = """() => {
  window.inked = [];
  let last;
  pad.addEventListener("pointermove", ({ buttons, offsetX, offsetY }) => {
    const at = [offsetX, offsetY].map((n) => (n * pad.width) / pad.clientWidth);
    const step = at.map((n, axis) => n - (last ?? at)[axis]);
    const ahead = at.map((n, axis) => n + (step[axis] / Math.hypot(...step)) * (pad.width / 40));
    const green = () => pad.getContext("2d").getImageData(...ahead, 1, 1).data[1];
    if (buttons) requestAnimationFrame(() => inked.push(green() > 200));
    last = at;
  });
}"""

# The number of tries is tested in tests/js/tasks.test.js.
SKIP_LONG_PAUSES = """() => {
  const later = setTimeout;
  window.setTimeout = (act, delay) => later(act, Math.min(delay, 100));
}"""


def draw_steadily(page):
    """Leaves the pen down. For each move, whether its ink was there in the next frame."""
    page.evaluate(WATCH_INK)
    first, *rest = on_screen(page, THREE)
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
        page.evaluate("new Promise(requestAnimationFrame)")
    return list(page.evaluate("inked"))


@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_a_second_visit_fetches_no_file(new_page, server, language):
    page = new_page(locale=language)
    wire = Wire(page)
    first, again = (visit(page, wire, server.url) for _ in range(2))
    assert any(reply.size for reply in first if "/static/" in reply.url)
    assert {reply.size for reply in again if re.search("/(static|data)/", reply.url)} == {0}


@pytest.mark.parametrize("model", MODELS)
def test_no_request_is_made_until_the_pen_lifts_and_then_nothing_changes(new_page, server, model):
    explore = Explore(new_page(), f"{server.url}?model={model}")
    wire = Wire(explore.page)
    draw_steadily(explore.page)
    assert wire.take() == []
    shown = explore.page.locator("layer-view:visible").evaluate_all(
        "(all) => all.map((one) => one.dataset.layer)"
    )
    before = [explore.cells(name) for name in shown]
    explore.page.mouse.up()
    (reply,) = wire.take()
    assert f"/models/{model}/activations" in reply.url
    for name, cells in zip(shown, before, strict=True):
        np.testing.assert_allclose(explore.cells(name), cells, atol=4, err_msg=name)


def test_on_a_slow_link_the_ink_keeps_up_and_the_last_frame_is_exact(explore, lenet, plain):
    wire = Wire(explore.page)
    wire.delay(LATENCY_MS)
    assert draw_steadily(explore.page) == [True] * (len(THREE) - 1)
    explore.page.mouse.up()
    wire.take()
    strokes = explore.strokes()
    np.testing.assert_allclose(strokes[0]["points"], THREE, atol=1)
    truth = run_plainly(plain, lenet.input({"strokes": strokes}))
    expected = colours(truth["conv2"], explore.limit("conv2"))
    np.testing.assert_allclose(explore.cells("conv2"), expected, atol=4)
    explore.page.mouse.move(*explore.spot("fc3", 3))
    expect(explore.page.locator("#caption")).to_contain_text(f"{truth['fc3'][3]:.3f}")


def test_an_upload_waits_for_a_busy_server_and_drawing_does_not(new_page, client):
    app = create_app(client.app.state.library)
    with running(app) as url:
        explore = Explore(new_page(), url)
        app.state.pool.capacity = 0
        explore.write("2")
        expect(explore.prediction).to_have_text("2")
        with explore.page.expect_response(lambda reply: reply.status == 503):
            explore.upload(saved(drawn("5")))
        app.state.pool.capacity = 1
        expect(explore.prediction).to_have_text("5")
        expect(explore.notice).to_be_hidden()

        app.state.pool.capacity = 0
        explore.page.evaluate(SKIP_LONG_PAUSES)
        explore.upload(saved(drawn("4")), "four.png")
        expect(explore.notice).to_contain_text("four.png was not opened. The server is busy")
        expect(explore.prediction).to_have_text("5")


@pytest.mark.exported
def test_the_icon_is_in_the_page_since_chromium_fetches_it_at_each_change_of_address(explore):
    icon = explore.page.get_attribute("link[rel=icon]", "href")
    assert icon.startswith("data:image/svg+xml,")
    logo = explore.page.locator(".brand img")
    expect(logo).to_have_attribute("src", icon)
    assert logo.evaluate("(logo) => logo.decode().then(() => logo.naturalWidth)") > 0
