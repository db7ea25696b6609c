"""The main paths, in a second browser."""

import os

import numpy as np
import pytest
from PIL import Image

from tests.support.drivers import main_paths
from tests.support.drivers.explore import number
from tests.support.drivers.firefox import launched
from tests.support.drivers.webdriver import program_for

INPUT, KERNEL = (f"#scene [aria-label={title}] input" for title in ("Input", "Kernel"))
PROBLEM = "playground#example=no-flip&v=1"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = program_for("Firefox", os.environ.get("FIREFOX"), "firefox-esr", "firefox")
    with launched(program, tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


def test_a_drawing_is_read_and_a_unit_inspected(firefox, server, lenet):
    main_paths.draw_and_inspect(firefox, server.url, lenet)


@pytest.mark.sweep
def test_an_export_reads_a_sample_and_does_long_work(firefox, export):
    firefox.open(f"{export.url}experiments/why-mlp.html#sample=mnist-1&v=1")
    assert firefox.text("#prediction") == "2"
    assert "The pixels sum to" in firefox.text("#integrated")


@pytest.mark.sweep
def test_a_link_opens_whole(firefox, server):
    main_paths.open_a_whole_link(firefox, server.url)


def test_cells_from_a_spreadsheet_are_pasted_from_the_clipboard(firefox, server):
    firefox.open(server.url + PROBLEM)
    table = "<table><tr><td>1</td><td>-2.5</td></tr><tr><td>0</td><td>4</td></tr></table>"
    firefox.click(KERNEL)
    firefox.paste({"text/html": table, "text/plain": "1\t-2.5\r\n0\t4\r\n"})
    assert firefox.each(KERNEL, "value") == ["1", "−2.5", "0", "4"]
    assert number(firefox.text("#cell-value")) == 1 - 2 * 2.5 + 5 * 4


def test_an_input_method_takes_effect_only_when_it_is_done(firefox, server):
    firefox.open(server.url + PROBLEM)
    firefox.click(INPUT)
    firefox.compose("12", is_done=False)
    assert (firefox.each(INPUT, "value")[0], firefox.text("#cell-value")) == ("12", "37")
    firefox.compose("\uff11\uff12", is_done=True)
    firefox.click(KERNEL)
    assert (firefox.each(INPUT, "value")[0], firefox.text("#cell-value")) == ("12", str(37 + 11))


def test_a_working_is_saved_as_a_picture(firefox, server):
    firefox.open(f"{server.url}#layer=conv1&unit=3,11,20&v=1")
    firefox.click("#export")
    firefox.click("#save-picture")
    assert "convscope-panel.png" in firefox.text("#share-status")
    saved = Image.open(firefox.downloaded("convscope-panel.png")).convert("RGB")
    red, _green, blue = np.asarray(saved, int).transpose(2, 0, 1)
    assert (red > blue + 60).sum() > 5000


@pytest.mark.sweep
def test_a_run_is_stored_and_its_removal_too(firefox, server):
    main_paths.store_and_remove_a_run(firefox, server.url)
