"""Fashion-MNIST on the Train page and in Explore. Its numbers are tested in tests/engine."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.drivers.pen import write
from tests.support.drivers.train import QUICK, Train, seen
from tests.support.waiting import settle

FASHION = "#network=tiny&data=fashion&length=2000&v=1"
HAVE_LOADED = "(all) => all.length > 0 && all.every((one) => one.naturalWidth === 28)"


def choose(page, data):
    page.get_by_role("radio", name=data).check()
    settle(page)


def wait_for_faces(page, selector):
    page.wait_for_function(f"() => ({HAVE_LOADED})([...document.querySelectorAll('{selector}')])")


@pytest.mark.exported
def test_a_run_on_clothes_goes_through_a_change_of_language_to_explore(new_page, site):
    page = new_page(accept_downloads=True)
    train = Train(page, f"{site.url}train{FASHION}")
    accuracy = train.run()
    train.unfold("choosing", "closer", "keeping")
    page.locator("[data-cell='6,0']").click()
    page.locator("#misread button").first.click()
    wait_for_faces(page, "#misread button:first-child img")
    expect(page.locator("#misread-about")).to_contain_text("Shirt, misread as T-shirt/top.")
    expect(page.locator("#prediction")).to_have_text("T-shirt/top")
    expect(page).to_have_url(re.compile(r"sample=fashion-\d*6&"))
    assert re.findall(r".*digit.*", page.inner_text("main"), re.I) == ["MNIST digits"]

    train = Train(page, f"{site.url}train?lang=zh")
    expect(page.locator("#accuracy")).to_have_text(accuracy)
    expect(page.locator("#prediction")).to_have_text("T恤")
    train.unfold("closer")
    page.locator("[data-cell='6,0']").click()
    expect(page.locator("#misread button").first).to_be_visible()
    confidence = page.inner_text("#confidence")
    page.click("#explore")
    page.wait_for_url(re.compile("yours"))
    expect(page.locator("#prediction")).to_have_text("T恤")
    assert "数字" not in page.inner_text("main")

    page.goto(f"{site.url}?model=yours&lang=en#off=conv1,0&v=1")
    expect(page.locator("#accuracy")).to_contain_text(f"unedited, {accuracy}")
    expect(page.locator("#accuracy")).to_contain_text("1,000 sample pictures")
    page.click("#reset")
    expect(page.locator("#prediction")).to_have_text("T-shirt/top")
    expect(page.locator("#confidence")).to_have_text(confidence)
    page.click("#more")
    wait_for_faces(page, "#samples img")
    page.get_by_role("button", name="Sample Trouser").click()
    expect(page.locator("#prediction")).to_have_text("Trouser")


def test_the_pads_sample_follows_the_data_and_a_drawing_stays(new_page, server):
    page = new_page(accept_downloads=True)
    train = Train(page, f"{server.url}train{QUICK}")
    choose(page, "Fashion-MNIST")
    expect(page).to_have_url(re.compile("data=fashion.*sample=fashion-0"))
    train.press("Example")
    expect(page).to_have_url(re.compile("sample=fashion-1"))
    choose(page, "MNIST digits")
    expect(page).to_have_url(re.compile("sample=mnist-"))
    page.go_back()
    settle(page)
    expect(page.get_by_role("radio", name="Fashion-MNIST")).to_be_checked()
    expect(page).to_have_url(re.compile("sample=fashion-1"))
    write(page, "4")
    settle(page)
    strokes = page.url.split("strokes=")[1]
    choose(page, "MNIST digits")
    expect(page).to_have_url(re.compile(f"strokes={re.escape(strokes)}$"))


def test_a_failed_download_is_explained_and_can_be_tried_again(new_page, server):
    page = new_page(accept_downloads=True)
    train = Train(page, f"{server.url}train{QUICK}")
    train.run()
    page.context.route("**/data/fashion-*", lambda route: route.abort())
    choose(page, "Fashion-MNIST")
    expect(train.status).to_contain_text("The Fashion-MNIST pictures did not load.")
    assert seen(train) == ["2,016"]
    page.context.unroute("**/data/fashion-*")
    train.press("One batch")
    assert seen(train) == ["32", "2,016"]
    expect(page).to_have_url(re.compile("sample=fashion-0"))
    expect(page.locator(".notice:visible")).to_have_count(0)
