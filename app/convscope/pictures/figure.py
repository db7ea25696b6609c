"""Arrays as PNG figures, with titles and legends."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from convscope.arrays import Bytes, Floats
from convscope.pictures.colours import as_colour, as_grey, colour_limit, colourise, limit_of
from convscope.pictures.outliers import peak_of_maps

WIDTH = 960
MARGIN = 16
GAP = 6
HEADING = 34
TILE = 144
LEGEND = 140
LABEL = 16
NUMBERED = 30
"""From this size up, a cell has its value written in it."""
MOST_NAMED = 16
"""A list of up to this many values has a cell and a name for each."""
MOST_TILES = 2048
"""Shared among a figure's panels. One that has more shows its first, and says so."""
TEXT, LINE = "#1c1f26", "#c9ced6"


@dataclass(frozen=True)
class Panel:
    title: str
    values: Floats
    """A vector, a matrix, a stack of maps, or a stack of filters with one kernel per channel."""

    signed: bool = True
    least_limit: float = 0.0
    """The colour scale reaches at least this far, so that noise is not stretched."""

    labels: Sequence[str] = ()
    """A name for each place on the first axis; by default, its index."""

    numbers: bool = False
    """Whether small maps are drawn large enough to have their values written in."""

    colour: bool = False
    """Whether a stack of filters reads red, green and blue, and is drawn so."""

    grey: bool = False
    """Whether it is drawn from black to white, as an input is."""

    scales_maps: bool = False
    """Whether each of a stack of maps has a scale of its own, which its label states."""

    may_have_outliers: bool = False
    """Whether a few maps far beyond the others, and `least_limit`, are left off the scale."""


@dataclass(frozen=True)
class _Tile:
    values: Floats
    label: str


