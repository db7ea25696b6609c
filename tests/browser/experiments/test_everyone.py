"""The experiments and lessons at each size, in each language and theme, and for a screen reader."""

import re

import pytest
from playwright.sync_api import expect

from convscope.web.pages.contents import LESSONS, TOPICS
from tests.browser.test_access import VIOLATIONS, load_axe
from tests.browser.test_pages import TEXTS
from tests.support.drivers.experiments import Experiments

PAGES = [
    *(f"experiments?topic={topic}" for topic in TOPICS),
    *(f"learn?lesson={lesson}" for lesson in LESSONS),
]
EDITING = "#layer=conv2&unit=2,4,4&show=filter&off=conv1,1&v=1"
# Names, and words that a Chinese course leaves as they are.
KEPT = re.compile(
    r"convscope pull [a-z0-9-]+|"
    r"convscope|MNIST|API|Grad-CAM|logit|[Ss]oftmax|ReLU|Adam|PyTorch|ImageNet|Gabor|dropout|"
    r"(Le|Alex|GoogLe|Res)Net|VGG|Transformer|Hubel|Wiesel|LeCun|JavaScript|PNG|JSON|NPZ|curl|"
    r"Python|lenet(-global)?|mlp|resnet-mini|(conv|relu|pool|fc)\d|input|flatten|\de−?\d|3D|"
    r"layer\d\.\d\.add1|\bfc\b|Chrome|Edge|Firefox|Safari|"
    r"Shift|Enter|Esc|Tab|Page (Up|Down)|Home|End|"
    r"DenseNet|Inception-v3|ViT-(Tiny|B)|torchvision|Russakovsky.*_V1|iframe|CONVSCOPE_FRAME_ORIGINS|WebGL2"
)


def opened(page, url):
    page.goto(url)
    if "experiments" in url:
        Experiments(page).settle()
    return page


def assert_fits_and_is_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator(".masthead nav").evaluate("(nav) => nav.scrollWidth <= nav.clientWidth")
    load_axe(page)
    violations = page.evaluate(VIOLATIONS)
    assert not violations, f"{page.url}: {violations}"


def test_a_phone_in_english(new_page, server):
    page = new_page(360, 740, has_touch=True)
    for address in PAGES:
        assert_fits_and_is_accessible(opened(page, server.url + address))


def test_a_dark_projector_in_chinese_has_no_english_left(new_page, server):
    page = new_page(locale="zh-CN", color_scheme="dark")
    for address in [*PAGES, EDITING]:
        opened(page, server.url + address)
        if address == EDITING:
            page.click("#type-weights")
            expect(page.locator("#accuracy")).to_have_attribute(
                "aria-busy", "false", timeout=60_000
            )
        expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
        texts = [text for text in page.evaluate(TEXTS) if text.strip()]
        assert [text for text in texts if re.search("[a-zA-Z]{2}", KEPT.sub("", text))] == []
        assert_fits_and_is_accessible(page)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_projector_shows_an_experiment_without_scrolling(open_topic, topic):
    experiment = open_topic(topic)
    experiment.settle()
    expect(experiment.page.locator(".card").first).to_be_in_viewport(ratio=1)


def test_the_switch_keeps_the_view_and_is_remembered(open_topic, server):
    page = open_topic("move", link="#dx=3&v=1").page
    page.get_by_role("link", name="中文").click()
    expect(page.locator("#put-back")).to_have_text(re.compile("[\u4e00-\u9fff]"))
    expect(page.locator("#dx")).to_have_value("3")
    page.goto(f"{server.url}learn?lesson=fields")
    expect(page.locator("h1")).to_contain_text("感受野")
    page.get_by_role("link", name="EN", exact=True).click()
    expect(page.locator("h1")).to_contain_text("Receptive fields")
