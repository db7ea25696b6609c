"""The page runs a small network itself, and never shows maps that are not the server's."""

import numpy as np
import pytest
from playwright.sync_api import expect
from torch import nn

from benchmarks.harness import draw
from convscope.web.app import create_app
from convscope.web.pages.networks import network_file
from convscope.zoo.library import Library
from convscope.zoo.model import Model
from tests.support.drivers.explore import Explore, colours
from tests.support.handwriting import PATHS
from tests.support.hosting import hosting, run_plainly, running
from tests.support.sweeps import swept
from tests.support.waiting import frames, hold, wait_for

WEIGHTS = "**/data/lenet/*"


def requests_of(page, part=""):
    """Those to come, apart from scripts."""
    asked = []
    page.on(
        "request",
        lambda one: "/static/" not in one.url and part in one.url and asked.append(one.url),
    )
    return asked


def assert_shows(explore, truth):
    explore.settle()
    expected = colours(truth["conv2"], explore.limit("conv2"))
    np.testing.assert_allclose(explore.cells("conv2"), expected, atol=4)


def test_drawing_inspecting_and_editing_carry_on_with_the_server_stopped(
    new_page, client, lenet, plain, truth
):
    with running(create_app(client.app.state.library)) as url:
        explore = Explore(new_page(), url)
    page = explore.page
    page.mouse.click(*explore.spot("conv2", 645))
    assert explore.selected() == ("conv2", 6, 4, 5)
    assert explore.value() == pytest.approx(truth["conv2"][6, 4, 5], abs=6e-4)
    explore.write("5")
    expect(explore.prediction).to_have_text("5")
    drawn = run_plainly(plain, lenet.input({"strokes": explore.strokes()}))
    assert explore.value() == pytest.approx(drawn["conv2"][6, 4, 5], abs=6e-4)
    assert_shows(explore, drawn)
    explore.choose("Layer")
    expect(explore.panel.locator(".histogram")).to_be_visible()
    explore.choose("Filter")
    explore.press("Switch off")
    explore.settle()
    assert np.ptp(explore.cells("conv2")[6], axis=(0, 1)).max() == 0
    expect(page.locator("#edits")).to_contain_text("not answering")  # It lacks the sample digits.
    expect(explore.notice).to_be_hidden()


def test_working_histograms_and_edits_ask_the_api_nothing(explore, lenet):
    asked = requests_of(explore.page, "/api/")
    explore.go(layer="conv2", unit="6,4,5")
    explore.go(layer="fc1", unit="3", show="layer")
    explore.go(layer="conv1", unit="2,9,9", show="filter", off="conv1,2")
    score = lenet.post("accuracy", {"edits": [{"layer": "conv1", "filter": 2, "off": True}]}).json()
    expect(explore.page.locator("#accuracy")).to_contain_text(f"digits: {score['correct'] / 10}%")
    assert asked == []


@pytest.mark.parametrize(
    ("topic", "slider", "value"),
    [("move", "#rotate", "20"), ("train", "#snapshot", "3"), ("why", None, None)],
)
def test_an_experiments_controls_ask_for_nothing(open_explore, topic, slider, value):
    explore = open_explore(link=f"experiments?topic={topic}")
    page, asked = explore.page, requests_of(explore.page)
    if topic == "move":
        page.click("#exactly summary")
    before = page.inner_text(".topic")
    page.fill(slider, value) if slider else page.select_option("#target", "5")
    explore.settle()
    assert page.inner_text(".topic") != before
    assert asked == []


def test_long_work_in_the_page_shows_progress_and_can_be_stopped(open_explore):
    page = open_explore(link="#layer=conv1&unit=2,9,9&show=filter&v=1").page
    with page.expect_event("load"):
        page.select_option("#model", "resnet-mini")
    page.wait_for_function("() => paintings.length")
    page.evaluate("location.hash = 'off=conv1,2&v=1'")
    page.wait_for_function("() => document.querySelector('#edits progress')?.value > 0")
    page.get_by_role("button", name="Stop").click()
    page.evaluate("settled()")
    expect(page.locator("#edits")).to_contain_text("Stopped.")
    expect(page.locator("#accuracy")).to_be_empty()


