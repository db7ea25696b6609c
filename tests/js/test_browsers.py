"""The oldest browsers that the manual names, against MDN's compatibility data."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.harness import NODE, ROOT

OLDEST = re.compile(r"Chrome or Edge (\d+), Firefox (\d+), Safari ([\d.]+)")
# Without these, a detail looks plainer. The styles give `user-select` its prefix too.
OPTIONAL = {
    *("-webkit-inner-spin-button", "field-sizing", "scrollbar-width", "user-select"),
    *("canShare", "getCoalescedEvents", "imageSmoothingQuality"),
}
# Without these, the camera's video is drawn straight on a canvas, at each animation frame.
OPTIONAL |= {"allocationSize", "copyTo", "requestVideoFrameCallback", "visibleRect"}
# These are PyTorch's and a style's, but some newer feature has the same name.
NAMESAKES = {"conv2d", "marginLeft", "maxWidth", "minWidth"}


def stated_in(name):
    return [float(version) for version in OLDEST.findall((ROOT / name).read_text("utf-8"))[0]]


def lacking(chrome, firefox, safari):
    if not (ROOT / "node_modules/@mdn/browser-compat-data").is_dir():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("THIS TEST DID NOT RUN: it needs `npm ci`")
    versions = {"chrome": chrome, "edge": chrome, "firefox": firefox, "safari": safari}
    command = [NODE, Path(__file__).with_name("browsers.js"), json.dumps(versions)]
    return set(json.loads(subprocess.check_output(command))) - OPTIONAL - NAMESAKES


def test_the_oldest_browsers_have_what_the_pages_use():
    assert stated_in("docs/reference/limits.md") == stated_in("templates/base.html")
    assert lacking(*stated_in("docs/reference/limits.md")) == set()


def test_the_versions_before_them_do_not():
    chrome, firefox, safari = stated_in("docs/reference/limits.md")
    assert lacking(chrome - 1, firefox, safari) == {"light-dark"}
    assert lacking(chrome, firefox - 1, safari) == {"zoom", "databases"}
    assert "justify-content: safe" in lacking(chrome, firefox, safari - 0.1)