def figure(title: str, panels: Sequence[Panel]) -> bytes:
    """One panel below another."""
    heading = Image.new("RGB", (WIDTH, HEADING), "white")
    ImageDraw.Draw(heading).text((0, 0), title, TEXT, ImageFont.load_default(20))
    parts = [heading, *(_panel(panel, max(16, MOST_TILES // len(panels))) for panel in panels)]
    size = (max(p.width for p in parts) + 2 * MARGIN, sum(p.height for p in parts) + 2 * MARGIN)
    page, top = Image.new("RGB", size, "white"), MARGIN
    for part in parts:
        page.paste(part, (MARGIN, top))
        top += part.height
    file = io.BytesIO()
    page.save(file, "PNG", compress_level=3)
    return file.getvalue()


def png(levels: np.ndarray) -> bytes:
    """A plain PNG of H×W or H×W×3 bytes."""
    file = io.BytesIO()
    Image.fromarray(levels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def two_figures(value: float) -> str:
    """As the pages' legends write it, but the font has no minus sign."""
    if value and not 5e-4 <= abs(value) < 1e5:
        digits, exponent = f"{value:.1e}".split("e")
        return f"{digits.removesuffix('.0')}e{int(exponent)}"
    return f"{float(f'{value:.2g}'):,g}"


def ends_of(limit: float, signed: bool, values: Floats | None = None) -> tuple[str, str]:
    """A legend's labels, which say if `values` lie beyond them. The font has no ≤ or ≥."""
    low, high = two_figures(-limit if signed else 0), two_figures(limit)
    if values is None:
        return low, high
    beyond = limit * 1.001  # A limit is rounded.
    return "<=" * bool(values.min() < -beyond) + low, ">=" * bool(values.max() > beyond) + high


def _panel(panel: Panel, most: int) -> Image.Image:
    values = np.nan_to_num(_first(panel.values, most), posinf=0, neginf=0)
    in_colour = panel.colour and values.ndim == 4 and values.shape[1] == 3
    peak = peak_of_maps(values if panel.may_have_outliers else values[None], panel.least_limit)
    limit = colour_limit(panel.values) if in_colour else limit_of(np.array(peak), panel.least_limit)
    tiles, per_row, cell = _tiles(replace(panel, values=values, colour=in_colour), most)
    limits = [limit] * len(tiles)
    if panel.scales_maps:
        limits = [limit_of(one.values, panel.least_limit) for one in tiles]
        tiles = [
            _Tile(t.values, f"{t.label}: {two_figures(top)}")
            for t, top in zip(tiles, limits, strict=True)
        ]
    paint = as_colour if in_colour else as_grey if panel.grey else colourise
    width, height = tiles[0].values.shape[1] * cell, tiles[0].values.shape[0] * cell
    pitch = LABEL * any(tile.label for tile in tiles) + height + GAP
    font = ImageFont.load_default(11)
    step = max(width, *(math.ceil(font.getlength(tile.label)) for tile in tiles)) + GAP
    if values.ndim == 1:  # Classes may have names that are wider than their cells.
        per_row = max(1, min(per_row, WIDTH // step))
    rows = math.ceil(len(tiles) / per_row)
    size = (max(WIDTH, per_row * step), HEADING + rows * pitch + MARGIN)
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    whole, shown = (" x ".join(map(str, one.shape)) for one in (panel.values, values))
    notes = [panel.title, whole if shown == whole else f"{whole}, of which the first {shown}"]
    if in_colour:
        ends = f"from {two_figures(-limit)} to {two_figures(limit)}"
        notes.append(f"(red, green and blue {ends}; grey is 0)")
    else:
        notes += ["(filter, input channel)"] * (values.ndim == 4)
        notes += ["(each map as a share of the limit above it)"] * panel.scales_maps
        signed = panel.signed or bool(values.min() < 0)
        if panel.scales_maps:
            _legend(image, 1.0, signed, paint, ends_of(1.0, signed))
        else:
            _legend(image, limit, signed, paint, ends_of(limit, signed, values))
    notes += ["(rounded)"] * (cell >= NUMBERED)
    draw.text((0, 6), "   ".join(notes), TEXT, ImageFont.load_default(16))
    for index, (tile, limit) in enumerate(zip(tiles, limits, strict=True)):
        row, column = divmod(index, per_row)
        left, top = 1 + column * step, HEADING + (row + 1) * pitch - height - GAP
        colours = paint(tile.values, limit)
        cells = Image.fromarray(colours.repeat(cell, axis=0).repeat(cell, axis=1))
        image.paste(cells, (left, top))
        draw.rectangle((left - 1, top - 1, left + cells.width, top + height), outline=LINE)
        draw.text((left, top - 3), tile.label, TEXT, font, anchor="lb")
        if cell >= NUMBERED:
            for (y, x), value in np.ndenumerate(tile.values):
                centre = (left + (x + 0.5) * cell, top + (y + 0.5) * cell)
                ink = "white" if (abs(value) > 0.6 * limit) != panel.grey else TEXT
                text = f"{value:z.2f}" if abs(value) < 10 else f"{value:.3g}"
                text = f"{value:.0e}".replace("e-0", "e-") if value and limit < 0.01 else text
                draw.text(centre, text, ink, font, anchor="mm")
    return image


def _first(values: Floats, most: int) -> Floats:
    """As much of the start of an array as makes about `most` tiles."""
    match values.shape:
        case (_,):
            return values[: 16 * most]
        case (_, _):
            return values[:2048, :2048]
        case (_, channels, _, _):
            return values[: 32 if channels > 3 else 64, : max(3, most // 32)]
        case (_, *inner, rows, columns):
            return values[: max(1, min(most // math.prod(inner), 2000 * most // (rows * columns)))]
    return values


def _tiles(panel: Panel, most: int) -> tuple[list[_Tile], int, int]:
    """The tiles in reading order, how many go in a row, and the pixels per value."""
    values = panel.values
    if values.ndim == 0:
        return [_Tile(values.reshape(1, 1), "")], 1, 48
    labels = panel.labels or [str(index) for index in range(len(values))]
    if values.ndim == 1:
        run = 1 if len(values) <= MOST_NAMED else 20 if len(values) <= 120 else 50
        starts = range(0, len(values), run)
        tiles = [_Tile(values[None, at : at + run], labels[at]) for at in starts]
        return (tiles, len(tiles), 48) if run == 1 else (tiles, 1, min(40, (WIDTH - GAP) // run))
    rows, columns = values.shape[-2:]
    if values.ndim == 2:
        is_map = rows == columns  # Otherwise it is a dense layer's weights, and gets the width.
        return [_Tile(values, "")], 1, max(1, (TILE if is_map else WIDTH - GAP) // columns)
    has_numbers = panel.numbers and columns * NUMBERED < WIDTH / 2
    tile = TILE if len(values) <= min(32, most / 8) else TILE // 3
    usual = min(10 if values.ndim == 4 else 30, tile // max(rows, columns))
    cell = NUMBERED if has_numbers and len(values) <= 64 else max(1, usual)
    if panel.colour:
        filters = [_Tile(one.transpose(1, 2, 0), labels[i]) for i, one in enumerate(values)]
        return filters, 8, max(1, min(NUMBERED - 1, (WIDTH // 8 - GAP) // columns))
    if values.ndim == 4:  # A column for each filter, a row for each input channel.
        pairs = np.ndindex(values.shape[1], len(values))
        return [_Tile(values[f, c], f"{f}, {c}") for c, f in pairs], len(values), cell
    stack = values.reshape(-1, rows, columns)
    tiles = [_Tile(plane, labels[i * len(values) // len(stack)]) for i, plane in enumerate(stack)]
    return tiles, max(1, WIDTH // (columns * cell + GAP)), cell


def _legend(
    image: Image.Image,
    limit: float,
    signed: bool,
    paint: Callable[[Floats, float], Bytes],
    ends: tuple[str, str],
) -> None:
    low = -limit if signed else 0.0
    ramp = np.linspace(low, limit, LEGEND, dtype=np.float32)
    left = WIDTH - LEGEND - 64
    image.paste(Image.fromarray(paint(np.tile(ramp, (12, 1)), limit)), (left, 10))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    draw.rectangle((left - 1, 9, left + LEGEND, 22), outline=LINE)
    draw.text((left - 6, 16), ends[0], TEXT, font, anchor="rm")
    draw.text((left + LEGEND + 6, 16), ends[1], TEXT, font, anchor="lm")
