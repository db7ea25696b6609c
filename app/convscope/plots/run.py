"""A watched run: its scores, each layer's statistics over time, its first filters and findings."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from convscope.pictures.colours import as_colour, colour_limit, limit_of
from convscope.plots import ends, fonts
from convscope.plots.scales import Scale, percent, two_figures
from convscope.plots.sheet import (
    BODY,
    HEADING,
    LINE,
    MUTED,
    RAISED,
    SMALL,
    TEXT,
    WRONG,
    Box,
    Sheet,
)
from convscope.watching.record import FirstLayer, Point

TRAINING, VALIDATION = "#1a5fd4", "#e8710a"
DEPTHS = LinearSegmentedColormap.from_list("depth", ["#e3a008", "#3aa655", "#1f7fb8", "#46156b"])
"""It darkens all the way, so it needs no colour vision."""
MOST_NAMED = 10
MOST_FILTERS = 12
ROUND = [1, 2, 5, 10]
TICKS = 0.5
"""The room at a chart's left, in inches."""
STATISTICS = {
    "spread": ("Activations", "standard deviation"),
    "dead": ("Dead", "share of filters or units"),
    "gradient": ("Gradient", "root mean square"),
    "update": ("Update", "relative to the weights"),
}


def run_figure(
    points: Sequence[Point], first_layer: FirstLayer | None, findings: Sequence[str]
) -> Figure:
    steps = points[-1].step if points else 0
    sheet = Sheet(f"Training, after {steps:,} step{'s' * (steps != 1)}", _summary(points))
    _draw_scores(sheet, points)
    _draw_layers(sheet, points)
    if first_layer:
        _draw_first_layer(sheet, first_layer)
    sheet.heading("Findings", "" if findings else "none")
    for finding in findings:
        sheet.rectangle(Box(sheet.left + 0.02, sheet.top + 0.055, 0.05, 0.05), WRONG)
        sheet.paragraph(finding, BODY, TEXT, indent=0.16)
        sheet.top += 0.05
    return sheet.finished()


def _summary(points: Sequence[Point]) -> str:
    for point in reversed(points):
        if point.validation_accuracy is not None and point.validation_loss is not None:
            return (
                f"At step {point.step:,}, on a sample of the validation set, the accuracy is "
                f"{percent(point.validation_accuracy)} and the loss is "
                f"{point.validation_loss:.3g}."
            )
    return ""


def _draw_scores(sheet: Sheet, points: Sequence[Point]) -> None:
    for box, score in zip(_row(sheet, 1.5), ("loss", "accuracy"), strict=True):
        lines = {
            "training": ([getattr(one, score) for one in points], TRAINING),
            "validation": ([getattr(one, f"validation_{score}") for one in points], VALIDATION),
        }
        known = [value for values, _ in lines.values() for value in values if value is not None]
        is_wide = score == "loss" and bool(known) and 0 < 100 * min(known) < max(known)
        _draw_chart(sheet, box, score, points, lines, is_log=is_wide)
        _title(sheet, box, score.capitalize(), "log scale" * is_wide)
        x = box.right - 1.85
        for name, (_values, colour) in lines.items():
            x = _key(sheet, x, box.top - 0.16, name, colour)


def _draw_layers(sheet: Sheet, points: Sequence[Point]) -> None:
    names = [*dict.fromkeys(name for point in points for name in point.layers)]
    if not names:
        return
    colours = DEPTHS(np.linspace(0, 1, len(names)))
    boxes = [*_row(sheet, 1.15), *_row(sheet, 1.15)]
    for box, (field, (title, note)) in zip(boxes, STATISTICS.items(), strict=True):
        lines = {
            name: ([getattr(point.layers.get(name), field, None) for point in points], colour)
            for name, colour in zip(names, colours, strict=True)
        }
        is_log = field != "dead"
        _draw_chart(sheet, box, field, points, lines, is_log)
        _title(sheet, box, title, note + ", log scale" * is_log)
    x, y = sheet.left + TICKS, sheet.top
    if len(names) > MOST_NAMED:
        x += sheet.text(x, y, f"{len(names)} layers, from {names[0]}", within=2.8) + 0.08
        sheet.image(
            Box(x, y - 0.045, 1.6, 0.09), np.linspace(0, 1, len(names))[None], DEPTHS, "legend"
        )
        sheet.text(x + 1.68, y, f"to {names[-1]}", within=2.4)
    else:
        for name, colour in zip(names, colours, strict=True):
            if x + 0.25 + min(fonts.width_of(name, BODY), 2) > sheet.right:
                x, y = sheet.left + TICKS, y + 0.17
            x = _key(sheet, x, y, name, colour)
    sheet.top = y + 0.25


def _row(sheet: Sheet, height: float) -> list[Box]:
    """For two charts, with room for their titles and ticks."""
    half, top = sheet.width / 2 + 0.1, sheet.top + 0.26
    sheet.top = top + height + 0.44
    return [Box(sheet.left + TICKS + x, top, half - TICKS - 0.25, height) for x in (0, half)]


def _title(sheet: Sheet, chart: Box, title: str, note: str) -> None:
    x, y = chart.left - TICKS, chart.top - 0.16
    x += sheet.text(x, y, title, HEADING, bold=True) + 0.1
    sheet.text(x, y + 0.008, note, BODY, MUTED)


def _key(sheet: Sheet, x: float, y: float, name: str, colour: Any) -> float:
    """One entry of a legend. Returns where the next goes."""
    sheet.line([x, x + 0.17], [y, y], colour, lw=2)
    return x + 0.4 + sheet.text(x + 0.24, y, name, within=2)


