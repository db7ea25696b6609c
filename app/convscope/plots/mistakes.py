"""A confusion matrix, and the mistakes of which a model is surest."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from convscope.errors import InvalidInput
from convscope.experiments.accuracy import confusion_of
from convscope.experiments.gallery import Picture, gallery
from convscope.experiments.survey import Survey
from convscope.jobs import finish
from convscope.plots import ends, fonts
from convscope.plots.scales import Scale, percent
from convscope.plots.sheet import BODY, MUTED, SMALL, TEXT, WRONG, Box, Sheet
from convscope.zoo.data.base import NO_CLASS, Data
from convscope.zoo.model import Model

MOST_CLASSES = 26
MOST_MISTAKES = 16
IN_ROW = 8
NAME = 1.3
"""The most room for a class's name, in inches."""
RIGHT = "#d3e9e6"


def mistakes_figure(model: Model) -> Figure:
    """On its own data."""
    model.require_classes()
    data, network = model.data, model.network()
    if not data or not data.has_labels:
        raise InvalidInput(
            "data must have labels: give pairs of (input, label), or a folder for each class."
        )
    survey = Survey(data, network, with_layers=False)
    finish(survey.run(data, network))
    right, wrong = int(survey.is_right.sum()), int(survey.is_wrong.sum())
    if not right + wrong:
        raise InvalidInput("data has no picture with a label that is one of the model's classes.")
    unanswered = survey.is_wrong & (survey.answers == NO_CLASS)
    left_out = {
        "could not be read, and are left out": len(survey.skipped),
        "have no label among the classes, and are left out": survey.is_readable.sum()
        - right
        - wrong,
        "have an output of NaN or infinity, and count as wrong": unanswered.sum(),
    }
    sheet = Sheet(
        f"{model.title}: {percent(right / (right + wrong))} accuracy",
        f"{right:,} of {right + wrong:,} pictures are classified correctly."
        + "".join(f" {count:,} {why}." for why, count in left_out.items() if count),
    )
    if not data.is_multi_label:
        _draw_confusion(sheet, model, survey)
    worst = gallery(data, survey, survey.is_wrong & ~unanswered, slice(MOST_MISTAKES))
    count = len(worst.pictures)
    note = (
        f"the {count} most confident of {worst.total:,}" if count < worst.total else f"all {count}"
    )
    sheet.heading("Worst mistakes" if count else "Mistakes", note if count else "none")
    for start in range(0, count, IN_ROW):
        _draw_row(sheet, model, data, worst.pictures[start : start + IN_ROW])
    return sheet.finished()


def _draw_confusion(sheet: Sheet, model: Model, survey: Survey) -> None:
    whole = confusion_of(survey, len(model.classes))
    sizes, answers, hits = whole.sum(axis=1), whole.sum(axis=0), whole.diagonal()
    classes, note = np.arange(len(sizes)), "counts of pictures"
    if len(classes) > MOST_CLASSES:
        ranked = np.lexsort((-sizes, 2 * hits - sizes - answers))[:MOST_CLASSES]
        classes = np.sort(ranked[(sizes + answers)[ranked] > 0])
        note = f"the {len(classes)} of {len(sizes):,} classes with the most mistakes"
    if not len(classes):
        return
    counts = whole[classes][:, classes].toarray()
    # The right answers would leave the mistakes too faint to see, so they are off the scale.
    mistakes = np.where(np.eye(len(classes), dtype=bool), np.nan, counts).astype(np.float32)
    scale = Scale(max(1.0, float(np.nan_to_num(mistakes).max())), False)
    sheet.heading("Confusion matrix", f"{note}; the scale is for mistakes", scale)
    names = [ends.class_name(model, index) for index in classes.tolist()]
    named = min(NAME, max(fonts.width_of(name, BODY) for name in names)) + 0.01
    cell = min(max(0.4, 1.8 / len(names)), (sheet.width - named - 0.95) / len(names))
    side = cell * len(names)
    box = Box(sheet.left + (sheet.width - side + named - 0.3) / 2, sheet.top + 0.16, side, side)
    sheet.rectangle(box, RIGHT, order=-1)
    sheet.image(box, mistakes, scale, "confusion")
    _write_counts(sheet, box, counts, scale)
    recalls = [percent(hits[at] / sizes[at]) if sizes[at] else "–" for at in classes]
    _label_sides(sheet, box, names, named, recalls)


def _write_counts(sheet: Sheet, box: Box, counts: np.ndarray, scale: Scale) -> None:
    cell = box.width / len(counts)
    size = min(BODY, 72 * cell / (0.68 * len(str(counts.max())) + 0.4))
    for (row, column), count in np.ndenumerate(counts):
        is_right = row == column
        if count or is_right:
            ink = "white" if not is_right and count > 0.45 * scale.limit else TEXT
            x, y = box.left + (column + 0.5) * cell, box.top + (row + 0.5) * cell
            sheet.text(x, y, str(count), size, ink, bold=is_right and size == BODY, ha="center")
    for edge in np.arange(1, len(counts)) * cell:
        sheet.line([box.left + edge] * 2, [box.top, box.bottom], "white")
        sheet.line([box.left, box.right], [box.top + edge] * 2, "white")


def _label_sides(
    sheet: Sheet, box: Box, names: list[str], widest: float, recalls: list[str]
) -> None:
    cell = box.width / len(names)
    is_level = widest < cell
    turned: dict[str, Any] = {} if is_level else {"rotation": 90, "va": "top"}
    below, right = box.bottom + (0.12 if is_level else 0.06), box.right + 0.55
    sheet.text(right, box.top - 0.08, "recall", BODY, MUTED, ha="right")
    for place, (name, recall) in enumerate(zip(names, recalls, strict=True)):
        middle = (place + 0.5) * cell
        sheet.text(box.left - 0.07, box.top + middle, name, within=widest, ha="right")
        sheet.text(box.left + middle, below, name, within=widest, ha="center", **turned)
        sheet.text(right, box.top + middle, recall, BODY, MUTED, ha="right")
    left = box.left - widest - 0.22
    sheet.text(left, box.middle, "true class", BODY, MUTED, rotation=90, ha="center", va="center")
    sheet.top = box.bottom + (0.12 if is_level else widest) + 0.2
    sheet.text(box.centre, sheet.top, "predicted class", BODY, MUTED, ha="center")
    sheet.top += 0.2


def _draw_row(sheet: Sheet, model: Model, data: Data, pictures: list[Picture]) -> None:
    step = (sheet.width + 0.1) / IN_ROW
    for place, picture in enumerate(pictures):
        room = Box(sheet.left + place * step, sheet.top, step - 0.1, step - 0.1)
        plain = model.input_spec.plain(data[picture.sample].tensor)
        box = ends.draw_picture(sheet, room, plain, "mistake")
        lines = (
            (f"true: {_names(model, picture.labels, picture.label)}", TEXT),
            (f"said: {_names(model, picture.reads, picture.read)}", WRONG),
            (f"{percent(picture.confidence or 0)} sure", MUTED),
            (f"#{picture.name}" if picture.name.isdigit() else picture.name, MUTED),
        )
        for row, (text, colour) in enumerate(lines):
            y = box.bottom + 0.1 + 0.125 * row
            sheet.text(room.left, y, text, SMALL, colour, within=step - 0.04)
    sheet.top = y + 0.18


def _names(model: Model, several: list[int] | None, one: int | None) -> str:
    indices = [one] if several is None else several
    return ", ".join(ends.class_name(model, at) for at in indices if at is not None) or "none"
