"""From a picture file's bytes to upright, opaque pixels of a workable size."""

import base64
import io
import math
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import webp
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, NotAPicture, TooLarge
from convscope.pictures.raster import Affine, Raster
from convscope.wording import _, counted

FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
WORKING_SIDE = 800
"""Larger pictures are reduced by a whole factor until their longer side is within this."""

LUMA = (0.299, 0.587, 0.114)
"""The shares of red, green and blue in grey."""

_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_LUMA = np.array(LUMA, np.float32)

# An editor's history or a colour profile can be far longer than Pillow's default of 1 MB.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


@dataclass(frozen=True)
class Picture:
    """One grey or three colour channels (C×H×W, 0–1), standing for a picture of `size`."""

    channels: Floats
    size: tuple[int, int]

    @classmethod
    def from_grid(cls, grid: np.ndarray) -> "Picture":
        """Rows of grey values: 0–255, or 0–1 when none exceeds 1."""
        values = grid.astype(np.float32)
        if values.max() > 1:
            values /= 255
        return cls(values[None], (grid.shape[1], grid.shape[0]))

    @property
    def to_source(self) -> Affine:
        rows, columns = self.channels.shape[1:]
        return Affine.scaling(self.size[0] / columns, self.size[1] / rows)

    def grey(self) -> Raster:
        is_grey = len(self.channels) == 1
        values = self.channels[0] if is_grey else np.einsum("c,cyx->yx", _LUMA, self.channels)
        return Raster(values, self.size, self.to_source)


def read_file(path: Path) -> bytes:
    with path.open("rb", buffering=0) as file:
        is_small = 0 < os.fstat(file.fileno()).st_size <= limits.FILE_BYTES
        data = file.readall() if is_small else io.BufferedReader(file).read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"A file may be {limits.FILE_BYTES >> 20} MB at most.")
    return data


def from_base64(text: str) -> bytes:
    """Also in lines, without padding, or in the URL-safe alphabet, as tools variously write it."""
    text = "".join(text.split())
    if text[:8].lower().startswith(("http://", "https://")):
        raise InvalidInput(_("Web addresses are not fetched; send the picture itself as base64."))
    if text[:5].lower() == "data:":
        text = text.partition(",")[2]
    text = text.rstrip("=").replace("-", "+").replace("_", "/")
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError as error:
        raise InvalidInput(_("image: this is neither base64 nor a base64 data URL.")) from error


def decode(data: bytes, side: int = WORKING_SIDE) -> Picture:
    """Read a picture file of any supported format, told by its content."""
    with _opened(data, _formats()) as image:
        small, size = _load(image, data, side)
        pixels = np.atleast_3d(np.asarray(small))
    bands = np.ascontiguousarray(pixels.transpose(2, 0, 1))
    is_grey = len(bands) == 1 or (bands[1:3] == bands[0]).all()
    colour = bands[: 1 if is_grey else 3] / np.float32(255)
    if len(bands) == 4 and bands[3].min() < 255:
        colour = _flatten(colour, bands[3] / np.float32(255))
    return Picture(colour, size)


def as_stored(data: bytes) -> Image.Image:
    """As torchvision's ImageFolder reads it: at full size, unturned, and without transparency."""
    with _opened(data, (*_formats(), "PPM")) as image:
        image.info.pop("transparency", None)
        return image.convert("RGB")


def stored_size(data: bytes) -> tuple[int, int]:
    with _opened(data, (*_formats(), "PPM")) as image:
        return image.size


@contextmanager
def _opened(data: bytes, formats: tuple[str, ...]) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            require_small(image.size)
            yield image
    except UnidentifiedImageError:
        raise NotAPicture(_why_unread(data)) from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large() from None
    except TooLarge:
        raise
    except Exception as error:  # Pillow's decoders report damage with many unrelated types.
        raise InvalidInput(
            _("The picture is damaged or cut short; save or export it again.")
        ) from error


def require_small(size: tuple[int, int]) -> None:
    if size[0] * size[1] > limits.PICTURE_PIXELS or max(size) > limits.PICTURE_SIDE:
        raise _too_large()


@cache
def _formats() -> tuple[str, ...]:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        return FORMATS
    register_heif_opener()
    return (*FORMATS, "HEIF")


def _why_unread(data: bytes) -> str:
    if not data:
        return _("The file is empty.")
    if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS and "HEIF" not in _formats():
        return _(
            "HEIC pictures need the optional extra `heic`: run `pip install pillow-heif` "
            "where convscope is installed, or save the picture as JPEG."
        )
    return _("This is not a PNG, JPEG, WebP, AVIF, GIF, BMP or TIFF picture, or it is damaged.")


