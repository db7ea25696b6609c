"""The same operations on samples, uploads and drawings."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import ndimage

from benchmarks.harness import ROOT
from tests.support.sweeps import swept


def pixels(play, which):
    canvas = (
        play.settle()
        .page.locator(".image-view canvas:not(.pad)")
        .nth(("input", "output").index(which))
    )
    url = canvas.evaluate("(canvas) => canvas.toDataURL()")
    return np.asarray(
        Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB")
    ).astype(float)


def png(levels):
    Image.fromarray(np.uint8(levels)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_the_result_follows_each_edit_of_the_kernel_in_colour(play):
    photo = np.asarray(Image.open(ROOT / "static/photos/coffee.jpg")).astype(float)
    play.go(tab="picture", example="sharpen")
    play.page.get_by_label("Coffee").check()
    play.switch("Colour")
    play.choose(example="blur")
    blurred = ndimage.uniform_filter(photo, (5, 5, 1))[2:-2, 2:-2]
    np.testing.assert_allclose(pixels(play, "output"), blurred, atol=1.5)
    play.type("Kernel", 0, 4, "-0.06")
    np.testing.assert_allclose(
        pixels(play, "output"), (blurred - 0.1 * photo[:-4, 4:]).clip(0), atol=2
    )


def test_an_upload_is_pooled_and_one_pixel_is_explained(play):
    levels = np.zeros((16, 32))
    levels[9, 26] = 255
    play.go(tab="picture", example="max")
    play.send(play.page.locator("#scene"), "drop", file=png(levels), type="image/png")
    expect(play.page.get_by_label("Yours")).to_be_checked()
    assert pixels(play, "output")[..., 0].tolist() == [[0, 0, 0, 0], [0, 0, 0, 255]]
    output = play.page.locator(".pick canvas")
    box = output.bounding_box()
    output.click(position={"x": box["width"] * 0.6, "y": box["height"] * 0.9})
    play.page.keyboard.press("ArrowRight")
    expect(play.page.locator("#cell-name")).to_have_text("Row 1, column 3")
    assert play.values("Window", "#working")[1] == [0, 0, 1, 0, 0, 0, 0, 0]


def test_a_large_photo_is_reduced_and_a_link_says_that_it_stays_behind(play, open_playground):
    play.go(tab="picture")
    photo = png(np.tile(np.arange(1500) % 256, (900, 1)))
    play.page.locator(".sources [type=file]").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": photo}
    )
    expect(play.page.locator(".image-view figcaption").first).to_contain_text("225×375")
    expect(open_playground(link=play.link()).page.locator("#scene .notice")).to_contain_text(
        "cannot travel"
    )


def test_a_file_that_is_no_picture_is_refused_and_the_picture_stays(play):
    before = pixels(play.go(tab="picture"), "output")
    play.send(play.page.locator("#scene"), "drop", file=b"no picture", type="image/png")
    expect(play.notice).to_contain_text("picture")
    assert (pixels(play, "output") == before).all()


@pytest.mark.parametrize(
    ("angle", "ends"), [(0, (0.2, 0.5, 0.8, 0.5)), swept(45, (0.2, 0.8, 0.8, 0.2))]
)
def test_a_gabor_answers_to_a_stroke_at_its_own_angle(play, open_playground, angle, ends):
    play.go(tab="picture", example="gabor")
    play.page.get_by_label("Draw", exact=True).check()
    play.unfold().get_by_label("As a picture").check()
    box = play.settle().page.locator(".pad").bounding_box()
    for x, y, act in ((*ends[:2], play.page.mouse.down), (*ends[2:], play.page.mouse.up)):
        play.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        act()
    answers = []
    for turn in (0, 90):
        play.page.get_by_label("Angle").fill(str(angle + turn))
        answers.append(pixels(play, "output").mean())
    assert answers[0] > 3 * answers[1] > 0
    assert (pixels(open_playground(link=play.link()), "output") == pixels(play, "output")).all()
