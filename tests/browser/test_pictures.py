"""Samples and files on the Explore page, and what happens when things go wrong."""

from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import draw
from convscope import limits
from convscope.web.app import create_app
from tests.support.drivers.explore import Explore
from tests.support.drivers.navigation import open_tools, withhold_weights
from tests.support.handwriting import PATHS, drawn, line, photo, saved
from tests.support.hosting import running
from tests.support.waiting import hold

DELIVER = """([kind, bytes]) => {
  const transfer = new DataTransfer();
  if (bytes) transfer.items.add(new File([new Uint8Array(bytes)], "digit", { type: "image/png" }));
  else transfer.setData("text/plain", "seven");
  document.body.dispatchEvent(kind === "drop"
    ? new DragEvent(kind, { dataTransfer: transfer, bubbles: true })
    : new ClipboardEvent(kind, { clipboardData: transfer, bubbles: true }));
}"""


def test_each_press_of_a_sample_opens_another(explore):
    explore.press("Sample 4")
    expect(explore.prediction).to_have_text("4")
    first = explore.input()
    explore.press("Sample 4")
    assert np.abs(explore.input() - first).max() > 0.5


@pytest.mark.exported
def test_a_sample_can_be_partly_erased(explore):
    whole = explore.input()
    explore.choose("Eraser")
    draw(explore.page, line((20, 220), (260, 220)))
    rubbed = explore.input()
    np.testing.assert_array_equal(rubbed[:20], whole[:20])
    assert whole[24].any()
    assert not rubbed[24].any()
    explore.choose("Pen")
    explore.write("2")
    expect(explore.prediction).to_have_text("2")
    explore.press("Undo")
    np.testing.assert_array_equal(explore.input(), rubbed)


def test_a_sample_without_centring_is_what_the_api_makes_of_it(explore, lenet):
    open_tools(explore.page)
    explore.page.get_by_role("switch").uncheck()
    expected = lenet.input({"sample": "mnist-0", "fit": "none"})
    np.testing.assert_allclose(explore.input(), expected, atol=0.005)


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_a_photo_is_uploaded_once_and_read_as_the_api_reads_it(explore, lenet, format):
    uploads = []
    explore.page.on("request", lambda r: uploads.append(r.headers.get("content-type", "")))
    content = saved(photo(PATHS["9"], shadow=0.5), format)
    with explore.page.expect_file_chooser() as chooser:
        explore.press("Photo")
    chooser.value.set_files({"name": "IMG_1", "mimeType": "image/jpeg", "buffer": content})
    expect(explore.prediction).to_have_text("9")
    np.testing.assert_allclose(explore.input(), lenet.input(content), atol=0.005)
    assert explore.pad_pixels()[30:-30, 30:-30].std() > 20
    explore.press("Clear")
    explore.press("Undo")
    expect(explore.prediction).to_have_text("9")
    assert sum("multipart" in kind for kind in uploads) == 1


def test_a_picture_can_be_dropped_or_pasted(explore):
    for kind, label in (("drop", "2"), ("paste", "4")):
        explore.page.evaluate(DELIVER, [kind, None])
        expect(explore.notice).to_contain_text("no picture")
        explore.page.evaluate(DELIVER, [kind, list(saved(drawn(label)))])
        expect(explore.prediction).to_have_text(label)
        expect(explore.notice).to_be_hidden()


def test_a_refused_file_is_said_in_words_and_the_drawing_survives(explore, tmp_path):
    explore.write("3")
    before = explore.input(), explore.pad_pixels()
    file = tmp_path / "<b>%(reason)s.png"
    for content, words in (
        (b'{"sample": "mnist-0"}', "not a PNG"),
        (b"", "empty"),
        (saved(drawn("1"))[:400], "damaged"),
        (bytes(limits.BODY_BYTES + 1), "32 MB"),
    ):
        file.write_bytes(content)
        explore.page.set_input_files("#file", file)
        expect(explore.notice).to_contain_text(words)
        expect(explore.notice).to_contain_text("<b>%(reason)s.png was not opened")
        np.testing.assert_array_equal(explore.input(), before[0])
        np.testing.assert_array_equal(explore.pad_pixels(), before[1])


def test_a_slow_picture_gives_way_to_a_later_drawing(explore):
    held = hold(explore.page, "**/input?fit=*")
    explore.upload(saved(drawn("4")))
    explore.write("0")
    expect(explore.prediction).to_have_text("0")
    with explore.page.expect_response("**/input?fit=*"):
        held[0].continue_()
    assert len(explore.strokes()) == 1
    expect(explore.prediction).to_have_text("0")


def test_a_lost_server_is_said_in_words_and_the_drawing_is_read_once_it_is_back(new_page, client):
    app = create_app(client.app.state.library)
    with running(app) as url:
        page = new_page()
        withhold_weights(page)  # So the page cannot run it itself.
        explore = Explore(page, url)
    explore.write("5")
    expect(explore.notice).to_contain_text("not answering")
    assert explore.pad_pixels()[57, 150].min() > 200
    with running(create_app(client.app.state.library), urlsplit(url).port):
        expect(explore.prediction).to_have_text("5")
        expect(explore.notice).to_be_hidden()


def test_a_page_that_cannot_load_the_model_keeps_trying(new_page, server):
    page = new_page()
    page.route("**/api/**", lambda route: route.abort())
    page.goto(server.url)
    expect(page.get_by_test_id("notice")).to_contain_text("not answering")
    draw(page, PATHS["6"][0])
    page.unroute_all()
    expect(page.get_by_test_id("prediction")).to_have_text("6")
    expect(page.locator("layer-view")).to_have_count(14)
