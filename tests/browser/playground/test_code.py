"""Copied code runs, and prints what the page shows."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
import torch

from tests.browser.playground.test_tabs import figures
from tests.support.drivers.experiments import pixels
from tests.support.drivers.playground import number
from tests.support.sweeps import swept


def printed(code):
    lines = []
    exec(code, {"print": lambda *values, sep="": lines.append(values)})
    return lines


def arrays(play):
    """What the two programs print, once they are seen to agree."""
    numpy, pytorch = (
        [np.asarray(line[-1]) for line in printed(play.copied(name))]
        for name in ("NumPy", "PyTorch")
    )
    for ours, theirs in zip(numpy, pytorch, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-12, strict=True)
    return numpy


def assert_prints(play, shown):
    flat = [np.concatenate([np.ravel(each) for each in all_]) for all_ in (arrays(play), shown)]
    np.testing.assert_allclose(*flat, atol=5e-4)


@pytest.mark.parametrize("tab", [swept("convolution"), swept("pooling"), "throws"])
def test_each_example(play, tab):
    for _ in play.examples(tab):
        assert_prints(play, play.all_values(".pick"))


def test_each_dense_matrix(play):
    for _ in play.examples("matrix"):
        assert_prints(play, [play.values("The same, as dense weights"), play.values("Out")])


@pytest.mark.parametrize(
    ("tab", "example", "settings"),
    [
        (
            "convolution",
            "channels",
            {"filters": 2, "stride": "1×2", "padding": "full", "dilation": 2},
        ),
        ("convolution", "stride", {"kernel_size": "2×4", "padding": "same"}),
        ("convolution", "flipped", {"input": "3×1", "padding": "0×1"}),
        ("pooling", "strongest", {"window": "global", "rounds": 2}),
        (
            "pooling",
            "padding-left-out",
            {"input": "5×4", "window": "3×2", "stride": "2×1", "rounds": 2},
        ),
    ],
)
def test_unusual_settings(play, tab, example, settings):
    play.go(tab=tab, example=example).set(**settings)
    assert_prints(play, play.all_values(".pick"))


@pytest.mark.parametrize(
    ("example", "source", "colour"),
    [
        swept("gabor", "Cat", False),
        ("sharpen", "Coffee", True),
        swept("average", "Camera", True),
        ("edges", "Draw", False),
    ],
)
def test_on_a_picture(play, example, source, colour):
    play.go(tab="picture", example=example).switch("Colour", colour)
    play.page.get_by_label(source, exact=True).check()
    if source == "Draw":
        play.settle().page.click(".pad")
    copied = arrays(play.settle())[0]
    assert np.abs(copied).max() > 0.5
    y, x = np.unravel_index(np.abs(copied).argmax(), copied.shape)[-2:]
    state = dict(parse_qsl(urlsplit(play.link()).fragment))
    play.go(**state | {"cell": f"0,{y},{x}"})
    totals = play.page.locator("#working summary b" if colour else "#cell-value").all_inner_texts()
    np.testing.assert_allclose(list(map(number, totals)), copied[..., y, x].ravel(), atol=6e-4)
    painted = pixels(play.page.locator(".image-view canvas:not(.pad)").last)
    assert painted.shape[:2] == copied.shape[-2:]
    if colour:
        np.testing.assert_allclose(painted, 255 * copied.transpose(1, 2, 0).clip(0, 1), atol=0.51)


def test_each_stack(play):
    for _ in play.examples("architecture"):
        *layers, (_, parameters) = printed(play.copied("PyTorch"))
        assert ["×".join(map(str, shape)) for _, shape, _ in layers] == [
            row[0] for row in figures(play)
        ]
        assert number(play.page.inner_text(".parameters").split()[3]) == parameters
    assert torch.get_default_device().type == "cpu"
