"""Pen and eraser strokes, and drawing them.

A stroke covers each pixel whose middle lies within half its width of its line. The page draws by
the same rule, in `static/engine/pictures/strokes.ts`.
"""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import ConfigDict, Field

from convscope import limits
from convscope.arrays import Bytes, Doubles, Floats
from convscope.errors import TooLarge
from convscope.pictures.raster import Affine, Ink, resample
from convscope.strict import Strict, at_most, number
from convscope.wording import _, counted

PAD = 280
"""The pad's side."""

PEN = 20
THINNEST = 1.42
"""A pixel's diagonal: a thinner dot could fall between the pixels' middles."""

SEGMENTS_AT_ONCE = 256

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
        (len(one.points) + 30) * max(one.width, PEN)
        + sum(map(math.dist, one.points, one.points[1:]))
        for one in strokes
    )


def paint(strokes: Sequence[Stroke]) -> Bytes:
    """The whole pad, white on black."""
    return _painted(np.zeros((PAD, PAD), np.uint8), strokes)


def rasterise(strokes: Sequence[Stroke]) -> Ink:
    """The ink that `strokes` leave on the pad."""
    pad = paint(strokes)
    area = length = 0.0
    for stroke in strokes:
        if stroke.points and not stroke.erase:
            width = max(stroke.width, THINNEST)
            run = sum(map(math.dist, stroke.points, stroke.points[1:])) + width
            area += run * width
            length += run
    rows, columns = (np.flatnonzero(pad.any(axis=across)).tolist() or [0] for across in (1, 0))
    inked = pad[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    # The empty row and column keep a filled rectangle from counting as a picture of one colour.
    values = np.zeros((inked.shape[0] + 1, inked.shape[1] + 1), np.float32)
    values[:-1, :-1] = inked > 0
    pen = area / length if length else PEN
    # Below a tenth of the pad, enlarging would turn each twitch of the pen into a leap.
    return Ink(values, (PAD, PAD), Affine(e=columns[0], f=rows[0]), pen, smallest=PAD / 10)


def retouch(tensor: Floats, strokes: Sequence[Stroke]) -> Floats:
    """`tensor` (C×H×W) with `strokes`, measured in its own pixels, laid over it."""
    rows, columns = tensor.shape[1:]
    fineness = max(1, PAD // max(rows, columns))
    untouched = 128
    blank = np.full((rows * fineness, columns * fineness), untouched, np.uint8)
    marked = _painted(blank, strokes, fineness)
    shrink = Affine.scaling(1 / fineness, 1 / fineness)
    kept, inked = (
        resample((marked == level).astype(np.float32), shrink, (rows, columns))
        for level in (untouched, 255)
    )
    return tensor * kept + inked


def _painted(grid: Bytes, strokes: Sequence[Stroke], scale: int = 1) -> Bytes:
    for stroke in strokes:
        # An eraser reaches a pixel further, so that it leaves no sliver too thin to see. The
        # millionth decides for a pixel exactly on the edge, where rounding errors would.
        radius = max(stroke.width * scale, THINNEST) / 2 + stroke.erase + 1e-6
        points = np.array(stroke.points[:1] + stroke.points, float) * scale
        for start in range(0, len(stroke.points), SEGMENTS_AT_ONCE):
            runs = _runs(points[start : start + SEGMENTS_AT_ONCE + 1], radius, *grid.shape)
            _fill(grid, *runs, 0 if stroke.erase else 255)
    return grid


def _runs(points: Doubles, radius: float, height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each segment's ink starts and stops in each row, as indices into the flat grid.

    This gives the same pixels as testing each one's distance, in a fraction of the time.
    """
    (x, y), (dx, dy) = points[:-1].T - 0.5, (points[1:] - points[:-1]).T
    dy = np.where(np.abs(dy) < 1e-12, 1e-12, dy)  # A level segment would divide by zero below.
    # The ink's edge runs beside the segment. This is how far above the pen its right edge lies.
    rise = radius * dx / np.copysign(np.hypot(dx, dy), dy)
    top = np.ceil(np.minimum(y, y + dy) - radius).clip(0, height).astype(int)
    counts = np.ceil(np.maximum(y, y + dy) + radius).clip(0, height).astype(int) - top
    # From here on, each array has an entry for each row of each segment.
    rows = np.arange(counts.sum()) + (top + counts - counts.cumsum()).repeat(counts)
    x, y, dx, dy, rise = np.array([x, y, dx, dy, rise]).repeat(counts, axis=1)
    # Of all the pen's places along the segment, these two reach furthest left and right in a row.
    sides = np.array([[-1.0], [1.0]])
    along = ((rows - y + sides * rise) / dy).clip(0, 1)
    reach = np.sqrt(np.maximum(radius**2 - (rows - y - along * dy) ** 2, 0))
    starts, stops = np.ceil(x + along * dx + sides * reach).clip(0, width).astype(int)
    return starts + rows * width, stops + rows * width


def _fill(grid: Bytes, starts: np.ndarray, stops: np.ndarray, level: int) -> None:
    """Runs overlap a great deal, so they are joined first."""
    # There is a gap wherever n runs have stopped before the next one has started.
    starts, stops = np.sort(starts), np.sort(stops)
    gaps = np.flatnonzero(starts[1:] > stops[:-1])
    edges = np.sort(np.concatenate([[0], starts[:1], stops[gaps], starts[gaps + 1], stops[-1:]]))
    is_inside = (np.arange(len(edges) - 1) % 2 == 1).repeat(np.diff(edges))
    grid.reshape(-1)[: len(is_inside)][is_inside] = level
