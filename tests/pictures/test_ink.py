"""Finding the ink in what people bring."""

import csv
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from convscope.pictures.prepare import from_pixels
from tests.support.api import likeness
from tests.support.handwriting import PATHS, SCENES, drawn, photo, saved, stencil
from tests.support.sweeps import swept


def close_crop(image):
    return image.crop(ImageOps.invert(image).getbbox())


def plotted(label):
    """As a plotting library shows a digit: a dark square with tick marks, on white."""
    figure = Image.new("RGB", (640, 480), "white")
    figure.paste(drawn(label, "yellow", "indigo", size=(370, 370)), (140, 55))
    for tick in range(6):
        ImageDraw.Draw(figure).text((115, 55 + 68 * tick), f"{5 * tick} -", "black")
    return figure


def boxed(label, size, radius=0, fill=None):
    """A white page with an outlined or filled box, and a digit in it unless `label` is None."""
    page = Image.new("L", (500, 500), 255)
    corners = [250 - size[0] / 2, 250 - size[1] / 2, 250 + size[0] / 2, 250 + size[1] / 2]
    ImageDraw.Draw(page).rounded_rectangle(corners, radius, fill, outline=0, width=2)
    if label:
        page.paste(0 if fill is None else 255, mask=stencil(PATHS[label], (500, 500), 0.4))
    return page


def dotted(places):
    page = Image.new("L", (400, 400), 255)
    for place in places:
        ImageDraw.Draw(page).circle(place, 2, 0)
    return page


EMPTY = {
    "canvas": lambda: boxed(None, (300, 300), fill=0),
    "rounded canvas": lambda: boxed(None, (300, 300), 24, fill=0),
    "rounded border": lambda: boxed(None, (300, 300), 24),
    "speck": lambda: dotted([(180, 90)]),
    "dotted paper": lambda: dotted([(x, y) for x in range(9, 400, 30) for y in range(9, 400, 30)]),
    "one rule": lambda: dotted([(x, 250) for x in range(400)]),
    "small and shaded": lambda: Image.fromarray(np.add(*np.indices((28, 28), np.uint8)) + 170),
}

DRAWINGS = {
    "dark on light": drawn,
    "light on dark": lambda d: drawn(d, "white", "black"),
    "yellow on white": lambda d: drawn(d, "yellow"),
    "red on equally light green": lambda d: drawn(d, (255, 0, 0), (0, 130, 0)),
    "faint": lambda d: drawn(d, (215, 215, 215)),
    "hairline": lambda d: drawn(d, size=(1400, 1400), pen=0.001),
    "thick": lambda d: drawn(d, pen=0.22),
    "broad marker": lambda d: drawn(d, pen=0.27, height=0.75),
    "broad marker, photographed": lambda d: photo(
        PATHS[d], 1, pen=0.27, height=0.68, size=(600, 600)
    ),
    "small in a corner": lambda d: drawn(d, size=(1600, 900), height=0.08, centre=(0.05, 0.9)),
    "cropped close": lambda d: close_crop(drawn(d)),
    "28 pixels": lambda d: drawn(d, size=(28, 28), height=0.7, pen=0.1),
    "in a border": lambda d: ImageOps.expand(drawn(d), 3, "black"),
    "in a screenshot": lambda d: ImageOps.expand(drawn(d, "white", "black"), (200, 40), "silver"),
    "in a plot": plotted,
    "in a tall box": lambda d: boxed(d, (220, 320)),
    "on a tall, rounded canvas": lambda d: boxed(d, (220, 320), 20, fill=0),
}


@pytest.mark.parametrize("labels", ["18", swept("02345679")])
@pytest.mark.parametrize("style", DRAWINGS)
def test_drawings_are_read(lenet, style, labels):
    assert [lenet.predict(saved(DRAWINGS[style](d)))["label"] for d in labels] == list(labels)


