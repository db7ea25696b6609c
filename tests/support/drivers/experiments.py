"""Drives the Experiments page."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
from playwright.sync_api import expect

from tests.support.drivers.pen import write
from tests.support.waiting import settle

PIXELS = """(canvas) => {
  const { width, height } = canvas;
  return [height, width, [...canvas.getContext("2d").getImageData(0, 0, width, height).data]];
}"""
EVERY_CELL = """(canvas, side) => {
  const cell = canvas.width / side, context = canvas.getContext("2d");
  const middle = (index) => Math.floor((index + 0.5) * cell);
  return Array.from({ length: side * side }, (_, i) =>
    [...context.getImageData(middle(i % side), middle(Math.floor(i / side)), 1, 1).data]);
}"""


class Experiments:
    def __init__(self, page, url=None):
        self.page = page
        self.prediction = page.get_by_test_id("prediction")
        self.notice = page.get_by_test_id("notice")
        if url:
            page.goto(url)
        expect(self.prediction).not_to_be_empty()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def write(self, label):
        write(self.page, label)

    def settle(self):
        settle(self.page)

    def address(self):
        self.settle()
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))


def pixels(canvas):
    """Rows of red, green and blue."""
    height, width, data = canvas.evaluate(PIXELS)
    return np.reshape(data, (height, width, 4))[..., :3]


def cells(canvas, side):
    """The same, for a canvas that shows each of side × side values enlarged."""
    return np.reshape(canvas.evaluate(EVERY_CELL, side), (side, side, 4))[..., :3]
