"""Drawings, through the API's input path."""

from itertools import pairwise

import numpy as np
import pytest

from tests.support.api import ink_box
from tests.support.handwriting import PATHS, arc, strokes

DOT = {"points": [[60, 200]]}


@pytest.mark.parametrize(
    "hand",
    [
        {},
        {"width": 1},
        {"width": 40, "scale": 1.3},
        {"width": 14, "scale": 0.4, "shift": (-90, -90)},
        {"width": 4, "scale": 0.2, "shift": (110, 105)},
    ],
    ids=["usual", "hairline", "thick", "small, top left", "tiny, bottom right"],
)
def test_any_size_place_and_pen_is_read(lenet, hand):
    assert [lenet.predict({"strokes": strokes(d, **hand)})["label"] for d in PATHS] == list(PATHS)


@pytest.mark.parametrize(
    ("corners", "label"),
    [
        ([[115, 70], [160, 40], [160, 240]], "1"),
        ([[90, 140], [170, 45], [150, 235]], "1"),
        ([[100, 55], [180, 50], [160, 235]], "7"),
    ],
)
def test_a_flag_makes_a_one_and_a_bar_a_seven(lenet, corners, label):
    assert lenet.predict({"strokes": [{"points": corners}]})["label"] == label


def test_a_stroke_covers_the_points_within_its_radius(lenet):
    start, end, radius = np.array([50.0, 70.0]), np.array([210.0, 150.0]), 17
    cells = np.dstack(np.meshgrid(*[np.arange(0.4375, 280, 0.875)] * 2))
    along = ((cells - start) @ (end - start) / np.square(end - start).sum()).clip(0, 1)
    inside = np.linalg.norm(cells - start - along[..., None] * (end - start), axis=2) < radius
    drawing = [{"points": [start.tolist(), end.tolist()], "width": 2 * radius}]
    actual = lenet.input({"strokes": drawing, "fit": "none"})
    np.testing.assert_allclose(actual, inside.reshape(32, 10, 32, 10).mean(axis=(1, 3)), atol=0.15)


@pytest.mark.parametrize("label", PATHS)
def test_ink_is_scaled_and_centred_as_in_mnist(lenet, label):
    values = lenet.input({"strokes": strokes(label, scale=0.7, shift=(40, -30))})
    assert max(ink_box(values)[2:]) in (20, 21)
    centre = [(values * index).sum() / values.sum() for index in np.indices(values.shape)]
    assert centre == pytest.approx([16, 16], abs=0.1)


@pytest.mark.parametrize("width", [0.2, 1, 4, 20, 44])
def test_the_first_dot_stays_a_dot(lenet, width):
    assert max(ink_box(lenet.input({"strokes": [DOT | {"width": width}]}))[2:]) <= 6


def test_the_input_drifts_as_a_stroke_grows(lenet):
    """The pen moves two units at most between frames, and no ink may move by half a pixel."""
    points = np.concatenate(
        [np.linspace(a, b, 9) for a, b in pairwise(arc(140, 140, 60, 90, 90, 450))]
    )
    drawings = [{"strokes": [{"points": points[:n].tolist()}]} for n in range(1, len(points))]
    placements = np.array([lenet.predict(drawing)["placement"] for drawing in drawings])
    for n, change in enumerate(np.diff(placements, axis=0), 1):
        assert np.abs(points[:n] * change[0] + change[4:]).max() < 0.5
    assert np.abs(np.diff([lenet.input(drawing) for drawing in drawings], axis=0)).max() < 0.6


@pytest.mark.parametrize("width", [3, 20])
def test_a_placement_sent_back_holds_the_frame(lenet, width):
    seven = strokes("7", width)
    placement = lenet.predict({"strokes": seven})["placement"]
    whole = lenet.input({"strokes": seven})
    np.testing.assert_array_equal(lenet.input({"strokes": seven, "placement": placement}), whole)
    erased = [*seven, {"points": [[0, 220], [280, 220]], "width": 80, "erase": True}]
    held = lenet.input({"strokes": erased, "placement": placement})
    np.testing.assert_allclose(held[:20], whole[:20], atol=1e-6)
    assert whole[27:].any()
    assert not held[27:].any()


def test_the_placement_maps_the_pad_to_the_input(lenet):
    drawing = [*strokes("1"), DOT]
    a, b, c, d, e, f = lenet.predict({"strokes": drawing})["placement"]
    x, y = DOT["points"][0]
    assert lenet.input({"strokes": drawing})[int(b * x + d * y + f), int(a * x + c * y + e)] > 0.8


def test_a_placement_may_turn_the_drawing(lenet):
    scale, seven = 32 / 280, {"strokes": strokes("7"), "fit": "none"}
    turned = lenet.input(seven | {"placement": [0, -scale, scale, 0, 0, 32]})
    np.testing.assert_allclose(turned, np.rot90(lenet.input(seven)), atol=0.06)


def test_ink_after_an_eraser_stays(lenet):
    wipe = {"points": [[140, 140]], "width": 280, "erase": True}
    again = lenet.input({"strokes": [*strokes("3"), wipe, *strokes("7")]})
    np.testing.assert_array_equal(again, lenet.input({"strokes": strokes("7")}))


def test_retracing_a_stroke_backwards_erases_all_of_it(lenet):
    (stroke,) = strokes("2")
    back = {"points": stroke["points"][::-1], "erase": True}
    assert lenet.predict({"strokes": [stroke, back]})["blank"]


def test_ink_off_the_pad_does_not_count(lenet):
    stray = {"points": [[400, -9000], [10000, 10000]]}
    np.testing.assert_array_equal(
        lenet.input({"strokes": [*strokes("4"), stray]}), lenet.input({"strokes": strokes("4")})
    )


def test_retouching_changes_only_what_it_covers(lenet):
    sample = {"sample": "mnist-0"}
    rub = {"points": [[0, 24], [32, 24]], "width": 8, "erase": True}
    expected = lenet.input(sample)
    assert expected[20:28].any()
    expected[20:28] = 0
    actual = lenet.input(sample | {"retouch": [rub, {"points": [[3.5, 3.5]], "width": 2}]})
    np.testing.assert_allclose(actual[6:], expected[6:], atol=0.13)
    assert actual[3, 3] == pytest.approx(1)
