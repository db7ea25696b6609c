"""The Train page shows each layer's statistics, and the units that dropout drops."""

import re

from playwright.sync_api import expect

from tests.support.drivers.train import QUICK, TRAINING, Train
from tests.support.measuring import overlaps, scrolling, violations
from tests.support.waiting import settle


def test_the_layers_are_drawn_only_while_their_panel_is_open(new_page, server):
    # With weights of zero, every statistic of the first layer is 0 or has no value.
    train = Train(new_page(), f"{server.url}train{QUICK}&initialisation=zeros")
    panel = train.page.locator("#layer-panel")
    train.unfold("by-layer")
    expect(panel).to_contain_text("once the run has its first point")
    train.page.click("#by-layer > summary")
    train.run()
    expect(panel.locator("*")).to_have_count(0)
    train.unfold("by-layer")
    expect(panel.get_by_role("button")).to_have_text(["conv1", "fc1"])
    expect(panel.locator("polyline")).to_have_count(8)
    assert not re.findall("NaN|Infinity", panel.inner_html())
    train.press("conv1")
    expect(panel.locator(".faint")).to_have_count(4)

    train.set(network="lenet", initialisation="large", optimiser="sgd", rate=10)
    train.page.click("#start")
    expect(panel).to_contain_text("diverged before")

    train.open(TRAINING)
    train.runs.first.click()
    expect(panel).to_contain_text("saved without its layers")


def test_an_experiment_on_the_layers_has_them_in_sight(new_page, server):
    train = Train(page := new_page(1280, 720), f"{server.url}train")
    train.try_ready("batchnorm")
    expect(train.status).to_contain_text("learns sooner", timeout=120_000)
    expect(train.runs).to_have_text(["2. With batch norm", "1. Without batch norm"])
    axis = page.locator(".by-layer [data-statistic=spread] text.end")
    ticks = axis.all_text_contents()
    page.select_option(".by-layer select", "1. Without batch norm")
    expect(page.locator("#runs [aria-current=true]")).to_have_text("1. Without batch norm")
    expect(axis).to_have_text(ticks)
    for width, height in ((390, 664), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        settle(page)
        for part in (".by-layer", "#accuracy"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert violations(page) == []
    page.click("#present")
    settle(page)
    assert (overlaps(page), scrolling(page)) == ([], [])


def test_each_batch_drops_other_units_and_the_caption_counts_them(new_page, server):
    train = Train(new_page(), f"{server.url}train#network=dense&dropout=0.25&v=1")
    units = train.page.locator(".dropped-units")
    expect(units).to_contain_text("with the next batch")
    pictures = set()
    for _ in range(3):
        train.press("One batch")
        crosses = units.locator("path").evaluate_all("(all) => all.map((one) => one.outerHTML)")
        assert 4 < len(crosses) < 28
        expect(units.locator("circle")).to_have_count(64 - len(crosses))
        expect(units).to_contain_text(f"Before fc2: {len(crosses)} of 64 dropped")
        pictures.add(tuple(crosses))
    assert len(pictures) == 3
    train.unfold("choosing", "editing")
    train.page.locator("#editor").get_by_role("button", name="Remove").nth(1).click()
    settle(train.page)
    train.press("One batch")
    expect(units).to_contain_text("Dropout needs a dense layer")
    train.set(dropout=0)
    expect(units).to_have_count(0)
