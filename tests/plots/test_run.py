"""The figure of a watched run."""

import io

import numpy as np
import pytest
from PIL import Image

from convscope.plots.run import run_figure
from convscope.plots.showing import png_of
from convscope.watching.record import FirstLayer, LayerStatistics, Point
from tests.support.plots import assert_tidy, tiles_in, words_in


def points_of(count, layers):
    return [
        Point(
            10 * i,
            2 / (i + 1),
            i / count,
            None if i % 2 else 3 / (i + 1),
            None if i % 2 else 0.5,
            {f"fc{n}": LayerStatistics(n + 1, None, 0.1**n, 0.01 * n) for n in range(layers)},
        )
        for i in range(count)
    ]


def lines_of(figure, label):
    (axes,) = (axes for axes in figure.axes if axes.get_label() == label)
    return axes, {line.get_label(): line.get_xydata().tolist() for line in axes.lines}


def test_a_run_is_drawn_with_its_first_layer_and_findings():
    chance = np.random.default_rng(0)
    shapes = ((1, 8, 8), (4, 1, 3, 3), (4, 6, 6))
    picture, filters, maps = (chance.normal(size=one).astype(np.float32) for one in shapes)
    finding = "Class $5$ is never predicted. " * 9 + "Check its labels."
    figure = run_figure(points_of(4, 3), FirstLayer("conv", picture, filters, maps), [finding])
    assert lines_of(figure, "loss")[1] == {
        "training": [[0, 2], [10, 1], [20, 2 / 3], [30, 0.5]],
        "validation": [[0, 3], [20, 1]],
    }
    axes, lines = lines_of(figure, "gradient")
    assert axes.get_yscale() == "log"
    assert lines["fc1"] == [[step, 0.1] for step in (0, 10, 20, 30)]
    np.testing.assert_array_equal(tiles_in(figure, "filters"), filters[:, 0])
    np.testing.assert_array_equal(tiles_in(figure, "maps"), maps)
    assert finding in words_in(figure)
    assert "exactly 0 at times: fc0" in words_in(figure)
    assert_tidy(figure)


@pytest.mark.parametrize(
    "points",
    [
        [],
        points_of(1, 60),
        [Point(1, 1e38, None, 0.0, None, {"fc": LayerStatistics(1e-45, 1.0, 1e300, None)})],
    ],
    ids=["empty", "deep", "diverged"],
)
def test_any_run_can_be_drawn(points):
    figure = run_figure(points, None, [])
    assert Image.open(io.BytesIO(png_of(figure, 50))).width == 400
    assert_tidy(figure)
