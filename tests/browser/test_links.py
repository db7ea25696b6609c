"""The address holds what is on the page: reload, Back, pasted links and damaged ones."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import THREE, draw
from tests.support.drivers.explore import Explore
from tests.support.handwriting import drawn, saved
from tests.support.links import EVERY_FIELD, packed


def test_a_version_1_link_opens_whole(open_explore):
    explore = open_explore(link=EVERY_FIELD)
    page = explore.page
    assert explore.strokes() == [
        {"points": [[70, 60], [210, 60], [120.5, 230]], "width": 20, "erase": False},
        {"points": [[70, 60]], "width": 30, "erase": True},
    ]
    assert explore.selected() == ("conv2", 6)
    expect(page.get_by_role("radio", name="3D")).to_be_checked()
    expect(page.locator("#scale")).to_have_value("map")
    expect(page.locator("#layer-menu :checked")).to_have_count(12)
    expect(page.locator("#present")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#centring")).not_to_be_checked()
    expect(explore.notice).to_be_hidden()
    explore.choose("Unit")
    assert explore.selected() == ("conv2", 6, 4, 5)
    assert explore.address()["camera"] == "-20,30,1.5,0.1,0"


@pytest.mark.exported
def test_reload_and_a_copied_link_bring_back_the_same_values(open_explore, new_page):
    explore = open_explore()
    explore.write("4")
    explore.settle()
    explore.page.mouse.click(*explore.spot("conv2", 645))
    explore.choose("One layer")
    state = explore.strokes(), explore.selected(), explore.ledger(), explore.cells("conv2").tolist()
    explore.press("Share")
    explore.press("Copy link")
    link = explore.page.evaluate("navigator.clipboard.readText()")
    assert link == explore.page.evaluate("location.href")
    assert "?model=lenet#" in link
    explore.page.reload()
    for again in (explore, Explore(new_page(), link)):
        expect(again.prediction).to_have_text("4")
        assert (
            again.strokes(),
            again.selected(),
            again.ledger(),
            again.cells("conv2").tolist(),
        ) == state


def test_back_and_forward_retrace_each_step_and_a_run_of_keys_is_one(explore):
    page = explore.page
    explore.go(hide=".")
    explore.press("Sample 2")
    expect(explore.prediction).to_have_text("2")
    page.mouse.click(*explore.spot("relu1", 0))
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    explore.settle()
    explore.panel.locator(".term").click()
    assert explore.address()["layer"] == "conv1"
    for unit in ("0,0,3", "0,0,0"):
        page.go_back()
        assert explore.address()["unit"] == unit
        assert explore.selected() == ("relu1", *map(int, unit.split(",")))
    page.go_back()
    expect(page.locator("#inspector")).to_be_hidden()
    expect(explore.prediction).to_have_text("2")
    page.go_back()
    expect(explore.prediction).to_have_text("7")
    page.go_forward()
    expect(explore.prediction).to_have_text("2")


def test_an_upload_says_that_it_cannot_travel_and_back_still_finds_it(explore, new_page):
    explore.upload(saved(drawn("5")))
    expect(explore.prediction).to_have_text("5")
    explore.press("Share")
    expect(explore.page.locator("#upload-note")).to_contain_text("cannot travel in a link")
    expect(explore.page.locator("#upload-note")).to_be_visible()
    other = Explore(new_page(), explore.page.input_value("#link"))
    expect(other.notice).to_contain_text("cannot travel in a link")
    explore.page.keyboard.press("Escape")
    explore.press("Sample 2")
    assert "upload" not in explore.address()
    explore.page.go_back()
    expect(explore.prediction).to_have_text("5")
    expect(explore.notice).to_be_hidden()


DAMAGED = [
    {"view": "4d"},
    {"unit": "16,0,0"},
    {"unit": "1,,1"},
    {"hide": "conv9"},
    {"camera": "1,2,NaN,4,5"},
    {"sample": "../../healthz"},
    {"strokes": packed([[20, 0, 700, 600, 10, 10]])[:-3]},
    {"strokes": packed([[20, 0, 700]])},
    {"strokes": packed([[20, 0, 1e300, 1]])},
    {"strokes": packed({"length": 1e9})},
    {"strokes": packed(b"[" + b" " * 30_000_000 + b"]")},
    {"<img src=x onerror=alert(1)>": "1"},
]


def test_a_damaged_part_is_named_and_the_rest_opens(explore):
    for fields in DAMAGED:
        explore.go(layer="conv2", **fields)
        (name,) = fields
        expect(explore.notice).to_contain_text(f"damaged ({name})")
        assert explore.selected() == ("conv2",)
        expect(explore.prediction).to_have_text("7")
        explore.press("Dismiss")


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (EVERY_FIELD[:-20], "cut short"),
        ("#layer=conv1&v=2", "newer convscope"),
        ("?model=alexnet#v=1", "does not have the link’s model"),
    ],
)
def test_a_link_that_cannot_open_says_why_and_shows_a_sample(open_explore, link, words):
    explore = open_explore(link=link)
    expect(explore.notice).to_contain_text(words)
    expect(explore.prediction).to_have_text("7")


def test_a_stroke_made_during_play_is_one_step_back(explore):
    explore.go(layer="conv1", unit="0,10,5")
    explore.press("Play")
    before = explore.page.evaluate("history.length")
    draw(explore.page, THREE)
    explore.page.wait_for_url(lambda url: "strokes=" in url and "unit=0,10,5" not in url)
    assert explore.page.evaluate("history.length") == before + 1
    explore.page.go_back()
    expect(explore.prediction).to_have_text("7")
    expect(explore.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert explore.address()["unit"] == ",".join(map(str, explore.selected()[1:]))
