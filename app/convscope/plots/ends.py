"""The two ends of a reading: the picture that went in, and the answer that came out."""

from functools import cache

import numpy as np

from convscope.arrays import Floats
from convscope.network.ending import probabilities
from convscope.plots import fonts
from convscope.plots.scales import Scale, percent
from convscope.plots.sheet import ACCENT, BODY, LINE, MUTED, RAISED, TEXT, Box, Sheet
from convscope.zoo.custom.keywords import tell
from convscope.zoo.model import Model

MOST_BARS = 5
BAR_PITCH = 0.24
GREY = Scale(1.0, False, "grey")


def class_name(model: Model, index: int) -> str:
    """Its index, if no font here has its letters."""
    name = " ".join(model.classes[index].split())
    if not fonts.can_draw(name):
        _ask_for_font()
        name = ""
    return fonts.shortened(name, BODY, 3) or f"class {index}"


@cache
def _ask_for_font() -> None:
    """Once."""
    tell(
        "no font on this computer has the letters of a class's name, so figures give its index. "
        "For Chinese, install Noto Sans CJK (apt install fonts-noto-cjk) and restart Python."
    )


def verdict(model: Model, output: Floats) -> str:
    """The model's title, and its answer if it has classes."""
    if not model.classes:
        return model.title
    shares = probabilities(output)
    if not np.isfinite(shares).all():
        return f"{model.title}: the output is NaN or infinite"
    is_set = model.network().is_multi_label
    answers = np.flatnonzero(shares > 0.5)[:MOST_BARS] if is_set else [shares.argmax()]
    named = (f"“{class_name(model, int(one))}” ({percent(shares[one])})" for one in answers)
    return f"{model.title} predicts {', '.join(named) or 'no class'}"


def viewable(picture: Floats) -> Floats:
    """From C×H×W to H×W or H×W×3. One that passes 0–1, as if normalised, is fitted to that."""
    picture = np.nan_to_num(picture, posinf=0, neginf=0)
    low, high = picture.min(initial=0), picture.max(initial=1)
    fitted: Floats = (picture - low) / (high - low)
    return fitted.transpose(1, 2, 0) if len(picture) == 3 else fitted[0]


def draw_picture(sheet: Sheet, room: Box, picture: Floats, label: str = "input") -> Box:
    """As large as fits, at the top left of `room`."""
    rows, columns = picture.shape[1:]
    cell = min(room.width / columns, room.height / rows)
    box = Box(room.left, room.top, columns * cell, rows * cell)
    sheet.image(box, viewable(picture), None if len(picture) == 3 else GREY, label)
    sheet.rectangle(box, edge=LINE)
    return box


def draw_bars(
    sheet: Sheet, room: Box, model: Model, output: Floats, marked: int | None = None
) -> None:
    """The likeliest classes. `marked` is among them in any case, and is by default the first."""
    shares = probabilities(output)
    if not np.isfinite(shares).all():
        sheet.text(room.left, room.top + BAR_PITCH / 2, "NaN or infinite", BODY, MUTED)
        return
    ranked = np.argsort(-shares, kind="stable")[:MOST_BARS].tolist()
    marked = ranked[0] if marked is None else marked
    ranked = ranked if marked in ranked else [*ranked[:-1], marked]
    names = [class_name(model, index) for index in ranked]
    widest = max(fonts.width_of(name, BODY * fonts.BOLD_WIDTH) for name in names)
    named = min(widest + 0.01, room.width - 1.0)
    left = room.left + named + 0.07
    length = room.right - 0.52 - left
    for row, (index, name) in enumerate(zip(ranked, names, strict=True)):
        y, is_marked = room.top + (row + 0.5) * BAR_PITCH, index == marked
        colour, share = TEXT if is_marked else MUTED, float(shares[index])
        sheet.text(left - 0.07, y, name, BODY, colour, bold=is_marked, within=named, ha="right")
        sheet.rectangle(Box(left, y - 0.06, length, 0.12), RAISED)
        if share >= 0.001:  # A PDF's viewer would draw even the thinnest bar a pixel wide.
            bar = Box(left, y - 0.06, length * share, 0.12)
            sheet.rectangle(bar, ACCENT if is_marked else MUTED)
        sheet.text(room.right, y, percent(share), BODY, colour, ha="right")
