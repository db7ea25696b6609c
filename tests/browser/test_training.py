"""The Train page. Its arithmetic is tested without a browser, in tests/engine."""

from base64 import b64encode

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

from benchmarks.harness import serving
from convscope import Client
from tests.engine.test_training import module_of
from tests.support.drivers.explore import Explore, number
from tests.support.drivers.pen import write
from tests.support.drivers.train import FILES, OWN, QUICK, Train, classes, rename, seen
from tests.support.measuring import overlaps, scrolling, violations
from tests.support.waiting import settle


@pytest.fixture
def open_train(new_page, site):
    """Each page has a browser's storage to itself."""

    def open_(link=QUICK, *size, **options):
        url = link if "://" in link else f"{site.url}train{link}"
        return Train(new_page(*size, accept_downloads=True, **options), url)

    return open_


def test_the_first_screen_has_start_and_the_figure_and_the_rest_is_one_press_away(open_train):
    train = open_train("#shuffle=1&augment=0&v=1")
    page = train.page
    for width, height in ((390, 664), (1440, 860), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        for part in ("h1", "#start", "#kernels", "#maps", "#accuracy", "#accuracy-chart svg"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    folded = page.locator("#settings, #ready, #loss-chart, #runs, #confusion, #batch, #save-work")
    expect(folded.locator("visible=true")).to_have_count(0)
    chosen = "LeNet · Adam · Rate 0.01 · Augmentation off · Shuffled pixels"
    expect(page.locator("#chosen")).to_have_text(chosen)
    train.press("One batch")
    train.unfold("choosing", "closer", "keeping")
    train.press("Ready experiments")
    expect(folded.locator("visible=true")).to_have_count(7)
    assert violations(page) == []
    page.keyboard.press("Escape")
    page.click("#present")
    settle(page)
    expect(page.locator("#confusion")).to_be_in_viewport(ratio=0.99)
    assert (overlaps(page), scrolling(page)) == ([], [])


def test_on_a_phone_own_classes_appear_in_sight_and_long_names_are_whole(open_train):
    train = open_train(QUICK, 390, 664, has_touch=True, is_mobile=True)
    page = train.page
    page.get_by_role("radio", name="My own classes").check()
    for part in ("#pad", "#classes li:first-child", "#classes li:last-child"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("scrollY") == 0
    train = Train(page, page.url.split("#")[0] + OWN)
    for index, name in enumerate(("Women’s handwritten zero", "一个写得很潦草的阿拉伯数字四")):
        rename(train, index + 1, name)
        train.add(index, "04"[index], 3)
    train.unfold("closer")
    names = page.locator("#classes input, #confusion th, #confusion th span")
    expect(names).to_have_count(10)
    is_cut = "(one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight + 3"
    assert names.evaluate_all(f"(all) => all.filter({is_cut}).map((one) => one.outerHTML)") == []
    assert scrolling(page, ["Width"]) == []


def test_what_was_trained_answers_alike_in_the_page_in_pytorch_and_served(
    open_train, tmp_path, truth
):
    train = open_train("#network=residual&length=2000&v=1")
    assert number(train.run().rstrip("%")) > 70
    for name in FILES:
        (tmp_path / name).write_bytes(train.download(name))
    module = module_of((tmp_path / "net.py").read_text(), b64encode(train.download(FILES[1])))
    expected = module(torch.tensor(truth["input"])[None])[0].softmax(0).detach().numpy()
    command = train.page.inner_text("#command").split()
    with serving(command, folder=tmp_path) as server, Client(server.url) as client:
        served = client.predict(truth["input"]).probabilities
    np.testing.assert_allclose(served, expected, atol=1e-5)
    train.page.click("#explore")
    train.page.wait_for_url("**model=yours*")
    explore = Explore(train.page, train.page.url)
    for label in np.argsort(expected)[-3:]:
        explore.go(layer="softmax", unit=label)
        assert explore.value() == pytest.approx(expected[label], abs=6e-4)
    explore.go(layer="conv1", unit="2,3,3", show="filter")
    expect(explore.page.locator("#inspector")).to_contain_text("What excites it most")
    explore.go(label=3)
    explore.press("Take one step")
    expect(explore.page.locator("#backward .loss")).to_contain_text("→")


def test_a_run_that_is_paused_reloaded_and_linked_to_ends_the_same(open_train):
    train = open_train()
    train.set(count=300)
    train.press("One batch")
    expect(train.seen).to_have_text("32")
    expect(train.page.locator("#batch canvas")).to_have_count(32)
    train.page.click("#start")
    expect(train.seen).not_to_have_text("32")
    train.press("Pause")
    paused_at = train.seen.inner_text()
    train.reload()
    expect(train.seen).to_have_text(paused_at)
    train.run()
    other = open_train(train.page.url)
    expect(other.seen).to_have_text("0")
    other.run()
    assert train.download(FILES[1]) == other.download(FILES[1])
    train.press("Reset")
    expect(train.seen).to_have_text("0")
    expect(train.runs).to_have_count(1)


def test_runs_overlay_and_back_returns_to_the_earlier_one(open_train):
    train = open_train("#network=dense&length=2000&v=1")
    first = train.run()
    train.set(rate=0.0001)
    assert train.run() != first
    expect(train.runs).to_have_text(["2. Dense · Rate 0.0001", "1. Dense · Rate 0.01"])
    expect(train.page.locator("#loss-chart .series:has(circle)")).to_have_count(4)
    train.page.go_back()
    expect(train.page.locator("#accuracy")).to_have_text(first)
    train.unfold("closer")
    cell = train.page.locator("#confusion button").first
    cell.click()
    read = cell.get_attribute("data-cell").split(",")[1]
    train.page.locator(".mistakes button:has(img, canvas)").first.click()
    expect(train.page.get_by_test_id("prediction")).to_have_text(read)


@pytest.mark.sweep
def test_a_ready_experiment_says_what_it_showed_and_keeps_that_when_pressed_again(tabs, server):
    train = Train(tabs.new_page(), f"{server.url}train{QUICK}")
    train.try_ready("overfitting")
    expect(train.status).to_contain_text(f"and {train.finish()} of the held-out ones")
    expect(train.status).to_contain_text("it is overfitting")
    assert violations(train.page) == []
    findings, weights = train.status.inner_text(), train.download(FILES[1])
    train.set(network="tiny")
    train.try_ready("overfitting")
    assert seen(train) == ["5,024"]
    expect(train.status).to_have_text(findings)
    assert train.download(FILES[1]) == weights
    linked = Train(tabs.new_page(), f"{server.url}train#classic=overfitting&seed=1&v=1")
    assert seen(linked) == ["0", "5,024"]


def test_a_network_that_is_too_large_is_refused_and_nothing_is_lost(open_train):
    train = open_train("#network=dense&length=2000&v=1")
    train.press("One batch")
    train.unfold("choosing", "editing")
    field = train.page.get_by_role("textbox", name="Units")
    field.fill("9000")
    field.press("Enter")
    expect(train.status).to_contain_text("the page trains 1,500,000 at most")
    expect(train.page.locator("#start")).to_be_disabled()
    train.runs.click()
    expect(train.seen).to_have_text("32")


def test_ones_own_classes_are_learned_kept_saved_and_opened(open_train):
    train = open_train("#network=frozen&data=own&length=2000&v=1")
    expect(train.page.locator("#bars")).to_be_hidden()
    name = train.page.get_by_label("Name of class 1")
    name.fill(" <b>圈</b> ")
    train.add(0, "0", 3)
    expect(train.status).to_contain_text("“cross” has no drawings yet")
    train.page.locator("#classes .add").last.click()
    expect(train.message).to_contain_text("The pad is empty")
    expect(train.page.locator("#pad-hint")).to_have_text("Draw here")
    train.add(1, "4", 3)
    assert train.run() == "100.0%"
    write(train.page, "0")
    prediction = train.page.get_by_test_id("prediction")
    expect(prediction).to_have_text("<b>圈</b>")
    weights, saved = train.download(FILES[1]), train.download("Save to a file")

    train.open(saved[:-9])
    expect(train.message).to_contain_text("mine.convscope was not opened. It is damaged")
    train.reload()
    other = open_train("", 390, 844, color_scheme="dark")
    other.open(saved)
    for one in (train, other):
        expect(one.page.locator("#classes canvas")).to_have_count(6)
        assert one.download(FILES[1]) == weights
    assert violations(other.page) == []

    train.page.locator("#classes .drawings button").first.click()
    expect(train.page.locator("#classes canvas")).to_have_count(5)
    train.page.click("#undo-work")
    expect(train.page.locator("#classes canvas")).to_have_count(6)


def test_the_training_digits_are_fetched_only_when_a_run_starts(new_page, server):
    page, fetched = new_page(accept_downloads=True), []
    page.route("**/data/*training*", lambda route: fetched.append(route) or route.abort())
    train = Train(page, f"{server.url}train{QUICK}")
    assert fetched == []
    train.press("One batch")
    expect(train.status).to_have_class("finding notice")
    page.unroute("**/data/*training*")
    train.press("One batch")
    expect(train.seen).to_have_text("32")


def test_a_new_name_keeps_the_run_and_open_tabs_share_their_classes(new_page, server):
    link = f"{server.url}train#network=dense&data=own&length=2000&v=1"
    train = Train(new_page(), link)
    with train.page.expect_popup() as popup:
        train.page.evaluate("open('about:blank')")
    other = Train(popup.value, link)
    train.add(0, "0")
    other.add(1, "4")
    expect(train.page.locator("#classes canvas")).to_have_count(2)
    train.press("One batch")
    name = train.page.get_by_label("Name of class 1")
    for typed, invalid in (("cross", 1), ("ring", 0)):
        name.fill(typed)
        name.press("Enter")
        expect(train.page.locator("#classes input:invalid")).to_have_count(invalid)
    expect(other.page.get_by_label("Name of class 1")).to_have_value("ring")
    expect(train.page.locator(".readout")).to_contain_text("ring")
    expect(train.seen).to_have_text("32")
    # A name that was refused goes at the next change, unless it is still being typed.
    rename(train, 1, "cross")
    other.add(1, "4")
    expect(train.page.locator("#classes canvas")).to_have_count(3)
    expect(name).to_have_value("cross")
    train.add(0, "0")
    assert classes(train) == [["ring", 2], ["cross", 2]]
    expect(train.page.locator("#classes input:invalid")).to_have_count(0)
