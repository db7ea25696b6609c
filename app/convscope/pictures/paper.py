"""Finding what is written on: a sheet on a desk, a box on a form, a canvas in a screenshot."""

import numpy as np
from scipy import ndimage

from convscope.arrays import Floats, Mask
from convscope.pictures.shapes import is_convex

SMALLEST_PAPER = 24


def cut_out_paper(channels: Floats) -> tuple[Floats, int, int]:
    """The innermost sheet, or else the whole picture, with its top and left in the picture."""
    top = left = 0
    for _ in range(3):  # A margin, a border, and one to spare.
        # Up to 32 pixels there is no room for a margin: MNIST and its like.
        inside = _inside_of_paper(channels) if min(channels.shape[1:]) > 32 else None
        if inside is None:
            break
        ((rows, columns),) = ndimage.find_objects(inside.astype(np.uint8))
        # A tilted or rounded sheet leaves corners open; continue its paper into them.
        nearest = ndimage.distance_transform_edt(
            ~inside[rows, columns], return_distances=False, return_indices=True
        )
        channels = channels[:, rows, columns][:, nearest[0], nearest[1]]
        top, left = top + rows.start, left + columns.start
    return channels, top, left


def edge_pixels(channels: Floats) -> Floats:
    """The colours (C×N) all round a picture's edge."""
    return np.hstack([channels[:, 0], channels[:, -1], channels[:, :, 0], channels[:, :, -1]])


def standing_out(channels: Floats, ground: Floats | None = None) -> tuple[Floats, Mask]:
    """How far each pixel is from the ground's colours (C×N, by default the edge's), and if far."""
    ground = edge_pixels(channels) if ground is None else ground
    usual = np.median(ground, axis=1, keepdims=True)
    distance = np.abs(channels - usual[:, :, None]).max(axis=0)
    unrest = 2 * np.percentile(np.abs(ground - usual).max(axis=0), 90)
    return distance, distance > max(0.06, min(unrest, distance.max() / 2))


def _inside_of_paper(channels: Floats) -> Mask | None:
    """Where the largest thing that stands out from the picture's edge is, if it is a sheet."""
    _, marked = standing_out(channels)
    marks, count = ndimage.label(marked, np.ones((3, 3)))
    if not count:
        return None
    sizes = np.array([(y.stop - y.start, x.stop - x.start) for y, x in ndimage.find_objects(marks)])
    largest = sizes.prod(axis=1).argmax()
    shape, (height, width) = marks == largest + 1, sizes[largest].tolist()
    if min(height, width) < max(SMALLEST_PAPER, 0.35 * max(height, width)):
        return None
    # A phone's shadow is a rectangle too, but a dark one that comes in over the edge.
    edges = sum(side.any() for side in (shape[0], shape[-1], shape[:, 0], shape[:, -1]))
    if edges > int(channels[:, shape].mean() > np.median(edge_pixels(channels), axis=1).mean()):
        return None
    filled = _filled(shape)
    if marked[filled].sum() < marked.sum() / 2:
        return None
    boxiness, solidity = _boxiness(filled), marked[filled].mean()
    # No pen fills a shape this square and this solid; a bold 0 or 8 is rounder or more hollow.
    if boxiness + solidity > 1.78 and is_convex(shape):
        inside = filled
    # An empty tall outline may be a squarish 0, and a divided one an 8.
    elif boxiness > 0.94 and solidity < 0.3:
        inside = filled & ~shape
        if width < 0.8 * height and not marked[inside].any():
            return None
    else:
        return None
    margin = 1 + min(height, width) // 60
    inside = ndimage.minimum_filter(inside, 2 * margin + 1, mode="constant")
    return inside if inside.sum() > filled.sum() / 2 else None


def _filled(shape: Mask) -> Mask:
    """All that has some of `shape` above, below, left and right of it."""
    filled = np.ones_like(shape)
    for axis in (0, 1):
        filled &= np.logical_or.accumulate(shape, axis)
        filled &= np.flip(np.logical_or.accumulate(np.flip(shape, axis), axis), axis)
    return filled


def _boxiness(filled: Mask) -> float:
    """Its share of the smallest rectangle around it, at any angle: 0.79 for an ellipse."""
    outline = np.argwhere(filled[:, 1:] != filled[:, :-1])
    angles = np.radians(np.arange(180))
    spans = np.ptp(outline @ np.array([np.cos(angles), np.sin(angles)]), axis=0) + 1
    return float(filled.sum() / (spans[:90] * spans[90:]).min())
