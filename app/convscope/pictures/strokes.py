"""Pen and eraser strokes, and drawing them."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from PIL import Image, ImageDraw
from pydantic import ConfigDict, Field

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import TooLarge
from convscope.pictures.raster import Affine, Ink, resample
from convscope.strict import Strict, at_most, number
from convscope.wording import _, counted

PAD = 280
"""The pad's side."""

PEN = 20
SEGMENTS_AT_ONCE = 32

Coordinate = Annotated[float, number(-limits.COORDINATE, limits.COORDINATE)]


def _too_much() -> TooLarge:
    return TooLarge(
        _(
            "A drawing may have %(strokes)s strokes and %(points)s points at most; "
            "clear it or send fewer.",
            strokes=counted(limits.STROKES),
            points=counted(limits.POINTS),
        )
    )


class Stroke(Strict):
    """One line, from pen down to pen up, with round ends and corners."""

    model_config = ConfigDict(frozen=True)

    points: list[tuple[Coordinate, Coordinate]] = Field(
        fail_fast=True, description="`[x, y]` pairs; y points down."
    )
    width: float = Field(PEN, gt=0, le=PAD, strict=True, allow_inf_nan=False)
    erase: bool = Field(False, strict=True, description="Removes earlier ink instead of adding.")


Strokes = Annotated[list[Stroke], Field(fail_fast=True), at_most(limits.STROKES, _too_much)]


def require_within_limits(strokes: Sequence[Stroke]) -> None:
    if len(strokes) > limits.STROKES or sum(len(s.points) for s in strokes) > limits.POINTS:
        raise _too_much()


def effort(strokes: Sequence[Stroke]) -> float:
    """Roughly in proportion to the time that drawing them takes."""
    return sum(
        (len(one.points) + 10) * max(one.width, PEN)
        + sum(map(math.dist, one.points, one.points[1:]))
        for one in strokes
    )


def paint(strokes: Sequence[Stroke]) -> Image.Image:
    """The whole pad, white on black."""
    pad = Image.new("L", (PAD, PAD))
    draw = ImageDraw.Draw(pad)
    for stroke in strokes:
        if stroke.points:
            _trace(draw, np.array(stroke.points), stroke.width, 0 if stroke.erase else 255)
    return pad


def rasterise(strokes: Sequence[Stroke]) -> Ink:
    """The ink that `strokes` leave on the pad."""
    pad = paint(strokes)
    area = length = 0.0
    for stroke in strokes:
        if stroke.points and not stroke.erase:
            points, width = np.array(stroke.points), max(stroke.width, 1)
            run = float(np.hypot(*(points[1:] - points[:-1]).T).sum()) + width
            area += run * width
            length += run
    left, top, right, bottom = pad.getbbox() or (0, 0, 1, 1)
    # The empty row and column keep a filled rectangle from counting as a picture of one colour.
    values = np.asarray(pad.crop((left, top, right + 1, bottom + 1))).astype(np.float32)
    values /= 255
    pen = area / length if length else PEN
    # Below a tenth of the pad, enlarging would turn each twitch of the pen into a leap.
    return Ink(values, (PAD, PAD), Affine(e=left, f=top), pen, smallest=PAD / 10)


def retouch(tensor: Floats, strokes: Sequence[Stroke]) -> Floats:
    """`tensor` (C×H×W) with `strokes`, measured in its own pixels, laid over it."""
    rows, columns = tensor.shape[1:]
    fineness = max(1, PAD // max(rows, columns))
    untouched = 128
    marks = Image.new("L", (columns * fineness, rows * fineness), untouched)
    draw = ImageDraw.Draw(marks)
    for stroke in strokes:
        if stroke.points:
            points = np.array(stroke.points) * fineness
            _trace(draw, points, stroke.width * fineness, 0 if stroke.erase else 255)
    marked = np.asarray(marks)
    shrink = Affine.scaling(1 / fineness, 1 / fineness)
    kept, inked = (
        resample((marked == level).astype(np.float32), shrink, (rows, columns))
        for level in (untouched, 255)
    )
    return tensor * kept + inked


def _trace(draw: ImageDraw.ImageDraw, points: np.ndarray, width: float, level: int) -> None:
    # Pillow draws on whole pixels. An eraser gets one more on each side, so that rounding leaves
    # no sliver of ink that looks erased in the browser.
    diameter = max(1, round(width)) + (2 if level == 0 else 0)
    corners = np.floor(points + (1 - diameter) / 2).astype(int)
    centres = (corners + (diameter - 1) // 2).ravel().tolist()
    if diameter == 1:
        draw.point(centres, level)
    else:
        for x, y in corners.tolist():
            draw.ellipse((x, y, x + diameter - 1, y + diameter - 1), level)
    # Pillow holds Python's lock for a whole call, in which no one else's drawing is answered.
    for start in range(0, len(centres), 2 * SEGMENTS_AT_ONCE):
        draw.line(centres[start : start + 2 * SEGMENTS_AT_ONCE + 2], level, diameter)
