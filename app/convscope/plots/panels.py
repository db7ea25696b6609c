"""Drawing any array under a heading, with its legend. A large one is cut down, and says so."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from convscope.arrays import Floats
from convscope.maths.arguments import dimensions
from convscope.pictures.colours import as_colour, colour_limit, limit_of
from convscope.plots import fonts
from convscope.plots.panel import MOST_NAMED, Panel
from convscope.plots.scales import Scale, two_figures
from convscope.plots.sheet import LABEL, MUTED, SMALL, TEXT, Box, Sheet

MOST_PANELS = 80
MOST_TILES = 512
"""Shared among a figure's panels."""
MOST_CAPTIONS = 64
"""Text takes longest to draw. Of more tiles that are simply counted, each row's first has one."""
MOST_NUMBERS = 160
UNITS_IN_ROW = 64
INDENT = 0.3
"""The room for the numbers of rows, in inches."""


def panels_figure(title: str, panels: Sequence[Panel]) -> Figure:
    """One below another."""
    shown = panels[:MOST_PANELS]
    cut = f"The first {len(shown)} of {len(panels):,} layers are shown."
    sheet = Sheet(title, cut if len(shown) < len(panels) else "")
    for panel in shown:
        draw_panel(sheet, panel, max(16, MOST_TILES // len(shown)))
    return sheet.finished()


def draw_panel(sheet: Sheet, panel: Panel, most: int) -> list[Box]:
    """With about `most` tiles. Returns the place of each entry of its first axis that is drawn."""
    whole = np.atleast_1d(panel.values)
    in_colour = panel.colour and whole.ndim == 4 and whole.shape[1] == 3
    values = _first(whole, most, in_colour)
    labels = [*panel.labels[: len(values)]] or [str(index) for index in range(len(values))]
    notes = [panel.note or dimensions(panel.values.shape)]
    if values.shape != whole.shape:
        notes.append(f"the first {dimensions(values.shape)} are shown")
    if not np.isfinite(values).all():
        notes.append("NaN and infinity are left blank")
    scale = _scale_of(panel, values)
    if in_colour:
        limit = colour_limit(np.nan_to_num(whole))
        ends = f"from {two_figures(-limit)} to {two_figures(limit)}"
        notes.append(f"red, green and blue run {ends}, and grey is 0")
        levels = as_colour(np.nan_to_num(values).transpose(0, 2, 3, 1), limit)
        values = (levels / 255).astype(np.float32)
    elif values.ndim == 4 and values.shape[1] > 1:
        notes.append("a column for each filter, and a row for each input channel")
    elif panel.scales_maps:
        limits = [limit_of(one, panel.least_limit) for one in values]
        labels = [f"{name}: {two_figures(top)}" for name, top in zip(labels, limits, strict=True)]
        values = values / np.array(limits, np.float32).reshape(-1, 1, 1)
        scale = replace(scale, limit=1.0)
        notes.append("each map as a share of the limit below it")
    has_numbers = panel.numbers and values.size <= MOST_NUMBERS and values.shape[-1] <= 11
    has_numbers = values.size <= MOST_NAMED if values.ndim == 1 else has_numbers and not in_colour
    notes += ["numbers are rounded"] * has_numbers
    sheet.heading(panel.title, "; ".join(notes), None if in_colour else scale, values)
    if in_colour:
        boxes = _draw_stack(sheet, panel.title, values, None, labels)
    elif values.ndim == 1 and not has_numbers:
        boxes = _draw_vector(sheet, panel.title, values, scale, labels)
    elif values.ndim == 2 and values.shape[0] != values.shape[1]:
        boxes = _draw_matrix(sheet, panel.title, values, scale, labels)
    elif values.ndim == 4 and values.shape[1] > 1:
        boxes = _draw_kernels(sheet, panel.title, values, scale, labels)
    else:
        tiles = values.reshape(-1, *(values.shape[-2:] if values.ndim > 1 else (1, 1)))
        labels = [labels[at * len(values) // len(tiles)] for at in range(len(tiles))]
        captions = [] if values.ndim == 2 or not panel.values.ndim else labels
        boxes = _draw_stack(sheet, panel.title, tiles, scale, captions, has_numbers)
        boxes = _rows_of(boxes[0], len(values)) if values.ndim == 2 else boxes
    sheet.top += 0.12
    return boxes


def _scale_of(panel: Panel, values: Floats) -> Scale:
    maps = values if panel.may_have_outliers else values[None]
    scale = Scale.of_maps(maps, panel.signed, panel.least_limit)
    return replace(scale, look="grey") if panel.grey and not scale.signed else scale


def _first(values: Floats, most: int, in_colour: bool) -> Floats:
    """As much of the start of an array as makes about `most` tiles."""
    match values.shape:
        case (_,):
            return values[: 16 * most]
        case (_, _):
            return values[:512, :1024]
        case (_, channels, _, _):
            is_stack = in_colour or channels == 1
            return values[:128] if is_stack else values[:32, : max(3, most // 32)]
        case (_, *inner, rows, columns):
            return values[: max(1, min(most // math.prod(inner), 4000 * most // (rows * columns)))]
    return values


def _draw_stack(
    sheet: Sheet,
    title: str,
    tiles: np.ndarray,
    scale: Scale | None,
    captions: list[str],
    has_numbers: bool = False,
) -> list[Box]:
    count, columns = len(tiles), tiles.shape[2]
    per_row = 8 if count <= 8 or (count <= 64 and columns > 40) else 16
    per_row = count if 8 < count <= 12 else per_row
    side = 1.3 if count == 1 else 1.0
    if has_numbers:
        per_row = MOST_NAMED if columns == 1 else max(1, 24 // (columns + 1))
        per_row, side = min(per_row, count), 0.36 * tiles.shape[1]
    place = Box(sheet.left, sheet.top, sheet.width, side)
    if len(captions) > MOST_CAPTIONS and captions == [*map(str, range(count))]:
        captions = [text * (at % per_row == 0) for at, text in enumerate(captions)]
    if columns == 1:  # A gap would be as wide as a cell.
        step = min(sheet.width / count, max(0.5, *(_room_for(text) for text in ["", *captions])))
        boxes = []
        for at, tile in enumerate(tiles):
            room = Box(place.left + at * step, place.top, 0.94 * step, side)
            sheet.image(room, tile, scale, title)
            sheet.caption(room, captions[at] if captions else "", step)
            boxes.append(room)
    else:
        per_row = 1 if count == 1 else per_row
        boxes = sheet.tiles(place, tiles, per_row, scale, title, captions)
    if has_numbers and scale:
        for box, tile in zip(boxes, tiles, strict=True):
            _write_numbers(sheet, box, tile, scale)
    sheet.top = boxes[-1].bottom + LABEL * bool(captions)
    return boxes


def _room_for(caption: str) -> float:
    return fonts.width_of(caption, SMALL) + 0.05


def _write_numbers(sheet: Sheet, box: Box, tile: Floats, scale: Scale) -> None:
    for (row, column), value in np.ndenumerate(tile):
        x = box.left + (column + 0.5) * box.width / tile.shape[1]
        y = box.top + (row + 0.5) * box.height / tile.shape[0]
        is_dark = (abs(value) > 0.5 * scale.limit) != (scale.look == "grey")
        text = f"{value:z.2f}" if abs(value) < 10 else f"{value:.3g}"
        if value and not 0.01 <= scale.limit < 1000:
            text = f"{value:.0e}".replace("e-0", "e-").replace("e+0", "e")
        ink = "white" if is_dark and np.isfinite(value) else TEXT
        sheet.text(x, y, text.replace("-", "−"), SMALL - 0.5, ink, ha="center")


def _draw_vector(
    sheet: Sheet, title: str, values: Floats, scale: Scale, labels: list[str]
) -> list[Box]:
    columns = min(len(values), UNITS_IN_ROW * (1 if len(values) <= 1024 else 2))
    grid = folded(values, columns)
    cell = min(0.2, (sheet.width - INDENT) / columns)
    box = Box(sheet.left + INDENT, sheet.top, columns * cell, len(grid) * cell)
    _draw_rows(sheet, box, title, grid, scale, labels[::columns])
    places = (divmod(at, columns) for at in range(len(values)))
    return [Box(box.left + x * cell, box.top + y * cell, cell, cell) for y, x in places]


def folded(vector: Floats, columns: int) -> Floats:
    """In rows. NaN fills the last."""
    rest = -len(vector) % columns
    return np.pad(vector, (0, rest), constant_values=np.nan).reshape(-1, columns)


def _draw_matrix(
    sheet: Sheet, title: str, values: Floats, scale: Scale, labels: list[str]
) -> list[Box]:
    rows, columns = values.shape
    cell = min(0.2, (sheet.width - INDENT) / columns)
    box = Box(sheet.left + INDENT, sheet.top, columns * cell, min(6, rows * max(cell, 0.012)))
    box = box._replace(height=max(box.height, min(1.3, 0.13 * rows)))
    _draw_rows(sheet, box, title, values, scale, labels)
    return _rows_of(box, rows)


def _draw_rows(
    sheet: Sheet, box: Box, title: str, values: Floats, scale: Scale, labels: list[str]
) -> None:
    """With as many of the rows' labels as have room."""
    sheet.image(box, values, scale, title)
    rows = _rows_of(box, len(values))
    every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 1000) if n * rows[0].height > 0.11)
    for row, label in [*zip(rows, labels, strict=True)][::every]:
        sheet.text(box.left - 0.04, row.middle, label, SMALL, MUTED, within=0.44, ha="right")
    sheet.top = box.bottom


def _rows_of(box: Box, count: int) -> list[Box]:
    height = box.height / count
    return [box._replace(top=box.top + row * height, height=height) for row in range(count)]


def _draw_kernels(
    sheet: Sheet, title: str, values: Floats, scale: Scale, labels: list[str]
) -> list[Box]:
    filters, channels = values.shape[:2]
    place = Box(sheet.left + INDENT, sheet.top, sheet.width - INDENT, 0.6)
    tiles = values.swapaxes(0, 1).reshape(-1, *values.shape[2:])
    boxes = sheet.tiles(place, tiles, filters, scale, title)
    for channel in range(channels):
        y = boxes[channel * filters].middle
        sheet.text(place.left - 0.06, y, str(channel), SMALL, MUTED, ha="right")
    columns = [top._replace(height=boxes[-1].bottom - top.top) for top in boxes[:filters]]
    for column, label in zip(columns, labels, strict=True):
        sheet.caption(column, label, place.width / filters)
    sheet.top = boxes[-1].bottom + LABEL
    return columns
