"""Reading back what a figure shows."""

import numpy as np
from scipy import ndimage


def texts_in(figure):
    return [text.get_text() for axes in figure.axes for text in axes.texts]


def words_in(figure):
    return " ".join(texts_in(figure))


def images_in(figure, label):
    return [image for axes in figure.axes for image in axes.images if image.get_label() == label]


def picture_in(figure, label):
    (image,) = images_in(figure, label)
    return np.ma.filled(image.get_array(), np.nan)


def tiles_in(figure, label):
    """In reading order. Blank columns part the tiles of a row."""
    tiles = []
    for image in images_in(figure, label):
        row = np.ma.filled(image.get_array(), np.nan)
        is_drawn = row[0, :, 3] > 0 if row.ndim == 3 else ~np.isnan(row).all(axis=0)
        edges = np.flatnonzero(np.diff(is_drawn, prepend=False, append=False)).reshape(-1, 2)
        tiles += [row[:, a:b, :3] if row.ndim == 3 else row[:, a:b] for a, b in edges]
    return np.array(tiles)


def tiles_in_png(image):
    """The pixels of each patch of colour that is too large to be a letter or a legend."""
    pixels = np.asarray(image).astype(int)
    patches = ndimage.find_objects(ndimage.label((pixels < 255).any(axis=2))[0])
    return [pixels[one] for one in patches if min(pixels[one].shape[:2]) > 30]


def assert_tidy(figure):
    """No text leaves the figure, or lies over another."""
    figure.draw_without_rendering()
    boxes = [(text.get_window_extent().padded(-2), text) for text in figure.axes[0].texts]
    for place, (box, text) in enumerate(boxes):
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), text
        assert not [other for own, other in boxes[:place] if own.overlaps(box)], text
