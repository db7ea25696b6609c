"""Transfer learning on the user's own photos."""

import json
import re
import runpy
import shlex
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image
from playwright.sync_api import expect
from safetensors.torch import load_file

from benchmarks.harness import RETURNING, launch_chromium, serving
from tests.support.camera import camera_flags, photo_frames, record
from tests.support.drivers.photos import Photos, class_folders, sample
from tests.support.waiting import settle

FULL = """() => {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (record, key) {
    if (record.bytes && !window.hasRoom) throw new DOMException("", "QuotaExceededError");
    return put.call(this, record, key);
  };
}"""
DROP = """(target, bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.png", { type: "image/png" }));
  target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
HEAR = """addEventListener("painted", ({ detail }) => (window.heard = detail.prediction))"""


def large_bodies(page):
    """Fills with the requests that could hold a picture."""
    sent = []
    page.on("request", lambda one: len(one.post_data_buffer or one.url) > 400 and sent.append(one))
    return sent


@pytest.mark.exported
def test_the_page_explore_and_pytorch_give_the_same_answers(pulled, new_page, site, tmp_path):
    pulled("mobilenet")
    page = new_page()
    page.add_init_script(HEAR)
    sent = large_bodies(page)
    photos = Photos(page, site.url)
    folder = class_folders(tmp_path / "photos")
    (folder / "cat" / "broken.jpg").write_text("no picture")
    photos.add_folder(folder)
    expect(photos.message).to_contain_text("Skipped: broken.jpg.")
    expect(page.locator(".burst.held-out")).to_have_count(2)
    photos.press("#start")
    expect(page.locator("#transfer-accuracy")).to_have_text("100.0%")
    expect(page.locator("#scratch-accuracy")).to_contain_text("%")
    expect(page.locator("#evidence .veil")).to_have_count(6)

    # It is of neither class, so that no probability is near 1. It is stored on its side.
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stranger = tmp_path / "stranger.jpg"
    sample("camera").resize((1001, 700)).save(stranger, exif=exif)
    photos.choose(page.locator("#try-photo"), stranger)
    expect(page.locator("#photo-answer li")).to_have_count(2)
    for name in ("net.py", "net.safetensors", "classes.json"):
        photos.download(f"[data-file='{name}']", tmp_path)
    code = runpy.run_path(str(tmp_path / "net.py"))
    net = code["Net"]().eval()
    net.load_state_dict(load_file(tmp_path / "net.safetensors"))
    with torch.no_grad():
        expected = net(code["prepare"](stranger)).softmax(1)[0].numpy()
    assert 0.02 < expected[0] < 0.98
    np.testing.assert_allclose(photos.answer(), expected, atol=1e-4)
    assert json.loads((tmp_path / "classes.json").read_text()) == ["cat", "coffee"]
    command = shlex.split(page.inner_text("#command"))

    page.click("#explore-photos")
    page.wait_for_url("**model=your-photos*")
    page.wait_for_function("() => window.heard")
    settle(page)
    page.evaluate("window.heard = null")
    page.set_input_files("#file", stranger)
    page.wait_for_function("() => window.heard")
    np.testing.assert_allclose(page.evaluate("heard.probabilities"), expected, atol=1e-4)
    page.goto(f"{site.url}train#data=photos&v=1")
    expect(page.locator("#transfer-accuracy")).to_have_text("100.0%", timeout=60_000)
    page.goto(f"{site.url}?model=mobilenet")
    settle(page)
    assert sent == []

    named = [
        str(tmp_path / one) if one.startswith(("net.", "classes.")) else one for one in command
    ]
    with serving(named) as server:
        reply = page.request.post(
            f"{server.url}api/v1/models/custom/predict",
            data=stranger.read_bytes(),
            headers={"Content-Type": "image/jpeg"},
        )
        np.testing.assert_allclose(reply.json()["probabilities"], expected, atol=1e-3)


def test_photos_are_kept_saved_and_deleted_for_good(tabs, server, tmp_path):
    first, second = (Photos(tabs.new_page(), server.url) for _ in range(2))
    sent = large_bodies(first.page)
    first.add_folder(class_folders(tmp_path / "photos"))
    expect(second.bursts).to_have_count(6)
    saved = first.download("#save-work", tmp_path)

    sample("camera").save(tmp_path / "one.png")
    picture = list((tmp_path / "one.png").read_bytes())
    first.page.locator("h1").evaluate(DROP, picture)
    expect(first.message).to_contain_text("Skipped: dropped.png. A photo needs a class.")
    first.rows.first.evaluate(DROP, picture)
    expect(first.bursts).to_have_count(7)
    first.rows.last.evaluate(DROP, picture)
    expect(first.message).to_contain_text("The same photo is here already.")
    many = [{"name": f"{i}.png", "mimeType": "image/png", "buffer": b"x"} for i in range(98)]
    first.choose(first.rows.last.get_by_role("button", name="+ Files"), many)
    expect(first.message).to_contain_text("too many photos")
    assert sent == []

    second.press(".burst")
    second.press("#undo-work")
    assert second.stored() == 7
    second.press(".burst")
    expect(first.bursts).to_have_count(6)
    first.press("#delete-photos")
    expect(second.message).to_contain_text("All photos were deleted")
    for tab in (first, second):
        tab.page.keyboard.press("Control+z")
        settle(tab.page)
        assert (tab.bursts.count(), tab.stored()) == (0, 0)

    second.page.set_input_files("#work-file", saved)
    expect(first.bursts).to_have_count(6)
    first.page.reload()
    expect(first.bursts).to_have_count(6)
    assert [row.locator("[type=text]").input_value() for row in first.rows.all()] == [
        "cat",
        "coffee",
    ]


def test_a_full_store_says_so_and_loses_nothing(tabs, server, tmp_path):
    photos = Photos(tabs.new_page(), server.url)
    photos.page.evaluate(FULL)
    photos.add_folder(class_folders(tmp_path / "photos", count=2))
    expect(photos.message).to_contain_text("Save it to a file")
    assert (photos.bursts.count(), photos.stored()) == (4, 0)
    photos.page.evaluate("window.hasRoom = true")
    photos.press("#add-photo-class")
    assert photos.stored() == 4


def test_one_press_is_one_burst_and_gives_no_accuracy(pulled, browser, server, tmp_path):
    pulled("mobilenet")
    flags = camera_flags(record(tmp_path / "cat.y4m", photo_frames("cat", 4)))
    playwright = SimpleNamespace(chromium=browser.browser_type)
    with launch_chromium(playwright, "--disable-gpu", *flags) as own:
        page = own.new_page()
        page.add_init_script(RETURNING)
        sent = large_bodies(page)
        photos = Photos(page, server.url)
        by_mouse, by_key = page.locator(".record").all()
        by_mouse.hover()
        page.mouse.down()
        expect(by_mouse).to_have_text(re.compile(r"Recording: ([2-9]|\d\d)"))
        page.mouse.up()
        expect(photos.bursts).to_have_count(1)
        by_key.focus()
        page.keyboard.down("Space")
        expect(by_key).to_have_text(re.compile(r"Recording: ([2-9]|\d\d)"))
        page.keyboard.up("Space")
        expect(photos.bursts).to_have_count(2)
        settle(page)
        assert photos.stored() == sum(map(int, photos.bursts.all_inner_texts()))
        photos.press("#start")
        expect(photos.status).to_contain_text("no honest accuracy yet")
        expect(page.locator("#transfer-accuracy")).to_have_text("–")
        expect(page.locator("#viewfinder .veil")).to_be_visible()
        video = page.locator("#viewfinder video").element_handle()
        page.get_by_text("MNIST digits").click()
        assert video.evaluate("(video) => video.srcObject") is None
        assert sent == []
