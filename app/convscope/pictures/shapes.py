"""Measures of a mark's shape, which tell writing from a sheet, a shadow or a solid thing."""

import numpy as np
from scipy import ndimage
from scipy.spatial import ConvexHull

from convscope.arrays import Mask


def largest_mark(marked: Mask) -> Mask:
    """The largest connected part; nothing, if nothing is marked."""
    marks, count = ndimage.label(marked)
    return marks == np.bincount(marks.ravel())[1:].argmax() + 1 if count else marked


def thickness(shape: Mask) -> float:
    """The width of the widest disc within it."""
    return float(2 * np.max(ndimage.distance_transform_edt(np.pad(shape, 1))) - 1)


def is_convex(shape: Mask) -> bool:
    """Nearly so, once its holes are filled: a sheet is, and a shirt or a 4 is not."""
    whole = np.pad(ndimage.binary_fill_holes(shape), 1)
    outline = np.argwhere(ndimage.binary_dilation(whole) ^ whole)
    return bool(whole.sum() + len(outline) / 2 > 0.95 * ConvexHull(outline).volume)


def share_of_edge(shape: Mask) -> float:
    """How much of the picture's edge it covers."""
    return float(np.r_[shape[0], shape[-1], shape[:, 0], shape[:, -1]].mean())
