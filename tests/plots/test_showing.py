"""A figure reaches a notebook once, a window and a file, and is then forgotten."""

import gc
import io
import subprocess
import sys
import weakref

import matplotlib.style
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

import convscope
from convscope.plots import fonts
from convscope.plots.run import run_figure
from convscope.watching.record import Point
from tests.support.plots import texts_in

SEVEN = {"sample": "mnist-0"}


def test_a_notebook_shows_each_figure_once_with_pyplot_or_without():
    make = "convscope.plot_maps(net, x, 'input')"
    uses = [
        (make, 1),
        (f"figure = {make}", 1),
        ("figure", 1),
        (f"figure = {make}\nfigure.savefig(io.BytesIO())\nfigure", 1),
        (f"{make}.show()", 1),
        (f"display({make})", 1),
        (f"{make}\n{make}", 2),
        (f"%%capture\n{make}", 0),
    ]
    start = (
        "import convscope, io, sys, torch\nnet, x = torch.nn.Conv2d(1, 2, 3), torch.rand(1, 8, 8)"
    )
    cells = [
        (start, 0),
        *uses,
        ("assert 'matplotlib.pyplot' not in sys.modules\nimport matplotlib.pyplot as plt", 0),
        (f"plt.plot([1, 2])\n{make}\nplt.show()", 2),
        ("%matplotlib inline", 0),
        *uses,
    ]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code) for code, _ in cells]
    )
    NotebookClient(notebook, timeout=120).execute()
    for cell, (code, count) in zip(notebook.cells, cells, strict=True):
        kinds = ["image/png" in output.get("data", ()) for output in cell.outputs]
        assert kinds == [True] * count, code


def test_a_script_imports_matplotlib_late_and_can_open_a_window():
    program = """if True:
    import sys, convscope
    assert not {"torch", "matplotlib"} & {*sys.modules}
    from fastapi.testclient import TestClient
    from convscope.web.app import create_app
    with TestClient(create_app()) as client:
        client.get("/").raise_for_status()
        assert "matplotlib" not in sys.modules
        client.get("/api/v1/models/lenet/layers/conv1/weights?format=png").raise_for_status()
    figure = convscope.plot_maps("lenet", {"sample": "mnist-0"}, "input")
    assert "matplotlib.pyplot" not in sys.modules
    from matplotlib import pyplot
    pyplot.switch_backend("agg")
    pyplot.show = lambda: print(pyplot.gcf() is figure)
    figure.show()
    figure.show()
    print(pyplot.get_fignums(), figure.dpi)
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "True\nTrue\n[] 160\n", done.stderr


def test_nothing_keeps_a_figure():
    figure = weakref.ref(convscope.plot_maps("lenet", SEVEN, "conv1"))
    gc.collect()
    assert figure() is None


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_any_class_name_is_saved_as_text(net, batch, kind, start):
    """matplotlib warns of a missing letter and fails on bad mathematics, and either fails here."""
    figure = convscope.plot_maps(net, batch, "fc", classes=[r"$\nothing$", "猫", "\U0010fffd"])
    assert {r"$\nothing$", "猫" if fonts.can_draw("猫") else "class 1", "class 2"} <= {
        *texts_in(figure)
    }
    figure.savefig(file := io.BytesIO(), format=kind)
    assert file.getvalue().startswith(start)


def test_a_style_of_the_users_hides_nothing():
    def pixels():
        points = [Point(step, 1 / step, 0.5, None, None, {}) for step in range(1, 6)]
        saved = []
        for figure in (convscope.plot_maps("lenet", SEVEN, "conv1"), run_figure(points, None, [])):
            figure.savefig(file := io.BytesIO(), dpi=50)
            saved.append(np.asarray(Image.open(file)))
        return np.concatenate(saved)

    usual = pixels()
    own = {"image.origin": "lower", "figure.autolayout": True, "font.size": 30, "axes.grid": True}
    with matplotlib.style.context(["dark_background", own]):
        np.testing.assert_array_equal(pixels(), usual)
