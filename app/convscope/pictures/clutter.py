"""Removing marks that are not the digit: ruled lines, specks and the edges of things."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from convscope.arrays import Floats, Mask

FAINTEST = 0.07
"""The least contrast with the paper that counts as ink."""

STEEPEST_RULE = 0.4
"""The slope of the most tilted rule that is found: about 22 degrees."""

_NEIGHBOURS = np.ones((3, 3), bool)


def remove_rules(contrast: Floats) -> Floats:
    """Take out thin, straight lines that cross the whole picture; keep strokes that cross them."""
    across, count_across = _without_lines(contrast)
    turned, count_down = _without_lines(np.ascontiguousarray(across.T))
    cleaned = turned.T
    if count_across + count_down != 1:
        return cleaned
    # A lone line may be a tall 1, or the bar of a closely cropped 7. It is a rule only if it
    # leaves behind a mark that keeps clear of the picture's edges.
    left = cleaned > contrast.max() / 3
    margin = 1 + min(left.shape) // 30
    inside = left[margin:-margin, margin:-margin].sum()
    return cleaned if inside > 0.98 * left.sum() and inside > max(left.shape) / 2 else contrast


def _without_lines(contrast: Floats) -> tuple[Floats, int]:
    """Remove the lines that run from left to right, and count them."""
    rows, columns = contrast.shape
    if columns < 48:
        return contrast, 0
    thickest = max(5, max(rows, columns) // 50)
    # What survives this opening is taller than any rule, such as a stroke that crosses one.
    tall = ndimage.grey_opening(contrast, (thickest + 2, 1), mode="constant")
    thin = contrast - tall > 0.03
    slack = 1 + columns // 300  # Paper and lenses bend a rule a little.
    marked = ndimage.maximum_filter1d(contrast > 0.03, 2 * slack + 1, axis=0)
    cleaned, count = contrast.copy(), 0
    x = np.arange(columns)
    for middle, rise in _straight_runs(marked):
        line = np.rint(middle + rise * (2 * x / (columns - 1) - 1)).astype(int)
        within = (line >= 0) & (line < rows)
        half = thickest // 2 + slack
        band = (np.arange(-half, half + 1)[:, None] + line[within]).clip(0, rows - 1), x[within]
        if thin[band].any(axis=0).sum() <= 0.6 * within.sum():
            continue
        strength = np.median(contrast[band].max(axis=0))
        # A stroke that runs along the rule survives by being darker than it.
        cleaned[band] = np.where(contrast[band] > 1.5 * strength, cleaned[band], tall[band])
        count += 1
    return cleaned, count


def _straight_runs(marked: Mask) -> list[tuple[float, float]]:
    """Lines marked all along, each as its middle's row and its rise from there to the right."""
    rows, columns = marked.shape
    steepest = int(STEEPEST_RULE * columns / 2)
    rises = np.arange(-steepest, steepest + 1)
    probes = np.linspace(0, columns - 1, 48).round().astype(int)
    # Votes by rise and row, for rows that start `steepest` above the picture.
    height = rows + 2 * steepest
    hits, seen = np.zeros((2, rises.size, height), np.uint8)
    inside = sliding_window_view(np.pad(np.ones(rows, np.uint8), 2 * steepest), height)
    for x in probes:
        offsets = steepest + np.rint(rises * (2 * x / (columns - 1) - 1)).astype(int)
        hits += sliding_window_view(np.pad(marked[:, x], 2 * steepest), height)[offsets]
        seen += inside[offsets]
    # A tilted rule may leave by the top or bottom, and so be shorter than the picture is wide.
    complete = hits >= 0.92 * seen
    found = complete & (seen >= probes.size * 0.6)
    if ndimage.label(found, _NEIGHBOURS)[1] > 1:  # Among rules, one that cuts a corner is one too.
        parallel = ndimage.binary_dilation(found.any(axis=1), iterations=3)
        found |= complete & parallel[:, None] & (seen >= 4)
    groups, count = ndimage.label(found, _NEIGHBOURS)
    centres = np.array(ndimage.center_of_mass(found, groups, np.arange(1, count + 1)))
    return [(float(row) - steepest, float(rise) - steepest) for rise, row in centres]


