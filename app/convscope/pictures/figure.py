"""Arrays as PNG figures, with titles and legends."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from convscope.arrays import Floats
from convscope.pictures.colours import colourise

WIDTH = 960
MARGIN = 16
GAP = 6
HEADING = 34
TILE = 144
LEGEND = 140
TEXT, LINE = "#1c1f26", "#c9ced6"


@dataclass(frozen=True)
class Panel:
    title: str
    values: Floats
    """A vector, a matrix, a stack of maps, or a stack of filters with one kernel per channel."""

    signed: bool = True
    least_limit: float = 0.0
    """The colour scale reaches at least this far, so that noise is not stretched."""


def figure(title: str, panels: Sequence[Panel]) -> bytes:
    """One panel below another."""
    heading = Image.new("RGB", (WIDTH, HEADING), "white")
    ImageDraw.Draw(heading).text((0, 0), title, TEXT, ImageFont.load_default(20))
    parts = [heading, *map(_panel, panels)]
    size = (max(p.width for p in parts) + 2 * MARGIN, sum(p.height for p in parts) + 2 * MARGIN)
    sheet, top = Image.new("RGB", size, "white"), MARGIN
    for part in parts:
        sheet.paste(part, (MARGIN, top))
        top += part.height
    file = io.BytesIO()
    sheet.save(file, "PNG", compress_level=3)
    return file.getvalue()


def png(grey: np.ndarray) -> bytes:
    """A plain greyscale PNG of 0–255 values."""
    file = io.BytesIO()
    Image.fromarray(grey).save(file, "PNG")
    return file.getvalue()


def _panel(panel: Panel) -> Image.Image:
    values = panel.values
    limit = max(float(np.abs(values).max()), panel.least_limit) or 1.0
    tiles, per_row, cell = _tiles(values)
    width, height = tiles[0].shape[1] * cell, tiles[0].shape[0] * cell
    rows = math.ceil(len(tiles) / per_row)
    size = (max(WIDTH, per_row * (width + GAP)), HEADING + rows * (height + GAP) + MARGIN)
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    shape = " x ".join(map(str, values.shape))
    draw.text((0, 6), f"{panel.title}   {shape}", TEXT, ImageFont.load_default(16))
    _legend(image, limit, panel.signed or bool(values.min() < 0))
    for index, tile in enumerate(tiles):
        row, column = divmod(index, per_row)
        left, top = 1 + column * (width + GAP), HEADING + row * (height + GAP)
        cells = Image.fromarray(colourise(tile, limit))
        cells = cells.resize((cells.width * cell, height), Image.Resampling.NEAREST)
        image.paste(cells, (left, top))
        draw.rectangle((left - 1, top - 1, left + cells.width, top + height), outline=LINE)
    return image


def _tiles(values: Floats) -> tuple[list[Floats], int, int]:
    """The 2-D tiles in reading order, how many go in a row, and the pixels per value."""
    if values.ndim < 2:
        line = values.reshape(1, -1)
        run = 100 if line.size > 120 else 60
        tiles = [line[:, start : start + run] for start in range(0, line.size, run)]
        return tiles, 1, min(40, (WIDTH - GAP) // tiles[0].size)
    rows, columns = values.shape[-2:]
    if values.ndim == 2:
        return [values], 1, max(1, min(24, (WIDTH - GAP) // columns))
    cell = max(1, min(10, TILE // max(rows, columns)))
    per_row = max(1, WIDTH // (columns * cell + GAP))
    if values.ndim == 4:  # A column for each filter, a row for each input channel.
        values, per_row = values.swapaxes(0, 1), len(values)
    return list(values.reshape(-1, rows, columns)), per_row, cell


def _legend(image: Image.Image, limit: float, signed: bool) -> None:
    low = -limit if signed else 0.0
    ramp = np.linspace(low, limit, LEGEND, dtype=np.float32)
    left = WIDTH - LEGEND - 56
    image.paste(Image.fromarray(colourise(np.tile(ramp, (12, 1)), limit)), (left, 10))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    draw.rectangle((left - 1, 9, left + LEGEND, 22), outline=LINE)
    draw.text((left - 6, 16), f"{low:.3g}", TEXT, font, anchor="rm")
    draw.text((left + LEGEND + 6, 16), f"{limit:.3g}", TEXT, font, anchor="lm")
