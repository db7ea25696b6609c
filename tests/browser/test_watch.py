"""The page of a watched run, as a script's browser tab."""

import pytest
from playwright.sync_api import expect
from torch import nn

import convscope
from tests.support.drivers.navigation import press
from tests.support.measuring import assert_fits_and_is_accessible, untranslated
from tests.support.waiting import settle
from tests.support.watched import digits, network, train

VALIDATION = digits()[1]


def test_the_page_follows_the_training_and_then_opens_a_step(new_page):
    model, page = network(nn.Softmax(1)), new_page()
    x, y = VALIDATION
    seen, accuracy = page.get_by_test_id("seen"), page.get_by_test_id("accuracy")
    with convscope.watch(model, VALIDATION) as watcher:
        page.goto(watcher.url)
        expect(seen).to_have_text("Step 0.")
        train(model, 25, watcher)
        finding, *_ = watcher.findings
        expect(seen).to_have_text("Step 25.")
        expect(page.locator("#findings p").first).to_have_text(finding)
        early = f"{(model.eval()(x).argmax(1) == y).float().mean():.1%}"
        expect(accuracy).to_contain_text(early)
        train(model.train(), 30, watcher)
    expect(seen).to_have_text("Step 55.")
    for statistic in ("spread", "gradient", "update"):
        assert page.locator(f"[data-statistic={statistic}] .mean[points*=' ']").count() >= 2
    assert page.locator("#loss .mean").count() == 2
    page.locator(".layer-key button").first.click()
    assert page.locator("[data-statistic=spread] .series:not(.faint)").count() == 1

    filters = page.locator(".filter canvas").first
    newest = filters.evaluate("(canvas) => canvas.toDataURL()")
    while seen.inner_text() != "Step 25.":
        assert page.input_value("#step") != "0"
        page.press("#step", "ArrowLeft")
    settle(page)
    expect(accuracy).to_contain_text(early)
    assert filters.evaluate("(canvas) => canvas.toDataURL()") != newest
    for width, height in ((390, 664), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        assert_fits_and_is_accessible(page)
    expect(page.locator(".layer-key")).to_be_in_viewport(ratio=0.99)

    page.click("#explore")
    page.wait_for_url("**/steps/25/**")
    expect(page.locator("main")).to_contain_text(f"pictures is {early}")
    press(page, "#to-run")
    expect(seen).to_have_text("Step 25.")


@pytest.mark.parametrize("first", [[nn.Conv2d(1, 20, 3), nn.AdaptiveAvgPool2d(28)], []])
def test_a_run_that_ends_in_nan_is_shown_in_chinese(new_page, first):
    model = nn.Sequential(*first, nn.Flatten(), nn.LazyLinear(10))
    model(VALIDATION[0][:1])
    with convscope.watch(model, VALIDATION) as watcher:
        train(model, 6, watcher)
        next(model.parameters()).data[0] = float("nan")
        train(model, 6, watcher)
    page = new_page(locale="zh-CN")
    page.goto(watcher.url)
    settle(page)
    expect(page.locator("#findings p").first).to_contain_text("NaN")
    assert "NaN" not in page.locator(".scores").inner_html()
    assert untranslated(page) == []
    page.click("#explore")
    page.wait_for_url("**/steps/12/**")
    settle(page)