def _too_large() -> TooLarge:
    return TooLarge(
        _(
            "A picture may have %(megapixels)s megapixels and %(side)s pixels a side at most; "
            "scale this one down.",
            megapixels=limits.PICTURE_PIXELS // 10**6,
            side=counted(limits.PICTURE_SIDE),
        )
    )


def _load(image: Image.Image, data: bytes, side: int) -> tuple[Image.Image, tuple[int, int]]:
    """It upright and reduced, in L, RGB or RGBA, and the upright picture's full size."""
    size = image.size
    # JPEG can decode straight to a half, a quarter or an eighth of its size.
    factor = math.ceil(max(size) / side)
    if image.format in ("JPEG", "MPO"):
        image.draft(None, (max(1, size[0] // factor), max(1, size[1] // factor)))
    small = _reduced(_pixels(image, data), side)
    orientation = _orientation(image)
    if orientation in range(2, 9):
        small = Image.fromarray(np.asarray(small))  # Without the file's own metadata.
        small.getexif()[ExifTags.Base.Orientation] = orientation
        small = ImageOps.exif_transpose(small)
    return small, (size[1], size[0]) if orientation in range(5, 9) else size


def _orientation(image: Image.Image) -> object:
    """As in a browser, a picture whose EXIF cannot be read is shown as it is stored."""
    try:
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    except (SyntaxError, ValueError, struct.error):
        return 1


def _pixels(image: Image.Image, data: bytes) -> Image.Image:
    """Pillow decodes every WebP as an animation, which takes four full-size copies, not one."""
    if image.format == "WEBP" and not getattr(image, "is_animated", False):
        return Image.fromarray(webp.WebPData.from_buffer(data).decode(webp.WebPColorMode.RGBA))
    image.load()
    return image


def _reduced(image: Image.Image, side: int) -> Image.Image:
    """Convert and reduce band by band, so that no second full-size copy is ever made."""
    width, height = image.size
    factor = math.ceil(max(image.size) / side)
    if factor == 1 and image.mode in ("L", "RGB") and "transparency" not in image.info:
        return image
    small = Image.new("RGBA", (math.ceil(width / factor), math.ceil(height / factor)))
    tops = range(0, height, 32 * factor)
    boxes = [(0, top, width, min(top + tops.step, height)) for top in tops]
    white = None
    if image.mode[0] in "IF":
        # Deep grey often holds an array's own numbers, such as 0–1, 0–255 or a camera's 10 bits.
        peak = max(_deep_values(image.crop(box)).max() for box in boxes)
        white = next((2**bits - 1 for bits in (1, 8, 10, 12, 14, 16) if peak <= 2**bits - 1), peak)
    for box in boxes:
        band = image.crop(box)
        band = band.convert("RGBA") if white is None else _deep_to_rgba(band, white)
        small.paste(band.reduce(factor), (0, box[1] // factor))
    return small


def _deep_values(image: Image.Image) -> Floats:
    return np.nan_to_num(np.asarray(image).astype(np.float32), posinf=0).clip(0)


def _deep_to_rgba(image: Image.Image, white: float) -> Image.Image:
    """Pillow's own conversion clips 16- and 32-bit grey instead of scaling it."""
    values = _deep_values(image)
    grey = np.rint(values * (255 / white))
    alpha = np.where(values == image.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([grey, grey, grey, alpha]).astype(np.uint8))


def _flatten(colour: Floats, alpha: Floats) -> Floats:
    """Put a backdrop behind transparency that keeps the ink visible, whatever its colour."""
    visible = alpha > alpha.max() / 2
    if not visible.any():
        return np.ones_like(colour)
    shown = colour[:, visible]
    usual = np.median(shown, axis=1)
    box = int(visible.any(axis=0).sum()) * int(visible.any(axis=1).sum())
    written_on = (np.abs(shown - usual[:, None]).max(axis=0) > 0.25).mean() > 0.002
    if written_on and visible.sum() > 0.7 * box and box > visible.size / 5:
        backdrop = usual  # A cut-out sheet of paper: continue the paper.
    else:
        backdrop = np.full_like(usual, 1.0 if usual.mean() < 0.5 else 0.0)
    flat: Floats = colour * alpha + backdrop[:, None, None] * (1 - alpha)
    return flat