def keep_writing(contrast: Floats, is_photo: bool) -> Floats:
    """The main mark and the strokes that belong with it, at full strength."""
    nothing = np.zeros_like(contrast)
    main = _main_mark(contrast, is_photo)
    if main is None:
        return nothing
    strength = np.percentile(contrast[main], 75)
    if strength < FAINTEST:
        return nothing
    marks, count = ndimage.label(contrast > 0.3 * strength, _NEIGHBOURS)
    mass = np.bincount(marks.ravel(), contrast.ravel(), count + 1)[1:]
    boxes = _boxes(marks)
    first = int(np.bincount(marks[main], minlength=count + 1)[1:].argmax())
    clear = ndimage.maximum(contrast, marks, np.arange(1, count + 1)) > 0.5 * strength
    wanted = clear & (mass > 0.025 * mass[first])
    at_edge = _at_edge(boxes, contrast.shape)
    if is_photo and not at_edge[first]:
        wanted &= ~at_edge
    kept = _gather(first, boxes, wanted)
    low, high = (0.2, 0.7) if is_photo else (0.1, 1.0)
    values: Floats = ((contrast / strength - low) / (high - low)).clip(0, 1)
    values *= ndimage.maximum_filter(np.r_[False, kept][marks], 3)
    return values


def _main_mark(contrast: Floats, is_photo: bool) -> Mask | None:
    """The connected mark with the most ink, preferring the picture's middle to its edge."""
    peak = contrast.max()
    # Lower the bar only while nothing but specks clears it: dust can be darker than pencil.
    for bar in (peak * 0.4, peak * 0.16, FAINTEST / 2):
        marks, count = ndimage.label(contrast > max(bar, FAINTEST / 2), _NEIGHBOURS)
        if not count:
            return None
        boxes = _boxes(marks)
        score = np.bincount(marks.ravel(), np.square(contrast).ravel())[1:]
        score *= ~_is_no_digit(marks, boxes, is_photo)
        if is_photo:
            score *= _likeness_to_writing(contrast, marks, boxes)
        if score.any():
            chosen: Mask = marks == score.argmax() + 1
            return chosen
    return None


def _is_no_digit(marks: np.ndarray, boxes: np.ndarray, is_photo: bool) -> Mask:
    """For each mark, whether it is tiny, a small blob, or a flat line."""
    side = max(marks.shape)
    height, width = (boxes[:, 2:] - boxes[:, :2]).T
    extent = np.maximum(height, width)
    is_tiny = extent < np.where(is_photo | _at_edge(boxes, marks.shape), side / 40, 5)
    is_blob = (extent**2 < 1.7 * np.bincount(marks.ravel())[1:]) & (extent < side / 10)
    return np.array(is_tiny | is_blob | (width > 5 * height))


def _likeness_to_writing(contrast: Floats, marks: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """For each mark in a photo: 0 for the end of something else, up to 1 in the middle."""
    area = np.bincount(marks.ravel())[1:]
    off_centre = (boxes[:, 2:] + boxes[:, :2]) / contrast.shape - 1
    is_faint = np.bincount(marks.ravel(), contrast.ravel())[1:] < 2 * FAINTEST * area
    is_stray = is_faint | (np.abs(off_centre).max(axis=1) > 0.6)
    by_edge = np.where(_at_edge(boxes, contrast.shape), 0.25 * ~is_stray, 1)
    return np.array(by_edge * np.exp(-2 * np.square(off_centre).sum(axis=1)))


def _boxes(marks: np.ndarray) -> np.ndarray:
    """Each mark's top, left, bottom and right, the last two exclusive."""
    found = ndimage.find_objects(marks)
    return np.array([(y.start, x.start, y.stop, x.stop) for y, x in found])


def _at_edge(boxes: np.ndarray, shape: tuple[int, ...]) -> Mask:
    touching: Mask = np.logical_or(boxes[:, :2] == 0, boxes[:, 2:] == shape).any(axis=1)
    return touching


def _gather(first: int, boxes: np.ndarray, wanted: Mask) -> Mask:
    """Grow a group from mark `first` by taking in wanted marks that lie near it."""
    kept: Mask = np.arange(len(boxes)) == first
    while True:
        start, stop = boxes[kept, :2].min(axis=0), boxes[kept, 2:].max(axis=0)
        gap = np.maximum(boxes[:, :2] - stop, start - boxes[:, 2:]).max(axis=1)
        # A small mark must lie close; a whole stroke may stand further off.
        extent = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
        joining = wanted & ~kept & (gap < np.minimum(0.4 * (stop - start).max(), extent))
        if not joining.any():
            return kept
        kept |= joining
