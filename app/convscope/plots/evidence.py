"""The evidence for one class, over the picture."""

import numpy as np
from matplotlib.figure import Figure

from convscope.arrays import Floats
from convscope.experiments.evidence import NEGLIGIBLE, Evidence
from convscope.network.ending import probabilities
from convscope.pictures.colours import limit_of
from convscope.plots import ends
from convscope.plots.scales import Scale, percent
from convscope.plots.sheet import HEADING, Box, Sheet
from convscope.zoo.model import Model

SIDE = 2.3
PEAK_SHARE = 0.995
"""Of the pixels of integrated gradients, this share lies within the scale. A few are far larger."""
_METHODS = {
    "gradcam": (
        "Grad-CAM",
        "Red marks where the maps of {layer} raise the class’s score.",
    ),
    "integrated-gradients": (
        "Integrated gradients",
        "Red pixels raise the class’s score and blue ones lower it, on the way from an input of "
        "zeros, in {points} steps.",
    ),
    "occlusion": (
        "Occlusion",
        "Red marks where covering a square of {size}×{size} pixels with zeros lowers the class’s "
        "score, and blue where that raises it.",
    ),
    "rollout": (
        "Attention rollout",
        "Red marks the patches that reach the answer through attention. That is the same for "
        "every class.",
    ),
}


def evidence_figure(
    model: Model, tensor: Floats, output: Floats, target: int, method: str, evidence: Evidence
) -> Figure:
    name, meaning = _METHODS[method]
    share, values = probabilities(output)[target], evidence.values
    sheet = Sheet(
        f"{model.title}: the evidence for “{ends.class_name(model, target)}” ({percent(share)})",
        meaning.format(**evidence.details),
    )
    y, room = sheet.top + 0.09, Box(sheet.left, sheet.top + 0.23, SIDE, SIDE)
    plain = model.input_spec.plain(tensor)
    picture = ends.draw_picture(sheet, room, plain)
    over = picture._replace(left=room.right + 0.15)
    bars = Box(over.left + SIDE + 0.2, room.top, sheet.right - over.left - SIDE - 0.2, SIDE)
    for box, title in ((picture, "input"), (over, name), (bars, "answer")):
        sheet.text(box.left, y, title, HEADING, bold=True)
    ends.draw_bars(sheet, bars, model, output, target)
    sizes = np.abs(values)
    is_empty = bool(sizes.max() < NEGLIGIBLE)
    is_spiky = method == "integrated-gradients" and not is_empty
    peak = np.quantile(sizes[sizes > 0], [PEAK_SHARE]) if is_spiky else sizes
    is_signed = method in ("integrated-gradients", "occlusion")
    scale = Scale(1.0 if is_empty else limit_of(peak), is_signed, "overlay")
    sheet.image(over, _faded(plain), ends.GREY, "ground")
    sheet.image(over, values, scale, "evidence")
    sheet.legend(over.left + SIDE, over.bottom + 0.14, scale, values)
    sheet.top = max(over.bottom + 0.28, room.top + ends.MOST_BARS * ends.BAR_PITCH)
    if is_empty:
        sheet.paragraph("The map is empty: this method finds no evidence for the class here.")
    return sheet.finished()


def _faded(picture: Floats) -> Floats:
    """In light greys, against which both ends of the scale stand out. Ink is dark, as on paper."""
    shown = ends.viewable(picture)
    grey = shown.mean(axis=2) if shown.ndim == 3 else shown
    is_ink = shown.ndim == 2 and np.median(grey) < 0.1
    faded: Floats = 0.97 - 0.6 * grey if is_ink else 0.25 + 0.75 * grey
    return faded
