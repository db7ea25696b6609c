"""Finding the canvas in a screenshot or a plot, inside its margin and border."""

import numpy as np

from convscope.arrays import Floats, Mask

SMALLEST_CANVAS = 24
_SAME = 0.06
"""Colours closer than this count as one."""


def canvas_of(channels: Floats) -> tuple[slice, slice]:
    """The rows and columns of the innermost rectangle that is mostly plain; or else all."""
    rows, columns = channels.shape[1:]
    best = (slice(0, rows), slice(0, columns))
    if min(rows, columns) <= 32:  # No room for a margin: MNIST and its like.
        return best
    top = left = 0
    for _ in range(4):  # A margin, a border, the canvas, and one to spare.
        ground = _edge_colour(channels)
        if ground is None:
            break
        marked = np.abs(channels - ground[:, None, None]).max(axis=0) > _SAME
        if marked.mean() < 0.35:
            best = (slice(top, top + marked.shape[0]), slice(left, left + marked.shape[1]))
        inside = _inside_rectangle(marked)
        if inside is None:
            break
        y0, y1, x0, x1 = inside
        channels, top, left = channels[:, y0:y1, x0:x1], top + y0, left + x0
    return best


def edge_pixels(channels: Floats) -> Floats:
    """The colours (C×N) all round a picture's edge."""
    return np.hstack([channels[:, 0], channels[:, -1], channels[:, :, 0], channels[:, :, -1]])


def _edge_colour(channels: Floats) -> Floats | None:
    edge = edge_pixels(channels)
    colour: Floats = np.median(edge, axis=1)
    is_plain = (np.abs(edge - colour[:, None]).max(axis=0) <= _SAME).mean() > 0.93
    return colour if is_plain else None


def _inside_rectangle(marked: Mask) -> tuple[int, int, int, int] | None:
    """Top, bottom, left and right, if what is marked is a rectangle: filled, or only outlined."""
    bounds = []
    for across in (1, 0):
        lengths = marked.sum(axis=across)
        if not lengths.any():
            return None
        # A plot's tick marks and labels are shorter than its sides, and stay near them.
        long, used = np.flatnonzero(lengths > 0.9 * lengths.max()), np.flatnonzero(lengths)
        if np.ptp(long) <= max(SMALLEST_CANVAS, 0.75 * np.ptp(used)):
            return None
        bounds += [int(long[0]), int(long[-1])]
    y0, y1, x0, x1 = bounds
    sides = (marked[y0, x0:x1], marked[y1, x0:x1], marked[y0:y1, x0], marked[y0:y1, x1])
    # A squarish 0 or 8 is a rectangle too, but a tall one.
    if min(side.mean() for side in sides) < 0.97 or x1 - x0 < 0.8 * (y1 - y0):
        return None
    return y0 + 1, y1, x0 + 1, x1
