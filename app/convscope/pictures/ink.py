"""Telling ink from paper.

Plain paper (a canvas export, a Paint drawing, MNIST) is only subtracted. Uneven paper (a photo)
is first estimated pixel by pixel, which costs time and wears down small, clean digits.
"""

import numpy as np
from scipy import ndimage

from convscope.arrays import Floats, Mask
from convscope.pictures.clutter import FAINTEST, keep_writing, remove_rules
from convscope.pictures.decode import Picture
from convscope.pictures.paper import cut_out_paper, edge_pixels, standing_out
from convscope.pictures.raster import Affine, Ink, resample
from convscope.pictures.shapes import is_convex, largest_mark, share_of_edge, thickness

SMALL_SIDE = 64
"""Up to this size a picture is taken to be cut out already: every pixel of ink is kept."""


def find_ink(picture: Picture) -> Ink:
    """The picture's writing as 0–1 on a ground of 0, whatever the colours of pen and paper."""
    sheet, top, left = cut_out_paper(picture.channels)
    values = _writing(sheet)
    to_source = Affine(e=left, f=top).then(picture.to_source)
    return Ink(values, picture.size, to_source, _pen_width(values))


def _writing(channels: Floats) -> Floats:
    contrast = _on_plain_paper(channels)
    is_photo = contrast is None
    if contrast is None:
        contrast = _on_uneven_paper(channels)
    if max(contrast.shape) <= SMALL_SIDE:
        return _at_full_strength(contrast)
    return keep_writing(remove_rules(contrast), is_photo)


def _at_full_strength(contrast: Floats) -> Floats:
    peak = contrast.max()
    if peak < 2 * FAINTEST:  # With no shapes to go by, only contrast tells ink from shading.
        return np.zeros_like(contrast)
    strength = float(np.percentile(contrast[contrast > peak / 4], 80))
    return (contrast / (strength if strength < 0.8 else 1)).clip(0, 1)


def _on_plain_paper(channels: Floats) -> Floats | None:
    """Each pixel's distance from the paper's colour; None unless the paper has one colour."""
    side = max(channels.shape[1:])
    is_small = side <= SMALL_SIDE
    tolerance = 0.08 if is_small else 0.01
    step = 1 + side // 128
    everywhere = channels[:, ::step, ::step].reshape(len(channels), -1)
    edge = edge_pixels(channels)
    # Paper fills most of the picture or, around a thick digit, most of its edge.
    for pixels, share in ((everywhere, 0.65), (edge, 0.5)):
        paper = np.median(pixels, axis=1, keepdims=True)
        distances = np.abs(pixels - paper).max(axis=0)
        near = distances[distances <= tolerance]
        if near.size > share * distances.size:
            break
    else:
        return None
    contrast: Floats = np.abs(channels - paper[:, :, None]).max(axis=0)
    strong = contrast > max(contrast.max() / 2, FAINTEST)
    is_shaded = (contrast > max(tolerance, 0.03)).sum() > 2.5 * strong.sum()
    if is_small:  # So few pixels blur every stroke into half-tones; only the edge can tell.
        is_shaded &= (np.abs(edge - paper).max(axis=0) > tolerance).mean() > 0.15
    if is_shaded or (not is_small and _holds_a_surface(strong)):
        return None
    grain = 3 * np.percentile(near, 75)
    return (contrast - np.float32(min(grain, tolerance))).clip(0)


def _holds_a_surface(marked: Mask) -> bool:
    """Whether more is filled than any pen would fill: by a hard shadow, or a sheet on a desk."""
    side = max(marked.shape)
    ends = (slice(side // 4), slice(-(side // 4), None))
    if min(marked.shape) > side // 2 and any(marked[y, x].all() for y in ends for x in ends):
        return True
    filled = ndimage.uniform_filter(marked.astype(np.float32), side // 2, mode="constant")
    most = 0.85 if share_of_edge(marked) else 0.95
    return bool(filled.max() > most) and not _may_be_writing(largest_mark(marked))


def _may_be_writing(shape: Mask) -> bool:
    """However thick it is: a shadow comes in over the edge, and a sheet is convex."""
    return bool(shape.any()) and not share_of_edge(shape) and not is_convex(shape)


def _on_uneven_paper(channels: Floats) -> Floats:
    """Contrast with the paper nearby, as a share of its light, which cancels shadows."""
    side = max(channels.shape[1:])
    if side > SMALL_SIDE:
        channels = ndimage.gaussian_filter(channels, (0, 0.7, 0.7))
    is_dark = _ink_is_dark(channels.mean(axis=0))
    signed = channels if is_dark else -channels
    # Closing fills in all that is narrower than `reach` and keeps the edges of what is wider.
    # Padding makes a shadow or desk that runs along the picture's edge wide.
    distance, _ = standing_out(channels)
    boldest = largest_mark(distance > distance.max() / 2)
    marker = int(1.5 * thickness(boldest)) if _may_be_writing(boldest) else 0
    reach = max(9, side // 5, marker) | 1
    half = reach // 2
    padded = np.pad(signed, ((0, 0), (half, half), (half, half)), mode="edge")
    paper = ndimage.grey_closing(padded, (1, reach, reach))[:, half:-half, half:-half]
    light = paper.max(axis=0) if is_dark else np.ones_like(paper[0])
    # In the darkest corners a share of the light would only magnify noise.
    contrast = (paper - signed).max(axis=0) / np.maximum(light, 0.4 * light.max() + 1e-3)
    # The paper's grain, judged by the quieter pixels, since a thick digit can cover half of all.
    quiet, usual = np.percentile(contrast, (15, 40))
    cleaned: Floats = np.maximum(contrast - np.float32(usual + 4 * (usual - quiet)), 0)
    return cleaned


def _ink_is_dark(grey: Floats) -> bool:
    """Ink is what stands out from the local median; a shadow's edge stands out neither way."""
    rows, columns = grey.shape
    step = max(1, max(rows, columns) // 28)
    shape = (max(1, rows // step), max(1, columns // step))
    thumbnail = resample(grey, Affine.scaling(shape[1] / columns, shape[0] / rows), shape)
    relief = thumbnail - ndimage.median_filter(thumbnail, 13, mode="nearest")
    # A sheet's corners stand out too, but lie far from the middle.
    relief *= np.outer(*(np.hanning(n + 2)[1:-1] for n in shape)) ** 0.5
    dark, light = (np.square(np.maximum(sign * relief, 0)).sum() for sign in (-1, 1))
    # In doubt, pens are darker than paper: the more surely, the brighter the paper is.
    paper = np.median(thumbnail)
    odds, margin = (6, 0.02) if paper > 0.6 else (2, 0.002) if paper > 0.2 else (2, 0.0)
    return bool(odds * dark + margin >= light)


def _pen_width(values: Floats) -> float:
    """A line's area is its width times half its outline."""
    padded = np.pad(values, 1)
    outline = np.hypot(np.diff(padded, axis=0)[:, 1:], np.diff(padded, axis=1)[1:]).sum()
    return float(2 * values.sum() / outline) if outline else 1.0