@pytest.mark.parametrize("labels", ["4", swept("158")])
@pytest.mark.parametrize("scene", SCENES)
def test_a_photo_yields_the_digit_and_nothing_else(lenet, scene, labels):
    for label in labels:
        taken = saved(photo(PATHS[label], int(label), **SCENES[scene]), "JPEG")
        read = lenet.post("activations", taken, layers="input").json()
        clean = cleanly_written(lenet, label, SCENES[scene].get("pen", 0.035))
        assert likeness(np.array(read["layers"][0]["values"]), clean) > 0.85, label
        assert read["prediction"]["label"] == label


@cache
def cleanly_written(lenet, label, pen):
    return lenet.input(saved(stencil(PATHS[label], pen=pen)))


@pytest.mark.parametrize("seed", [0, swept(1)])
@pytest.mark.parametrize("scene", SCENES)
def test_a_photo_of_empty_paper_is_blank(lenet, scene, seed):
    assert lenet.predict(saved(photo(None, seed, **SCENES[scene]), "JPEG"))["blank"]


@pytest.mark.parametrize("fit", ["ink", "crop", "none"])
@pytest.mark.parametrize("size", [(1, 1), (28, 28), (1, 900), (500, 300)])
@pytest.mark.parametrize("colour", ["white", "black", "teal", "#00000000"])
def test_one_colour_is_blank(lenet, colour, size, fit):
    assert lenet.predict(saved(Image.new("RGBA", size, colour)), fit=fit)["blank"]


@pytest.mark.parametrize("kind", EMPTY)
def test_marks_that_are_no_writing_are_blank(lenet, kind):
    assert lenet.predict(saved(EMPTY[kind]()))["blank"]


@pytest.mark.parametrize("width", [3, 30, 55])
def test_a_squarish_zero_is_no_box(lenet, width):
    page = Image.new("L", (400, 400), 255)
    ImageDraw.Draw(page).rounded_rectangle((110, 50, 290, 350), 60, outline=0, width=width)
    assert lenet.predict(saved(page))["label"] == "0"


def test_a_marker_pens_four_is_no_sheet(lenet):
    page = Image.new("L", (400, 400), 255)
    for path in ([(190, 55), (80, 240), (330, 240)], [(260, 90), (260, 350)]):
        ImageDraw.Draw(page).line(path, 0, 80, "curve")
    assert lenet.predict(saved(page))["label"] == "4"


def test_a_one_from_edge_to_edge_is_no_ruled_line(lenet):
    image = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(image).line((104, 0, 96, 200), 0, 3)
    assert lenet.predict(saved(image))["label"] == "1"


def test_a_thick_bar_is_no_canvas(lenet):
    paths = [[[140, 50], [140, 230]], [[90, 230], [190, 230]], [[140, 50], [105, 90]]]
    values = lenet.input(saved(stencil(paths, pen=0.2)))
    assert (
        likeness(values, lenet.input({"strokes": [{"points": p, "width": 36} for p in paths]}))
        > 0.95
    )


def test_mnist_digits_come_through_untouched(model):
    untouched = [
        np.array_equal(
            from_pixels(s.pixels, (32, 32)).tensor[0], np.pad(s.pixels, 2) / np.float32(255)
        )
        for s in model.samples.values()
    ]
    assert np.mean(untouched) > 0.99


@pytest.mark.parametrize(
    "shape", [(1, 1), (2, 70), (70, 2), (3, 900), (33, 33), (65, 65), (300, 47)]
)
def test_noise_of_any_shape_gives_a_valid_input(shape):
    random = np.random.default_rng(0)
    for grid in (random.random(shape), random.random(shape) > 0.9, np.indices(shape)[0] % 2):
        tensor = from_pixels(grid, (32, 32)).tensor
        assert 0 <= tensor.min() <= tensor.max() <= 1


def test_at_most_two_real_pictures_are_misread(lenet, data):
    with (data / "pictures/labels.csv").open(encoding="utf-8") as file:
        labels = {row["file"]: row["label"] for row in csv.DictReader(file)}
    read = {
        name: lenet.predict((data / "pictures" / name).read_bytes())["label"] for name in labels
    }
    misread = [name for name in labels if read[name] != labels[name]]
    print(f"{len(labels) - len(misread)} of {len(labels)} pictures read; misread: {misread}")
    assert len(labels) == 63
    assert len(misread) <= 2
