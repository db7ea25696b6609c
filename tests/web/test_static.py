"""Static files: their hash and their caching."""

import os
import re
import shutil

import pytest

from benchmarks.harness import ROOT
from convscope import paths
from convscope.errors import ConvscopeError
from convscope.web.pages.assets import shipped
from tests.support.api import refusal


def test_the_hash_follows_the_content_of_the_latest_build(tmp_path, monkeypatch):
    digest = shipped().digest
    monkeypatch.setattr(paths, "STATIC", tmp_path)
    with pytest.raises(ConvscopeError, match="not built"):
        shipped()
    for folder in ("built", "photos"):
        shutil.copytree(ROOT / "static" / folder, tmp_path / folder, copy_function=shutil.copy)
    shutil.copy(ROOT / "static/preview.png", tmp_path)
    assert shipped().digest == digest
    script = tmp_path / "built/explore.js"
    script.write_bytes(script.read_bytes() + b"more()")
    os.utime(script, (0, script.stat().st_mtime + 1))
    assert shipped().digest != digest
    assert shipped().files["explore.js"].endswith(b"more()")


@pytest.mark.parametrize("page", ["/", "/playground", "/experiments", "/learn", "/docs"])
def test_a_page_is_checked_each_time_and_its_files_never(client, page):
    reply = client.get(page)
    assert reply.headers["cache-control"] == "no-cache"
    addresses = set(re.findall(r'"(static/[^"]+)"', reply.text))
    assert len(addresses) >= 3
    for address in addresses:
        file = client.get(f"/{address}").raise_for_status()
        assert file.headers["cache-control"] == "max-age=31536000, immutable"


def test_another_versions_files_are_not_served(client):
    assert "nothing at" in refusal(client.get("/static/0123456789/explore.js"), 404)
