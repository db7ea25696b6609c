"""Static files: their hash, their caching, and that minifying them changes no program."""

import json
import os
import re
import shutil
import subprocess

import pytest

from benchmarks.harness import ROOT
from convscope.web.pages.assets import Assets, shipped
from tests.support.api import refusal

SAME_TREES = """
const { parse } = require("acorn");
const tree = (text) => JSON.stringify(
  parse(text, { ecmaVersion: "latest", sourceType: "module" }),
  (key, value) => (key === "start" || key === "end" ? undefined : value));
const pairs = JSON.parse(require("fs").readFileSync(0, "utf8"));
const differs = (name) => tree(pairs[name][0]) !== tree(pairs[name][1]);
console.log(JSON.stringify(Object.keys(pairs).filter(differs)));
"""


def test_minified_scripts_are_the_same_programs():
    if not (ROOT / "node_modules/acorn").is_dir():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("THIS TEST DID NOT RUN: it needs `npm ci`")
    pairs = {
        name: [(ROOT / "static" / name).read_text("utf-8"), content.decode()]
        for name, content in shipped().files.items()
        if name.endswith(".js") and not name.startswith("swagger/")
    }
    pairs["a control"] = ["x = `a b`", "x = `ab`"]
    output = subprocess.check_output(
        ["node", "-e", SAME_TREES], input=json.dumps(pairs), text=True, cwd=ROOT
    )
    assert json.loads(output) == ["a control"]


def test_the_hash_follows_the_content_alone(tmp_path):
    copy = shutil.copytree(ROOT / "static", tmp_path / "static", copy_function=shutil.copy)
    assert Assets(copy).digest == shipped().digest
    with (copy / "common/dom.js").open("a") as file:
        file.write("export const more = 1;")
    assert Assets(copy).digest != shipped().digest


@pytest.mark.parametrize("page", ["/", "/playground", "/experiments", "/learn", "/docs"])
def test_a_page_is_checked_each_time_and_its_files_never(client, page):
    reply = client.get(page)
    assert reply.headers["cache-control"] == "no-cache"
    addresses = set(re.findall(r'"(static/[^"]+)"', reply.text))
    assert len(addresses) > 3
    for address in addresses:
        file = client.get(f"/{address}").raise_for_status()
        assert file.headers["cache-control"] == "max-age=31536000, immutable"
        assert "@import" not in file.text or "swagger" in address


def test_another_versions_files_are_not_served(client):
    assert "nothing at" in refusal(client.get("/static/0123456789/explore/main.js"), 404)
