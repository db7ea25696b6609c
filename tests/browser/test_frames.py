"""Frames in a course page of another site: what they show, their colours and their height."""

import io
import re

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from convscope.settings import Access
from convscope.web.app import create_app
from tests.support.drivers.navigation import share_more
from tests.support.drivers.pen import assert_ink_follows_the_mouse
from tests.support.hosting import running
from tests.support.measuring import scrolling
from tests.support.sweeps import swept
from tests.support.waiting import settle

CREAM, SLATE = (253, 246, 227), (37, 48, 58)
MANUAL = (ROOT / "docs/teacher.md").read_text("utf-8")
LISTENER = re.search(r"<script>.*?</script>", MANUAL, re.DOTALL)[0]
FITS = "() => Math.abs(document.documentElement.getBoundingClientRect().height - innerHeight) < 1"


@pytest.fixture(scope="module")
def framed(client):
    """The address of a server that any site may frame."""
    with running(create_app(client.app.state.library, Access(frame_origins="*"))) as url:
        yield url


@pytest.fixture
def open_course(new_page):
    """Opens a page of another origin that holds some code, and gives it with its frames."""
    app, bodies = FastAPI(), []
    app.get("/")(lambda: HTMLResponse(bodies[-1]))

    def open_(code, width, ground=CREAM):
        bodies.append(f"<!doctype html><body style='margin: 0; background: rgb{ground}'>{code}")
        page = new_page(width, 2400)
        page.goto(url)
        frames = [one.content_frame() for one in page.query_selector_all("iframe")]
        for frame in frames:
            settle(frame)
        return page, frames

    with running(app) as url:
        yield open_


def heights(page):
    return page.locator("iframe").evaluate_all("(all) => all.map((one) => one.clientHeight)")


def wait_until_told(page, frames):
    expect(page.locator("iframe[style*=height]")).to_have_count(len(frames))
    for frame in frames:
        settle(frame)
        frame.wait_for_function(FITS)


def test_the_dialogs_code_sizes_each_frame_by_its_own_message(new_page, open_course, framed):
    own, codes = new_page(), []
    for path in ("", "learn?lesson=fields"):
        own.goto(framed + path)
        settle(own)
        share_more(own)
        own.get_by_role("radio", name="Dark").check()
        codes.append(own.input_value("#frame-code"))
    own.get_by_role("radio", name="Quarto").check()
    quarto = own.input_value("#frame-code").replace(' data-external="1"', "")
    assert quarto == f"```{{=html}}\n{codes[1]}\n```"
    assert codes[0].endswith(LISTENER)

    page, frames = open_course("".join(codes), 760, SLATE)
    wait_until_told(page, frames)
    wide = heights(page)
    assert wide[0] == 480 > wide[1]
    for frame in frames:
        expect(frame.locator("html")).to_have_css("color-scheme", "dark")
    assert Image.open(io.BytesIO(page.screenshot())).getpixel((1, 1))[:3] == SLATE
    page.evaluate(
        """() => new Promise((resolve) => {
          addEventListener("message", resolve);
          postMessage({ type: "convscope:height", height: 7 });
        }).then(() => {})"""
    )
    assert heights(page) == wide
    page.set_viewport_size({"width": 360, "height": 2400})
    wait_until_told(page, frames)
    assert heights(page)[1] != wide[1]


@pytest.mark.parametrize("width", [760, 360])
@pytest.mark.parametrize(
    "address",
    [
        "#",
        "playground#",
        "learn?lesson=convolution#",
        swept("train#"),
        swept("experiments#"),
        swept("experiments?topic=why#"),
        swept("#view=3d&"),
        swept("#layer=conv2&unit=6,4,5&"),
    ],
)
def test_a_bare_figure_gets_one_height_whatever_it_starts_with(open_course, framed, address, width):
    link = f"{framed}{address}embed=bare&theme=light&v=1"
    frame_of = (
        '<iframe class="convscope" src="{}" width="100%" height="{}" style="border: 0"></iframe>'
    )
    page, frames = open_course(LISTENER + frame_of.format(link, 150), width)
    wait_until_told(page, frames)
    (told,), (frame,) = heights(page), frames
    assert 150 < told < 1600
    hidden = "#pad, #prediction, #bars, .masthead, .notice[role=alert]"
    expect(frame.locator(hidden).locator("visible=true")).to_have_count(0)
    expect(frame.locator("[data-picture]:not(main):visible").first).to_be_visible()
    assert scrolling(frame, ["Height"]) == []
    assert Image.open(io.BytesIO(page.screenshot())).getpixel((0, 0))[:3] == CREAM
    page, frames = open_course(LISTENER + frame_of.format(link, 2000), width)
    wait_until_told(page, frames)
    assert heights(page) == [told]


def test_ink_follows_the_mouse_in_a_frame(framed, open_course):
    frame = f'<iframe src="{framed}#embed=1&v=1" width=900 height=560 style="margin: 90px">'
    page, frames = open_course(frame, 1200)
    assert_ink_follows_the_mouse(page, frames[0])
