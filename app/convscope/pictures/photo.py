"""Placing a picture in a colour network's input, as such networks' own pipelines do."""

import numpy as np
from PIL import Image

from convscope.arrays import Bytes, Floats
from convscope.pictures.decode import Picture, require_small
from convscope.pictures.fit import Fitted, Size
from convscope.pictures.raster import Affine, resample


def cropping(source: tuple[int, int], size: Size, share: float) -> Affine:
    """Resize a (width, height) source until `size` is `share` of it, and cut out the centre.

    Sides and offsets are rounded as torchvision's Resize and CenterCrop round them.
    """
    wanted = [int(side / share) for side in size[::-1]]
    near, far = max(zip(wanted, source, strict=True), key=lambda pair: pair[0] / pair[1])
    width, height = (near * side // far for side in source)
    left, top = round((width - size[1]) / 2), round((height - size[0]) / 2)
    return Affine(width / source[0], 0, 0, height / source[1], -left, -top)


def fit_photo(
    picture: Picture, size: Size, placement: Affine, resampling: Image.Resampling
) -> Fitted:
    """Red, green and blue in 256 levels, so that a PNG of the result holds it exactly."""
    affine = picture.to_source.then(placement)
    back, (_, height, width) = affine.inverse(), picture.channels.shape
    box = np.array([back.e, back.f, back.e + back.a * size[1], back.f + back.d * size[0]])
    inside = box.clip(0, [width, height] * 2)
    is_upright = affine.b == affine.c == 0 < min(affine.a, affine.d)
    if is_upright and np.allclose(box, inside, atol=1e-6):
        left, top, right, bottom = inside.tolist()
        how = (size[::-1], resampling, (left, top, right, bottom))
        planes = [Image.fromarray(levels(one[None])).resize(*how) for one in picture.channels]
        pixels = np.stack([np.asarray(plane) for plane in planes])
    else:
        pixels = np.stack([levels(resample(one, affine, size)[None]) for one in picture.channels])
    return Fitted.of(pixels / np.float32(255), placement)


def resized_and_cut(image: Image.Image, size: Size, placement: Affine) -> Floats:
    """Step for step as torchvision's Resize, CenterCrop and ToTensor do it."""
    whole = (round(image.width * placement.a), round(image.height * placement.d))
    require_small(whole)
    left, top = round(-placement.e), round(-placement.f)
    cut = image.resize(whole, Image.Resampling.BILINEAR).crop(
        (left, top, left + size[1], top + size[0])
    )
    values = np.atleast_3d(np.asarray(cut)).transpose(2, 0, 1).astype(np.float32, order="C")
    return values / np.float32(255)


def levels(channels: Floats) -> Bytes:
    """C×H×W values of 0–1 as Pillow takes them: H×W for grey, and H×W×3 for colour."""
    pixels: Bytes = np.rint(channels.clip(0, 1) * 255).astype(np.uint8)
    return pixels[0] if len(pixels) == 1 else np.ascontiguousarray(pixels.transpose(1, 2, 0))