def test_the_first_maps_and_the_pen_do_not_wait_for_the_weights(new_page, server):
    page = new_page()
    held = hold(page, WEIGHTS)
    page.goto(server.url)
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    draw(page, PATHS["3"][0], lift=False)
    expect(page.get_by_test_id("prediction")).to_have_text("3")
    assert len(held) == 1


def test_a_new_stroke_does_not_wait_for_the_servers_answer_to_the_last(explore):
    held = hold(explore.page, "**/activations*")
    explore.write("7")
    wait_for(explore.page, held, 1)
    explore.press("Clear")
    draw(explore.page, PATHS["3"][0], lift=False)
    expect(explore.prediction).to_have_text("3")
    held[0].continue_()
    explore.settle()
    frames(explore.page)
    assert explore.prediction.inner_text() == "3"


@pytest.mark.parametrize("fault", [swept("missing"), swept("cut short"), "stale"])
def test_wrong_weights_leave_the_work_to_the_server(new_page, server, model, lenet, plain, fault):
    replies = {
        "missing": {"status": 404},
        "cut short": {"body": network_file(model).packed[:-4]},
        "stale": {"body": network_file(model, model.steps[5]).packed},
    }
    page = new_page()
    page.route(WEIGHTS, lambda route: route.fulfill(**replies[fault]))
    explore = Explore(page, server.url)
    asked = requests_of(page, "/activations")
    draw(page, PATHS["3"][0], lift=False)
    assert_shows(explore, run_plainly(plain, lenet.input({"strokes": explore.strokes()})))
    assert len(asked) > 1
    expect(explore.notice).to_be_hidden()


def test_a_stale_copy_in_the_cache_is_replaced(new_page, server, model):
    page = new_page()
    page.route(WEIGHTS, lambda route: route.fulfill(body=network_file(model, 0).packed), times=1)
    explore, asked = Explore(page, server.url), requests_of(page)
    draw(page, PATHS["3"][0], lift=False)
    expect(explore.prediction).to_have_text("3")
    assert asked == []


def test_a_server_that_restarts_with_other_weights_takes_over(new_page, client, model, lenet):
    with running(create_app(client.app.state.library)) as url:
        explore = Explore(new_page(), url)
    early = Model("lenet", "Early", model.network(model.steps[4]), model.input_spec, model.classes)
    with running(create_app(Library([early])), int(url.split(":")[2].strip("/"))):
        explore.write("7")
        expect(explore.notice).to_contain_text("other weights")
        draw(explore.page, PATHS["1"][0], lift=False)
        assert_shows(explore, lenet.layers({"strokes": explore.strokes()}, step=model.steps[4]))


def test_a_model_with_an_unknown_operation_uses_the_server(new_page):
    with hosting(nn.LocalResponseNorm(3), nn.Flatten(), nn.Linear(1024, 10)) as url:
        page = new_page()
        weights, readings = requests_of(page, "/data/"), requests_of(page, "/activations")
        explore = Explore(page, url)
        draw(page, PATHS["3"][0], lift=False)
        explore.settle()
        assert explore.input().any()
        assert (weights, len(readings) > 2) == ([], True)


@pytest.mark.parametrize("lost", [swept("**/data/digits*"), "**/worker.js"])
def test_long_work_that_cannot_load_goes_to_the_server(explore, lost):
    explore.page.context.route(lost, lambda route: route.abort())
    asked = requests_of(explore.page, "/accuracy")
    explore.go(off="conv1,2")
    explore.page.context.unroute(lost)
    expect(explore.page.locator("#accuracy")).to_contain_text("Accuracy on")
    assert len(asked) == 2


def test_only_the_first_working_waits_for_slow_weights(new_page, server):
    page = new_page()
    hold(page, WEIGHTS)
    page.goto(f"{server.url}#layer=conv1&unit=2,9,9&v=1")
    expect(page.locator("#panel .ledger")).to_be_visible()
    page.evaluate(
        "() => { window.setTimeout = () => 0 }"
    )  # Nothing that waits for a time ends now.
    with page.expect_request("**/working?unit=2,9,10"):
        page.evaluate("location.hash = 'layer=conv1&unit=2,9,10&v=1'")
