"""Files saved from the page, and the requests copied from it."""

import io
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.drivers.navigation import share_more
from tests.support.handwriting import drawn, saved


def save(explore, what, kind):
    explore.page.select_option("#what", label=what)
    explore.choose(kind)
    with explore.page.expect_download() as download:
        explore.press("Save")
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_a_layer_and_a_filter_as_png_json_and_npz(explore, truth, plain):
    explore.go(layer="conv2", unit="6,4,5")
    explore.press("Save, or copy as code")
    name, content = save(explore, "conv2: values", "NPZ")
    assert name == "lenet-conv2.npz"
    np.testing.assert_allclose(np.load(io.BytesIO(content))["conv2"], truth["conv2"], atol=1e-5)
    name, content = save(explore, "conv2, filter 6: weights and values", "JSON")
    assert name == "lenet-conv2-6.json"
    np.testing.assert_allclose(json.loads(content)["weight"], plain.conv2.weight[6])
    np.testing.assert_allclose(json.loads(content)["result"], truth["conv2"][6], atol=1e-5)
    for what in explore.page.locator("#what option").all_inner_texts()[1:]:
        assert Image.open(io.BytesIO(save(explore, what, "PNG")[1])).format == "PNG"


def assert_copied_code_saves_the_same(explore, what, kind, folder):
    name, content = save(explore, what, kind)
    for language, runner in (("curl", "sh"), ("Python", sys.executable)):
        explore.press(f"Copy as {language}")
        expect(explore.page.locator("#share-status")).to_have_text("Copied")
        (folder / "copied").write_text(explore.page.evaluate("navigator.clipboard.readText()"))
        subprocess.run(
            [runner, "copied"], cwd=folder, check=True, env=os.environ | {"no_proxy": "*"}
        )
        assert (folder / name).read_bytes() == content
        (folder / name).unlink()
    return content


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_copied_requests_run(explore, tmp_path):
    explore.go(layer="fc3", unit=4)
    explore.write("4")
    explore.settle()
    shown = explore.ledger()["Value"]
    share_more(explore.page)
    working = assert_copied_code_saves_the_same(explore, "fc3, class 4: working", "JSON", tmp_path)
    assert json.loads(working)["value"] == pytest.approx(shown, abs=6e-4)
    assert_copied_code_saves_the_same(explore, "fc3: weights", "PNG", tmp_path)
    explore.page.keyboard.press("Escape")

    # Uncompressed, it is longer than any one argument of a command may be.
    explore.upload(saved(drawn("5"), "BMP"), "it's $(a) five.bmp")
    expect(explore.prediction).to_have_text("5")
    share_more(explore.page)
    reply = assert_copied_code_saves_the_same(explore, "fc3: values", "JSON", tmp_path)
    assert json.loads(reply)["prediction"]["label"] == "5"


def test_a_png_has_the_scale_and_the_edits_that_are_on_the_screen(explore, lenet):
    explore.go(layer="conv1", scale="map", off="conv1,2")
    share_more(explore.page)
    edits = {"edits": [{"layer": "conv1", "filter": 2, "off": True}]}
    given = {"sample": "mnist-0"} | edits
    maps = lenet.post("activations", given, format="png", layers="conv1", scale="map")
    assert save(explore, "conv1: values", "PNG")[1] == maps.content
    weights = lenet.post("layers/conv1/weights", edits, format="png")
    assert save(explore, "conv1: edited weights", "PNG")[1] == weights.content
