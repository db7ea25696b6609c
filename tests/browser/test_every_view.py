"""Each view is visited for overflow, overprinting, accessibility and translation together.

A page is loaded once in each language. In one, a view is seen on a desk, presented and in a large
frame; in the other, on phones and in a small frame. The next view has it the other way round, and
the themes alternate too. So each view meets each size, language and theme, and they meet in pairs.
"""

import re

import pytest
from playwright.sync_api import expect

from convscope.web.pages.contents import LESSONS, TOPICS
from tests.support.drivers.navigation import paste, withhold_weights
from tests.support.measuring import (
    assert_fits_and_is_accessible,
    cell_sizes,
    overlaps,
    scrolling,
    shrunken,
    untranslated,
    violations,
)
from tests.support.sweeps import swept
from tests.support.waiting import settle

TABS = ("convolution", "pooling", "picture", "throws", "matrix", "architecture")
TABS += ("backwards", "transposed")
# By address, the fragments of its views.
PAGES = {
    "": [
        "",
        "layer=conv2&unit=6,4,5",
        "layer=conv2&unit=6,4,5&show=filter",
        "view=layer&layer=conv1",
        "view=3d",
        "tour=filter",
        "label=3&layer=pool1&unit=3,6,6",
    ],
    "?model=mlp": [""],
    "?model=resnet-mini": [""],
    "train": ["", "classic=skips", "classic=dropout", "data=photos"],
    "playground": [f"tab={tab}" for tab in TABS],
    **{f"experiments?topic={topic}": [""] for topic in TOPICS},
    **{f"learn?lesson={lesson}": [""] for lesson in LESSONS},
}
# These need not fit a slide.
DETAILS = {
    "": [
        "layer=conv1&show=filter&view=layer",
        "layer=pool1&unit=3,8,7&view=3d",
        "layer=fc2&show=filter&scale=map",
        "layer=fc3&unit=7&present=1",
        "layer=softmax&unit=7&damaged=1",
        "layer=relu2&show=layer",
        "label=3&layer=conv2&show=filter&fool=2",
    ],
    "?model=resnet18": ["", "layer=layer2.0.add1&unit=3,4,5", "layer=conv1&show=filter&view=layer"],
    "?model=mobilenet": ["tour=edges", "tour=parts", "tour=vote", "tour=depthwise"],
    "playground": ["example=channels&hide=1", "tab=picture&example=gabor&present=1&damaged=1"],
}
DESK, PHONE = (1280, 720), (390, 844)
# A table in the prose is meant to be swiped.
SWIPED = "figures"
# The sample photos and ImageNet's classes have only English names, also within a Chinese sentence.
PHOTOS = re.compile(r"^[^A-Za-z]+(Egyptian cat|toaster|cat|coffee|camera)[^A-Za-z]*$")


def in_each_language(pages):
    """`make test` takes Chinese, in which text that has missed the catalogue stands out."""
    return pytest.mark.parametrize(
        ("address", "language"),
        [case for address in pages for case in ((address, "zh"), swept(address, "en"))],
    )


def opened(page, server, address, language):
    page.emulate_media(reduced_motion="reduce")
    if "topic=break" in address:  # The server reads its 7,000 digits much sooner.
        withhold_weights(page)
    page.goto(f"{server.url}{address}{'&' if '?' in address else '?'}lang={language}")
    settle(page)
    return page


def turns(page, pages, address, language):
    """Yields each view in its theme, and whether it is the turn of the phones."""
    is_english = language == "en"
    for turn, view in enumerate(pages[address], list(pages).index(address)):
        page.emulate_media(color_scheme="dark" if (turn % 4 < 2) == is_english else "light")
        yield view, (turn % 2 == 0) == is_english


def show(page, size, *fields):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    paste(page, "&".join(filter(None, [*fields, "v=1"])))
    page.evaluate("scrollTo(0, 0)")


def assert_anyone_can_read(page, language):
    assert violations(page) == [], page.url
    if language != "en":
        assert [text for text in untranslated(page) if not PHOTOS.search(text)] == [], page.url


def assert_fits_narrow_phones(page, view):
    # Only Explore's maps and panels promise the narrowest.
    width = 320 if page.locator("main.explore").count() else 360
    show(page, (width, 740), view)
    assert page.evaluate("document.documentElement.scrollWidth") <= width, view
    assert page.locator(".masthead nav").evaluate("(nav) => nav.scrollWidth <= nav.clientWidth")


