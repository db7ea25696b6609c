"""Reads back what one map of a live figure shows."""

import numpy as np

from tests.support.drivers.explore import number

PIXELS = """(canvas) => [canvas.height, canvas.width,
  [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]]"""
MARKED = """(mark) => ["top", "left", "height", "width"].map(
  (name) => Number(mark.style.getPropertyValue(`--${name}`)))"""


def pixels(view, parts=3):
    """One for each value."""
    rows, columns, data = view.locator("canvas").evaluate(PIXELS)
    return np.reshape(data, (rows, columns, 4))[..., :parts]


def numbers(view):
    texts = view.locator(".numbers span").all_inner_texts()
    return np.reshape([number(text) for text in texts], pixels(view).shape[:2])


def marked(view):
    """The top, left, height and width of its outline, in cells."""
    return tuple(view.locator("mark:not([hidden])").evaluate(MARKED))
