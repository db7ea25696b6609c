"""The Share dialog: its picture, and the system's share sheet."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.drivers.navigation import share_more
from tests.support.measuring import scrolling, untranslated, violations
from tests.support.sweeps import swept
from tests.support.waiting import settle

# A share sheet that keeps what it is given, and then fails with the error named by `outcome`.
SHEET = """Object.assign(window, { sent: [], takesFiles: true, outcome: "" });
navigator.canShare = ({ files }) => takesFiles || !files;
navigator.share = async ({ url, files = [] }) => {
  const isPressed = window.event?.type === "click";
  sent.push({ url, isPressed, files: files.map(({ type, size }) => [type, size]) });
  if (outcome) throw new DOMException("", outcome);
};"""


def saved_picture(page, title=None):
    page.locator("#sharing[open]").wait_for()
    if title and page.locator("#picture").count():
        page.select_option("#picture", label=title)
    with page.expect_download() as download:
        page.click("#save-picture")
    return download.value.path().read_bytes()


def test_share_shows_the_picture_and_the_link_and_folds_the_rest(explore):
    page = explore.page
    explore.press("Share")
    saved = saved_picture(page)
    shown = page.locator("#sharing .preview img")
    expect(shown).to_be_in_viewport(ratio=1)
    assert base64.b64decode(shown.get_attribute("src").partition(",")[2]) == saved
    expect(page.locator("#link")).to_be_in_viewport(ratio=1)
    expect(page.locator("#frame-code, #what, #code, #send").locator("visible=true")).to_have_count(
        0
    )
    page.keyboard.press("Escape")
    explore.go(layer="conv2", unit="6,4,5")
    explore.press("Save, or copy as code")
    expect(page.locator("#what")).to_be_in_viewport(ratio=1)


def test_the_share_sheet_gets_the_link_and_the_picture_within_the_press(new_page, server):
    page = new_page(390, 664)
    page.add_init_script(SHEET)
    page.goto(f"{server.url}playground")
    settle(page)
    page.click("#share")
    size, link = len(saved_picture(page)), page.input_value("#link")
    status = page.locator("#share-status")
    expect(page.locator("#send")).to_be_in_viewport(ratio=1)
    for setting, words in (
        ("", ""),
        ("takesFiles = false", ""),
        ("outcome = 'NotAllowedError'", "This browser could not send it. Copy the link instead."),
        ("outcome = 'AbortError'", ""),
    ):
        page.evaluate(setting)
        page.click("#send")
        settle(page)
        expect(status).to_have_text(words)
    plain = {"url": link, "isPressed": True, "files": []}
    assert page.evaluate("sent") == [plain | {"files": [["image/png", size]]}, *[plain] * 3]


def test_a_picture_has_the_sites_typeface_and_the_parts_images(new_page, server):
    page = new_page()
    page.goto(f"{server.url}playground")
    settle(page)
    page.evaluate(
        """async () => {
          const part = document.createElement("div");
          const photo = new Image(200, 100);
          photo.src = new URL("photos/cat.jpg", document.querySelector("[rel=stylesheet]").href);
          await photo.decode();
          part.append("Hamburgefonstiv, 1234567890", photo);
          Object.assign(part, { id: "sample" }).dataset.picture = "Sample";
          part.style.cssText = "display: grid; width: 800px; font-size: 48px; line-height: 60px";
          document.querySelector("main").prepend(part);
        }"""
    )
    screen = Image.open(io.BytesIO(page.locator("#sample").screenshot())).convert("L")
    page.click("#share")
    saved = Image.open(io.BytesIO(saved_picture(page, "Sample"))).convert("L")
    own = saved.reduce(2).crop((14, 14, 814, 174))
    for box in ((0, 0, 800, 60), (0, 60, 200, 160)):
        parts = [np.ravel(one.crop(box).reduce(4)) for one in (own, screen)]
        assert np.corrcoef(*parts)[0, 1] > 0.9, box


@pytest.mark.parametrize(
    ("link", "title", "selector"),
    [
        ("#layer=conv2&unit=6,4,5&v=1", "The working", "#panel"),
        swept("#layer=conv2&unit=6,4,5&v=1", "The layers", "#layers"),
        ("#view=3d&camera=-12,33,1,0,0&v=1", "The 3D view", "#space"),
        swept("playground#example=filters&v=1", "The scene", "#scene"),
        ("experiments?topic=deeper", "Training loss", "#loss"),
    ],
)
def test_a_saved_picture_is_what_the_screen_shows(new_page, site, tmp_path, link, title, selector):
    page = new_page(1280, 900)
    page.goto(site.url + link)
    page.wait_for_selector(selector)
    settle(page)
    page.click("#share")
    saved = Image.open(io.BytesIO(saved_picture(page, title))).convert("RGB")
    page.keyboard.press("Escape")
    page.locator(selector).screenshot(path=tmp_path / "screen.png")
    screen = Image.open(tmp_path / "screen.png").convert("RGB")
    # It has twice the pixels, a margin of 14, and perhaps a heading above.
    right, bottom = saved.width - 28, saved.height - 28
    assert right - 28 == pytest.approx(2 * screen.width, abs=4)
    own = saved.crop((28, bottom - 2 * screen.height, right, bottom))
    coarse = [
        np.asarray(one.resize((40, 30), Image.Resampling.BOX), float) for one in (own, screen)
    ]
    assert np.corrcoef(coarse[0].ravel(), coarse[1].ravel())[0, 1] > 0.9


def test_all_of_the_dialog_fits_a_phone_and_can_be_read(new_page, server):
    page = new_page(360, 560)
    page.add_init_script(SHEET)
    page.goto(f"{server.url}?lang=zh#sample=mnist-0&v=1")
    settle(page)
    share_more(page)
    page.click("#copy-frame")
    expect(page.locator("#share-status")).to_be_in_viewport(ratio=1)
    settle(page)
    assert (violations(page), untranslated(page), scrolling(page, ["Width"])) == ([], [], [])