def _draw_chart(
    sheet: Sheet,
    box: Box,
    field: str,
    points: Sequence[Point],
    lines: dict[str, tuple[list[float | None], Any]],
    is_log: bool,
) -> None:
    """`lines` has each one's values and colour. A line joins the values that are known."""
    axes, steps = sheet.chart(box, field), np.array([point.step for point in points])
    drawn: list[float] = []
    at_zero = []
    for name, (listed, colour) in lines.items():
        values = np.array(listed, float)
        is_known = np.isfinite(values)
        if is_log and (values == 0).any():
            at_zero.append(name)
            values[values == 0] = np.nan
        own = values[is_known]
        drawn += own[np.isfinite(own)].tolist()
        marker = "o" if np.isfinite(own).sum() < 4 else ""
        style: dict[str, Any] = {"lw": 1.4 if len(lines) <= MOST_NAMED else 0.7, "ls": "-", "ms": 3}
        axes.plot(steps[is_known], own, color=colour, label=name, marker=marker, **style)
    last = max(1, steps.max(initial=0))
    axes.set_xlim(-0.015 * last, 1.015 * last)
    _style(axes)
    if field in ("accuracy", "dead"):
        top = 1.0 if field == "accuracy" else min(1.0, max(0.1, 1.1 * max(drawn, default=0)))
        axes.set_ylim(-0.03 * top, 1.03 * top)
        _tick(axes, MaxNLocator(6, steps=ROUND), lambda share: f"{share:.0%}")
    elif is_log and drawn:
        low, high = math.log10(min(drawn)) - 0.05, math.log10(max(drawn)) + 0.05
        axes.set_ylim(10.0 ** min(low, high - 1), 10.0**high)
        axes.set_yscale("log")
        _tick(axes, LogLocator(subs=(1, 3) if high - low < 2.5 else (1,), numticks=6), two_figures)
    else:
        axes.set_ylim(min(0, min(drawn, default=0)), 1.05 * max([0, *drawn]) or 1)
        _tick(axes, MaxNLocator(6, steps=ROUND), lambda value: f"{value:.3g}".replace("-", "−"))
    sheet.text(box.centre, box.bottom + 0.24, "step", SMALL, MUTED, ha="center")
    if not drawn:
        axes.set_yticks([])
    if at_zero:  # A logarithmic axis has no place for it.
        more = f" and {len(at_zero) - 2} more" * (len(at_zero) > 2)
        note = f"exactly 0 at times: {', '.join(at_zero[:2])}{more}"
        ground = {"fc": "white", "ec": "none", "alpha": 0.85, "pad": 1}
        sheet.text(box.left + 0.05, box.bottom - 0.09, note, SMALL, WRONG, within=3, bbox=ground)
    elif not drawn:
        sheet.text(box.centre, box.middle, "not known", BODY, MUTED, ha="center")


def _style(axes: Axes) -> None:
    axes.set_zorder(-1)  # Below the sheet's text.
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set(visible=True, color=LINE, linewidth=0.8)
    axes.tick_params(length=0, pad=4, labelsize=7, colors=MUTED, labelfontfamily=fonts.USUAL)
    axes.set_axisbelow(True)
    axes.grid(False)
    axes.grid(axis="y", color=RAISED, linewidth=0.8, linestyle="-")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=ROUND))
    axes.xaxis.set_major_formatter("{x:z,.0f}")


def _tick(axes: Axes, locator: Any, label: Callable[[float], str]) -> None:
    axes.yaxis.set_major_locator(locator)
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _place: label(value)))


def _draw_first_layer(sheet: Sheet, layer: FirstLayer) -> None:
    filters, side = layer.filters[:MOST_FILTERS], 0.75
    per_row = max(len(filters), 8)
    place = Box(sheet.left + side + 0.2, 0, sheet.width - side - 0.2, side)
    note = f"the first {len(filters)} of the layer" if len(filters) > 1 else ""
    tiles: np.ndarray
    if filters.shape[1] == 3:
        finite = np.nan_to_num(filters, posinf=0, neginf=0)
        tiles, scale = as_colour(finite.transpose(0, 2, 3, 1), colour_limit(finite)) / 255, None
        note += "; weights for red, green and blue, where grey is 0"
    else:
        tiles, scale = filters[:, 0], Scale(limit_of(filters[:, 0]))
        note += "; input channel 0" * (filters.shape[1] > 1)
    sheet.heading(f"Filters of {layer.name}", note.removeprefix("; "), scale)
    numbers = [str(index) for index in range(len(filters))]
    boxes = sheet.tiles(place._replace(top=sheet.top), tiles, per_row, scale, "filters", numbers)
    if layer.maps is not None:
        sheet.top = boxes[-1].bottom + 0.24
        maps = layer.maps[:MOST_FILTERS]
        scale = Scale.of_maps(maps, True)
        sheet.heading("Their maps", "of one validation picture, before the activation", scale, maps)
        for box, one in zip(boxes, maps, strict=False):
            sheet.tiles(box._replace(top=sheet.top), one[None], 1, scale, "maps")
    size = max(boxes[0].width, 0.5)
    picture = ends.draw_picture(sheet, Box(sheet.left, sheet.top, size, size), layer.picture)
    sheet.text(picture.centre, picture.bottom + 0.08, "input", SMALL, MUTED, ha="center")
    sheet.top += size + 0.28
