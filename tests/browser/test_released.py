"""Every link that a release has made opens as it did. `test_storage.py` opens its saved work."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from tests.support.drivers.navigation import paste, visit, withhold_weights

CASES = [
    json.loads(line)
    for file in sorted((ROOT / "tests/released").glob("links-*.jsonl"))
    for line in file.read_text("utf-8").splitlines()
]
PATHS = sorted({urlsplit(case["link"]).path for case in CASES})
NEED_THE_SERVER = ("resnet18", "lesson=features")
# By the name of a field: the element that shows it, and the attribute that then has its value.
SHOWN_BY = {
    "example": ("#example :checked", "value"),
    "classic": ("#ready [aria-current=true]", "data-experiment"),
    "lesson": ("article", "data-lesson"),
    "tab": ("#topic :checked", "value"),
    "tour": ("#tour", "data-step"),
}


def assert_shows(page, case):
    link = urlsplit(case["link"])
    for name, value in parse_qsl(f"{link.query}&{link.fragment}"):
        if name in SHOWN_BY:
            selector, attribute = SHOWN_BY[name]
            expect(page.locator(selector), case["name"]).to_have_attribute(attribute, value)
    if view := re.search("view=(3d|diagram)", link.fragment):
        expect(page.locator("[name=view]:checked")).to_have_value(view[1])
    if link.path not in ("/learn", "/playground"):
        expect(page.get_by_test_id("prediction")).not_to_be_empty()
    if "prediction" in case:
        expect(page.get_by_test_id("prediction")).to_have_text(case["prediction"])
    if "typed" in case:
        typed = page.locator("#scene input").evaluate_all("(all) => all.map((one) => one.value)")
        assert case["typed"] in "|".join(typed)
    for words in case.get("shows", []):
        expect(page.locator("main")).to_contain_text(words)
    assert page.locator(".notice:visible").all_inner_texts() == [], case["name"]


@pytest.mark.exported
@pytest.mark.parametrize("path", PATHS)
def test_each_link_opens_with_no_notice(new_page, site, path):
    page, is_open = new_page(), False
    page.emulate_media(reduced_motion="reduce")
    if path == "/experiments" and not site.prefix:  # The server does their long work much sooner.
        withhold_weights(page)
    for case in CASES:
        link = urlsplit(case["link"])
        if link.path != path or (site.prefix and any(n in case["link"] for n in NEED_THE_SERVER)):
            continue
        if link.path == "/learn" and not link.fragment and not site.prefix:
            # `test_lessons.py` opens each of these very addresses.
            html = page.request.get(site.url + case["link"][1:]).text()
            assert f'data-lesson="{link.query.removeprefix("lesson=")}"' in html
            continue
        # These links differ only in an id, so one page takes them all.
        if is_open and ("example=" in link.fragment or "classic=" in link.fragment):
            paste(page, link.fragment)
        else:
            visit(page, site.url + case["link"][1:])
        is_open = True
        assert_shows(page, case)
