"""Models that were trained on other pictures than MNIST's."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from convscope.pictures.raster import Affine
from convscope.pictures.strokes import Stroke
from convscope.pictures.transform import Transform
from convscope.zoo.custom.model import input_spec_for
from tests.support.api import likeness
from tests.support.handwriting import drawn, saved, strokes

SEVEN = [Stroke(**one) for one in strokes("7")]
CLOTHES = {
    "shirt": "135,60 170,75 230,75 265,60 360,120 325,180 285,155 285,345 115,345 115,155 75,180 "
    "40,120",
    "trousers": "140,30 260,30 280,370 220,370 200,140 180,370 120,370",
    "shoe": "30,250 40,160 90,180 150,140 250,200 360,220 370,260 30,270",
}


def spec(shape=(1, 28, 28), invert=False, transpose=False):
    return input_spec_for(shape, None, None, None, invert, transpose)


def test_inverting_gives_dark_ink_that_is_erased_to_white():
    dark = spec(invert=True)
    fitted = dark.from_strokes(SEVEN)
    np.testing.assert_allclose(fitted.tensor, 1 - spec().from_strokes(SEVEN).tensor)
    eraser = Stroke(points=[(14, 14)], width=60, erase=True)
    assert dark.retouched(fitted, [eraser]).tensor.min() == pytest.approx(1)
    assert dark.moved(fitted.tensor, Transform(dx=99)).min() == pytest.approx(1)


def test_transposing_swaps_the_axes_of_the_input_and_of_its_placement():
    swapped = spec((1, 28, 40), transpose=True)
    fitted, upright = swapped.from_strokes(SEVEN), spec((1, 40, 28)).from_strokes(SEVEN)
    np.testing.assert_array_equal(fitted.tensor[0], upright.tensor[0].T)
    a, _, _, d, e, f = upright.placement
    assert fitted.placement == Affine(0, a, d, 0, f, e)
    again = swapped.from_strokes(SEVEN, placement=fitted.placement)
    np.testing.assert_allclose(again.tensor, fitted.tensor, atol=1e-6)


@pytest.mark.parametrize("name", CLOTHES)
@pytest.mark.parametrize(("cloth", "ground"), [("navy", "white"), ("ivory", "saddlebrown")])
def test_a_solid_thing_is_kept_whole_and_fills_the_input(name, cloth, ground):
    outline = [tuple(map(int, point.split(","))) for point in CLOTHES[name].split()]
    mask = Image.new("L", (400, 400))
    ImageDraw.Draw(mask).polygon(outline, 255)
    scene = Image.composite(*(Image.new("RGB", mask.size, one) for one in (cloth, ground)), mask)
    grain = np.random.default_rng(0).normal(0, 4, (400, 400, 1))
    lit = np.asarray(scene) * np.linspace(0.88, 1, 400)[:, None] + grain
    photo = saved(Image.fromarray(lit.clip(0, 255).astype(np.uint8)), "JPEG")
    cut = mask.crop(mask.getbbox())
    square = Image.new("L", [max(cut.size)] * 2)
    square.paste(cut, [(max(cut.size) - side) // 2 for side in cut.size])
    expected = np.asarray(square.resize((28, 28), Image.Resampling.BOX)) / 255
    assert likeness(spec().from_file(photo).tensor[0], expected) > 0.98
    own = spec().from_pixels(expected).tensor[0]
    assert likeness(own, expected) > 0.98


def test_writing_is_still_fitted_as_mnists_is(model):
    for sample in model.samples.values():
        own, usual = (
            one.from_pixels(sample.pixels) for one in (spec((1, 32, 32)), model.input_spec)
        )
        np.testing.assert_array_equal(own.tensor, usual.tensor)
    marker = saved(drawn("4", pen=0.2))
    np.testing.assert_array_equal(
        spec((1, 32, 32)).from_file(marker).tensor, model.input_spec.from_file(marker).tensor
    )
