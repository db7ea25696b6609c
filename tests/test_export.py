"""The export command, and the files that it writes."""

import errno
import os
import re
import shlex
import subprocess
import sys
from urllib.parse import unquote, urljoin, urlsplit

import pytest
import yaml

from benchmarks.harness import ROOT
from convscope.cli.showing import reason
from convscope.export.site import write_all
from convscope.zoo.imagenet import PhotoModel
from tests.support.commands import run_convscope

SHAPE = ("--input-shape", "1,28,28")


def export(*arguments):
    return run_convscope("export", *arguments)


def test_a_site_with_a_students_model_is_small_and_leads_nowhere_else(tmp_path, monkeypatch):
    monkeypatch.setattr(PhotoModel, "is_pulled", lambda _self: False)
    site = tmp_path / "new" / "site"
    run = export(
        site, "--model", "tests.support.students:Residual", *SHAPE, "--mean", "0.1", "--invert"
    )
    assert run.returncode == 0, run.stderr
    files = [path for path in site.rglob("*") if path.is_file()]
    sizes = {path: path.stat().st_size for path in files}
    fashion = sum(sizes[path] for path in (site / "data").glob("fashion-*"))
    assert sum(sizes.values()) - fashion < 11_000_000
    assert 0 < fashion < 3_000_000
    assert not [path for path in files if "mobilenet" in str(path.relative_to(site))]
    assert "Copyright © 2017 Zalando SE" in (site / "credits.txt").read_text("utf-8")
    assert '"model":"custom"' in (site / "index.html").read_text("utf-8")
    assert "LeCun" in (site / "credits.txt").read_text("utf-8")
    pages = [path for path in files if path.suffix == ".html"]
    assert len(pages) == 2 * len([page for page in pages if "zh" in page.relative_to(site).parts])
    for page in pages:
        for address in re.findall(r'(?:href|src)="([^"]+)"', page.read_text("utf-8")):
            if address.startswith("data:image/svg+xml,"):  # The icon is in the page.
                continue
            url = urlsplit(urljoin(page.as_uri(), address))
            assert url.scheme == "file", address
            target = site / unquote(url.path).removeprefix(f"{site.as_posix()}/")
            assert (target / "index.html" if target.is_dir() else target) in files, (page, address)


def test_a_model_that_the_page_cannot_run_is_refused_with_the_reason(tmp_path):
    run = export(tmp_path / "site", "--model", "tests.support.students:Odd", *SHAPE)
    assert run.returncode == 1
    assert re.search(r"cannot run Odd: the page has no rule for .*setitem", run.stderr)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["", "notes.txt"])
def test_nothing_is_written_over(tmp_path, name):
    (tmp_path / "notes.txt").write_text("Mine")
    assert "is not an empty folder" in export(tmp_path / name).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]


def test_a_write_that_fails_is_explained_and_leaves_nothing(tmp_path):
    resource = pytest.importorskip("resource")

    def fill_up():  # The pages fit, and the weights do not.
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    site = tmp_path / "new" / "site"
    command = [sys.executable, "-m", "convscope", "export", site]
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=fill_up)
    assert run.returncode == 1
    assert f"MB could not be written to {site}: {os.strerror(errno.EFBIG)}." in run.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_failed_export_removes_only_its_own_files(tmp_path):
    (tmp_path / "credits.txt").write_text("Mine")
    with pytest.raises(FileExistsError):
        write_all({"zh/learn/index.html": b"Page", "credits.txt": b"Credits"}, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]


def test_an_error_names_its_file_only_if_it_has_one():
    assert reason(OSError(errno.ENOSPC, "No space left"), with_name=True) == "No space left."
    assert reason(OSError(errno.EACCES, "Denied", "a.pt"), with_name=True) == "a.pt: Denied."


def test_the_workflow_publishes_the_folder_that_it_exports():
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text("utf-8"))
    steps = workflow["jobs"]["publish"]["steps"]
    (command,) = (shlex.split(one["run"]) for one in steps if " export " in one.get("run", ""))
    (uploaded,) = (one["with"]["path"] for one in steps if "upload" in one.get("uses", ""))
    assert command[2] == uploaded