def check_on_phones(page, view, language):
    assert_fits_narrow_phones(page, view)
    show(page, PHONE, view)
    assert overlaps(page) == [], view
    assert [one for one in scrolling(page, ["Width"]) if not one[0].startswith(SWIPED)] == [], view
    assert_anyone_can_read(page, language)


def check_on_a_desk_and_presented(page, view, language):
    show(page, DESK, view)
    assert (overlaps(page), scrolling(page, ["Width"])) == ([], []), view
    assert_anyone_can_read(page, language)
    if "experiments" in page.url or "learn" in page.url:
        expect(page.get_by_test_id("figure").first).to_be_in_viewport(ratio=1)
    usual = cell_sizes(page)
    show(page, DESK, view, "present=1")
    assert (overlaps(page), scrolling(page)) == ([], []), view
    assert shrunken(page, usual) == {}, view


def check_in_a_frame(page, view, size):
    show(page, size, view, "embed=1")
    assert (overlaps(page), scrolling(page)) == ([], []), (view, size)
    expect(page.locator(".masthead, .notice[role=alert]").locator("visible=true")).to_have_count(0)


@in_each_language(PAGES)
def test_each_view_fits_and_can_be_read(new_page, server, address, language):
    page = opened(new_page(), server, address, language)
    for view, is_phone in turns(page, PAGES, address, language):
        if is_phone:
            check_on_phones(page, view, language)
            check_in_a_frame(page, view, (760, 480))
        else:
            check_on_a_desk_and_presented(page, view, language)
            check_in_a_frame(page, view, (960, 540))


@in_each_language(DETAILS)
def test_each_detail_and_dialog_can_be_read(request, new_page, server, address, language):
    if "resnet18" in address:
        request.getfixturevalue("photo_weights")
    if "mobilenet" in address:
        request.getfixturevalue("pulled")("mobilenet")
    is_translated = language == "zh" and address not in ("?model=resnet18", "?model=mobilenet")
    page = opened(new_page(), server, address, language)
    for view, is_phone in turns(page, DETAILS, address, language):
        if is_phone:
            assert_fits_narrow_phones(page, view)
        else:
            show(page, DESK, view)
        assert violations(page) == [], view
        # A notice names the damaged field, and ImageNet's classes have only their English names.
        if is_translated:
            assert [text for text in untranslated(page) if "damaged" not in text] == [], view
    if address == "playground":
        page.click("#unfold")
    for opener in ("#share", ".as-text" if address == "playground" else "#open-menu"):
        page.click(opener)
        settle(page)
        expect(page.locator("dialog[open], :popover-open").first).to_be_visible()
        assert violations(page) == [], opener
        if is_translated:
            assert [text for text in untranslated(page) if "damaged" not in text] == [], opener
        page.keyboard.press("Escape")


def test_each_panel_of_the_inspector_is_translated(new_page, server):
    page = opened(new_page(), server, "", "zh")
    for layer in ("input", "conv2", "relu2", "pool2", "flatten", "fc1", "fc3", "softmax"):
        for level in ("layer", "filter", "unit"):
            paste(page, f"layer={layer}&show={level}&v=1")
            assert untranslated(page) == [], (layer, level)
    paste(page, "layer=conv2&unit=2,4,4&show=filter&off=conv1,1&v=1")
    page.click("#type-weights")
    expect(page.locator("#accuracy")).to_have_attribute("aria-busy", "false", timeout=60_000)
    assert untranslated(page) == []
    assert_fits_and_is_accessible(page)
    page.click("#export")
    expect(page.locator("#what")).to_be_visible()
    assert untranslated(page) == []


def test_each_check_finds_its_fault(new_page, server):
    page = opened(new_page(), server, "", "zh")
    paste(page, "layer=conv2&unit=6,4,5&show=filter&v=1")
    usual = cell_sizes(page)
    assert shrunken(page, usual) == {}
    assert shrunken(page, {}).keys() == usual.keys() != set()
    halve = "(one) => { one.style.scale = 0.5; one.width /= 2 }"
    for cell in ("#panel canvas", "#panel .numbers > *"):
        page.locator(cell).first.evaluate(halve)
    assert sorted(shrunken(page, usual)) == ["panel canvas 0", "panel cell"]

    page.locator("#share").evaluate("(button) => { button.title = 'Share it' }")
    assert untranslated(page) == ["Share it"]
    page.locator("main").evaluate("(main) => main.append(document.createElement('button'))")
    assert [rule for rule, _ in violations(page)] == ["button-name"]
    page.evaluate("document.querySelector('#backwards').style.marginLeft = '-11rem'")
    page.evaluate("document.querySelector('#layers').style.paddingLeft = '100vw'")
    assert overlaps(page)
    assert scrolling(page)
