"""A figure that is filled from the top down. Places are in inches from its top left corner.

Pictures and text share one Axes, and no layout engine runs: an Axes takes longer to make than a
layer's maps take to draw. Each colour and font is given, so that no style of the user's hides text.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from convscope.arrays import Floats
from convscope.pictures.colours import HALF, diverging
from convscope.plots import fonts
from convscope.plots.scales import Scale
from convscope.plots.showing import DPI, Plot

# As in static/styles/tokens.css.
TEXT, MUTED, LINE, RAISED = "#12161f", "#566072", "#d6dbe3", "#eaedf2"
ACCENT, WRONG = "#0f766e", "#b3261e"
CLEAR = (1.0, 1.0, 1.0, 0.0)
"""White, since a PDF's viewer blends even a clear pixel's colour into its neighbours."""

TITLE, HEADING, BODY, SMALL = 12.5, 9.5, 8.0, 6.5
"""Sizes of type, in points."""
MARGIN = 0.2
LABEL = 0.14
"""The height of a line of small type."""
RAMP = 0.9


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> float:
        return self.left + self.width / 2

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


class Sheet:
    def __init__(self, title: str, subtitle: str = "", width: float = 8.0) -> None:
        self._figure = Plot((width, 1), DPI, facecolor="white", layout="none")  # type: ignore[arg-type]
        self._figure.suppressComposite = True  # Joined into one, images get dark edges in a PDF.
        self._axes = self._figure.add_axes((0, 0, 1, 1), autoscale_on=False)
        self._axes.set_axis_off()
        self._charts: dict[Axes, Box] = {}
        self.left, self.right, self.width = MARGIN, width - MARGIN, width - 2 * MARGIN
        self.top = MARGIN
        """Where the next part goes."""
        self.paragraph(title, TITLE, TEXT, bold=True)
        self.paragraph(subtitle)
        self.top += 0.12

    def finished(self) -> Figure:
        width, height = self._figure.get_figwidth(), self.top + MARGIN / 2
        self._figure.set_size_inches(width, height)
        self._axes.set(xlim=(0, width), ylim=(height, 0))
        for axes, box in self._charts.items():
            corner = (box.left / width, 1 - box.bottom / height)
            axes.set_position((*corner, box.width / width, box.height / height))
        return self._figure

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = BODY,
        colour: str = TEXT,
        *,
        bold: bool = False,
        within: float = math.inf,
        **placing: Any,
    ) -> float:
        """One line, centred on `y`, and no wider than `within`. Returns its width."""
        stretch = fonts.BOLD_WIDTH if bold else 1
        text = fonts.shortened(fonts.drawable(text), size * stretch, within)
        font = fonts.font_for(text, size, bold)
        if "rotation" not in placing:  # Lines share a baseline, whatever their letters.
            y += 0.36 * size / 72
        if text:
            plain: dict[str, Any] = {"parse_math": False, "usetex": False}
            self._axes.text(x, y, text, color=colour, fontproperties=font, **plain, **placing)
        return fonts.width_of(text, size * stretch)

    def paragraph(
        self,
        text: str,
        size: float = BODY,
        colour: str = MUTED,
        bold: bool = False,
        indent: float = 0.0,
    ) -> None:
        room = (self.width - indent) / (fonts.BOLD_WIDTH if bold else 1)
        pitch = 1.45 * size / 72
        for line in fonts.wrapped(text, size, room) if text else ():
            self.text(self.left + indent, self.top + pitch / 2, line, size, colour, bold=bold)
            self.top += pitch

    def heading(
        self, title: str, note: str = "", scale: Scale | None = None, values: Floats | None = None
    ) -> None:
        """With the legend of `scale` at its right. A long note goes below."""
        y = self.top + 0.09
        end = self.legend(self.right, y, scale, values) - 0.15 if scale else self.right
        start = self.left + 0.12
        start += self.text(self.left, y, title, HEADING, bold=True, within=end - start)
        self.top += 0.2
        if fonts.width_of(note, BODY) <= end - start:
            self.text(start, y + 0.008, note, BODY, MUTED)
        else:
            self.paragraph(note)
        self.top += 0.03

    def legend(self, right: float, y: float, scale: Scale, values: Floats | None = None) -> float:
        """It says if `values` lie beyond its ends. Returns where its left end is."""
        low, high = scale.ends(values)
        right -= self.text(right, y, high, BODY, MUTED, ha="right") + 0.05
        box = Box(right - RAMP, y - 0.045, RAMP, 0.09)
        self.image(box, np.linspace(scale.low, scale.limit, 128)[None], scale, "legend")
        self.rectangle(box, edge=LINE)
        return box.left - 0.05 - self.text(box.left - 0.05, y, low, BODY, MUTED, ha="right")

    def image(
        self, box: Box, values: np.ndarray, scale: Scale | Colormap | None, label: str
    ) -> None:
        """Without a scale, `values` are colours. NaN is left blank. `label` is the artist's."""
        is_enlarged = box.width * DPI >= values.shape[1]
        image = AxesImage(
            self._axes,
            interpolation="nearest" if is_enlarged else "antialiased",
            interpolation_stage="data" if is_enlarged else "rgba",
            origin="upper",
            extent=(box.left, box.right, box.bottom, box.top),
            label=label,
        )
        if isinstance(scale, Scale):
            values = values.astype(float)  # An outlier, once scaled, may overflow a float32.
            image.set_cmap(_colours(scale.look))
            image.set_norm(Normalize(0 if scale.look == "grey" else -scale.limit, scale.limit))
        elif scale:
            image.set_cmap(scale)
            image.set_norm(Normalize(0, 1))
        image.set_data(values)
        self._axes.add_image(image)

    def tiles(
        self,
        place: Box,
        tiles: np.ndarray,
        per_row: int,
        scale: Scale | None,
        label: str,
        captions: Sequence[str] = (),
        below: float = 0.0,
    ) -> list[Box]:
        """Maps, or colour pictures with channels last, in rows; and where each one is.

        `place` is the room for one row, and `below` any more that is left under each.
        A row is one image, with gaps of whole cells.
        """
        rows, columns = tiles.shape[1:3]
        gap = max(1, round(0.07 * columns))
        cell = min(place.width / (per_row * (columns + gap) - gap), place.height / rows)
        if captions:  # Narrow tiles stand further apart.
            gap = max(gap, int(min(0.3, place.width / per_row) / cell) - columns)
        height = max(rows * cell, min(place.height, 0.1))
        pitch = height + below + (LABEL + 0.04 if captions else min(gap * cell, 0.12))
        if tiles.ndim == 4:
            tiles = np.concatenate([tiles, np.ones_like(tiles[..., :1])], axis=-1)
        padding = [(0, 0), (0, 0), (0, gap), (0, 0)][: tiles.ndim]
        padded = np.pad(tiles, padding)
        padded[:, :, columns:] = np.nan if tiles.ndim == 3 else CLEAR
        step = (columns + gap) * cell
        boxes = []
        for row, start in enumerate(range(0, len(tiles), per_row)):
            own, top = padded[start : start + per_row], place.top + row * pitch
            strip = np.concatenate(list(own), axis=1)[:, :-gap]
            self.image(Box(place.left, top, strip.shape[1] * cell, height), strip, scale, label)
            lefts = place.left + step * np.arange(len(own))
            boxes += [Box(left, top, columns * cell, height) for left in lefts.tolist()]
        for box, caption in zip(boxes, captions, strict=False):
            self.caption(box, caption, step)
        return boxes

    def caption(self, box: Box, text: str, within: float) -> None:
        y = box.bottom + LABEL / 2 + 0.01
        self.text(box.centre, y, text, SMALL, MUTED, within=within, ha="center")

    def rectangle(
        self,
        box: Box,
        fill: str = "none",
        edge: str = "none",
        thickness: float = 0.5,
        order: int = 1,
    ) -> None:
        """Below `order` 0, it lies under the pictures."""
        style: dict[str, Any] = {
            "fc": fill,
            "ec": edge,
            "lw": thickness,
            "ls": "-",
            "zorder": order,
        }
        self._axes.add_artist(Rectangle((box.left, box.top), box.width, box.height, **style))

    def line(self, xs: Sequence[float], ys: Sequence[float], colour: Any, **style: Any) -> None:
        self._axes.add_artist(Line2D(xs, ys, color=colour, **{"lw": 1.0, "ls": "-", **style}))

    def chart(self, box: Box, label: str) -> Axes:
        axes = self._figure.add_axes((0, 0, 1, 1), label=label, facecolor="none")
        self._charts[axes] = box
        return axes


@cache
def _colours(look: str) -> Colormap:
    if look == "grey":
        return LinearSegmentedColormap.from_list(look, ["black", "white"])
    # With two entries for each colour, matplotlib's rounding down is the pages' rounding off.
    levels = (np.arange(4 * HALF) + 1) // 2
    colours = diverging("light")[levels] / 255
    if look == "overlay":
        colours = np.column_stack([colours, np.minimum(2.2 * np.abs(levels / HALF - 1), 0.78)])
    return ListedColormap(colours, look).with_extremes(bad=CLEAR)
