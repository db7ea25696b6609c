"""A solid thing on a plain ground, prepared as Fashion-MNIST's clothes were: light on black."""

import numpy as np
from scipy import ndimage

from convscope.pictures.decode import Picture
from convscope.pictures.fit import Size, centred
from convscope.pictures.ink import SMALL_SIDE
from convscope.pictures.paper import standing_out
from convscope.pictures.raster import Affine, Raster
from convscope.pictures.shapes import is_convex, largest_mark, share_of_edge, thickness


def find_object(picture: Picture) -> Raster | None:
    """None if what stands out is writing, a sheet that may be written on, or a shadow."""
    side = max(picture.channels.shape[1:])
    is_small = side <= SMALL_SIDE
    corners = picture.channels[:, [0, 0, -1, -1], [0, -1, 0, -1]]
    # A picture that is cut out already may show its ground in the corners alone.
    distance, marked = standing_out(picture.channels, corners if is_small else None)
    if not (shape := largest_mark(marked)).any():
        return None
    (box,) = ndimage.find_objects(shape.astype(np.uint8))
    shorter, longer = sorted(shape[box].shape)
    # Even a marker's digit is thinner than this.
    if thickness(shape[box]) < max(0.27 * longer, 0.45 * shorter):
        return None
    # Small pictures of writing have a margin, as MNIST's have.
    if longer < 0.9 * side if is_small else share_of_edge(shape) > 0.1 or is_convex(shape):
        return None
    strength = np.percentile(distance[shape], 100 if is_small else 90)
    values = np.minimum(distance / strength, 1) * ndimage.binary_fill_holes(shape)
    to_source = Affine(e=box[1].start, f=box[0].start).then(picture.to_source)
    # The empty row and column keep a filled rectangle from counting as a picture of one colour.
    return Raster(np.pad(values[box], (0, 1)).astype(np.float32), picture.size, to_source)


def filling(thing: Raster, size: Size) -> Affine:
    """The placement at which its longer side spans the input."""
    rows, columns = (side - 1 for side in thing.values.shape)
    scale = min(size[0] / rows, size[1] / columns)
    return thing.to_source.inverse().then(centred((columns, rows), size, scale))
