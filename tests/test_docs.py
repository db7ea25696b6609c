"""The docs' examples run, and their tables keep up with the code."""

import base64
import io
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
import torch
from PIL import Image

from benchmarks.harness import ROOT
from benchmarks.shapes import Net
from convscope import Client, show
from convscope.settings import Settings
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.stored import built_in
from tests.support.handwriting import drawn

PAGES = {
    page: page.read_text("utf-8")
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md"))
}


@pytest.fixture(scope="module")
def text(server):
    """All the docs, pointing at a running server."""
    return "\n".join(PAGES.values()).replace("http://127.0.0.1:8000/", server.url)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_examples_run(text, tmp_path):
    drawn("7").save(tmp_path / "digit.png")
    commands = re.findall(r"^curl .*", text.replace("\\\n", ""), re.MULTILINE)
    replies = [
        subprocess.check_output([*shlex.split(command), "--fail", "--silent"], cwd=tmp_path)
        for command in commands
    ]
    assert [b'"label":"7"' in reply for reply in replies] == [True, True] + [False] * 5
    assert all(b'"channel_sums"' in reply for reply in replies[-3::2])
    assert b'"loss"' in replies[-2]
    assert (tmp_path / "conv1.png").read_bytes().startswith(b"\x89PNG")


def test_the_python_examples_print_what_they_say(text, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawn("7").save("digit.png")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) == 5
    for code in examples:
        exec(code, {})
        printed = re.sub("convscope is (ready|watching) at .*\n", "", capsys.readouterr().out)
        assert printed == code.rpartition("# ")[2]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_javascript_example_prints_what_it_says(text):
    (code,) = re.findall(r"```js\n(.*?)```", text, re.DOTALL)
    printed = subprocess.check_output(["node", "--input-type=module"], input=code, text=True)
    assert printed == code.rpartition("// ")[2]


def test_the_example_panels_are_those_of_the_inspector():
    page = PAGES[ROOT / "docs/adding-a-panel.md"]
    table = (ROOT / "static/pages/explore/inspector/panels.ts").read_text("utf-8")
    examples = re.findall(r"\]\((\S+)\):\n\n```ts\n(.*?)```.*?```ts\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for file, code, line in examples:
        assert code == (ROOT / "docs" / file).read_text("utf-8")
        assert line in table


def assert_tells_its_story(notebook):
    outputs = {cell.id: cell.get("outputs", []) for cell in notebook.cells}
    assert {one.output_type for own in outputs.values() for one in own} == {
        "display_data",
        "execute_result",
    }
    assert "softmax" in outputs["findings"][0].data["text/plain"]
    assert outputs["no-findings"][0].data["text/plain"] == "[]"
    for cell in ("faulty", "mended", "show", "mistakes", "maps"):
        (picture,) = (one.data["image/png"] for one in outputs[cell] if "image/png" in one.data)
        assert Image.open(io.BytesIO(base64.b64decode(picture))).width > 500
    assert outputs["arrays"][0].data["text/plain"] == "(8, 12, 12)"


def test_the_notebook_runs_and_can_be_read_with_no_kernel(tmp_path):
    notebook = ROOT / "docs/notebook.ipynb"
    assert_tells_its_story(nbformat.read(notebook, 4))
    command = [sys.executable, "-m", "nbconvert", shutil.copy(notebook, tmp_path)]
    run = ["--execute", "--inplace", "--ExecutePreprocessor.timeout=300"]
    subprocess.run([*command, *run], check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert_tells_its_story(nbformat.read(command[-1], 4))
    assert (tmp_path / "mistakes.pdf").read_bytes().startswith(b"%PDF")
    subprocess.run([*command, "--to=html"], check=True)
    page = (tmp_path / "notebook.html").read_text("utf-8")
    assert len(re.findall(r'<img [^>]*src="data:image/png', page)) == 5


def test_every_setting_is_documented():
    for name, field in Settings.model_fields.items():
        row = f"| `CONVSCOPE_{name.upper()}` | `{field.default}` |".replace("\\", "/")
        row = row.split()[1] if field.default in (None, [], False) else row
        assert row in PAGES[ROOT / "docs/reference/commands.md"]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_accuracy_figures_are_the_cards(name):
    for result in built_in(name).card.results:
        assert f"{result.correct:,} of {result.total:,}" in PAGES[ROOT / "docs/figures.md"]


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for file, heading in re.findall(r"\]\(([^):#]*)(?:#([\w-]+))?\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not heading or f"# {heading.replace('-', ' ')}\n" in PAGES[target].lower()


def test_the_readme_lists_every_page_of_the_reference():
    for page in ROOT.glob("docs/reference/*.md"):
        assert f"(docs/reference/{page.name})" in PAGES[ROOT / "README.md"]


def test_the_walk_through_finds_its_fault(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "docs/walkthrough.py"))
    net = Net()
    net.load_state_dict(torch.load("shapes/run/epoch-10.pt"))
    given = {"data": "shapes/val", "checkpoints": "shapes/run", "mean": 0.5, "std": 0.25}
    with (
        show(net, torch.zeros(3, 32, 32), block=False, **given) as viewer,
        Client(viewer.url) as client,
    ):
        verdict, cause = client.survey()["findings"]
        assert verdict in PAGES[ROOT / "docs/own-model.md"]
        assert "is dead, so nothing gets past it" in cause
        assert [one["accuracy"] > 0.9 for one in client.history()][3::6] == [True, False]


@pytest.mark.parametrize("page", ["architecture.md", "contributing.md", "adding-a-panel.md"])
def test_the_files_that_a_page_names_exist(page):
    folders = ("app", "static", "templates", "tests")
    paths = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*.*")]
    paths += [path.as_posix() for path in ROOT.iterdir()]
    named = re.findall(r"`([\w/.-]+\.(?:py|ts|js|css))`", (ROOT / "docs" / page).read_text("utf-8"))
    assert named
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []
