"""The docs' examples run, and their tables keep up with the code."""

import re
import shlex
import shutil
import subprocess

import pytest

from benchmarks.harness import ROOT, serving
from convscope.settings import Settings
from tests.handwriting import drawn

PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


@pytest.fixture(scope="module")
def text():
    """All the docs, pointing at a running server."""
    with serving() as server:
        yield "\n".join(PAGES.values()).replace("http://127.0.0.1:8000/", server.url)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_examples_run(text, tmp_path):
    drawn("7").save(tmp_path / "digit.png")
    commands = re.findall(r"^curl .*", text.replace("\\\n", ""), re.MULTILINE)
    replies = [
        subprocess.check_output([*shlex.split(command), "--fail", "--silent"], cwd=tmp_path)
        for command in commands
    ]
    assert [b'"label":"7"' in reply for reply in replies] == [True, True] + [False] * 4
    assert all(b'"channel_sums"' in reply for reply in replies[-2:])
    assert (tmp_path / "conv1.png").read_bytes().startswith(b"\x89PNG")


def test_the_python_examples_print_what_they_say(text, capsys):
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) == 2
    for code in examples:
        exec(code, {})
        assert capsys.readouterr().out == code.rpartition("# ")[2]


def test_every_setting_is_documented():
    for name, field in Settings.model_fields.items():
        row = f"| `CONVSCOPE_{name.upper()}` | `{field.default}` |".replace("\\", "/")
        assert row in PAGES[ROOT / "docs/using.md"]


def test_the_accuracy_figures_are_the_cards(model):
    for result in model.card.results:
        assert f"{result.correct:,} of {result.total:,}" in PAGES[ROOT / "docs/figures.md"]


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for file, heading in re.findall(r"\]\(([^):#]*)(?:#([\w-]+))?\)", text):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not heading or f"# {heading.replace('-', ' ')}\n" in PAGES[target].lower()
