"""A network's accuracy on its data, or on the sample digits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from convscope import limits
from convscope.errors import InvalidInput
from convscope.experiments.survey import InMemory, Survey, data_of, digits_of, surveyed
from convscope.jobs import Job
from convscope.network import scoring
from convscope.network.edit_form import Edit
from convscope.network.edits import edited
from convscope.wording import _
from convscope.zoo.data.base import NO_CLASS, Data, Label
from convscope.zoo.model import Model


@dataclass(frozen=True)
class Misreading:
    sample: str
    label: str
    read: str


@dataclass(frozen=True)
class Accuracy:
    """`confusion` has a row for each true class, and a column for each class that was read.

    Of more than 1,024 classes it is empty, and `pairs` has the row, column and count of each cell
    that is not 0. Where a picture may have several labels, there is neither.
    """

    correct: int
    total: int
    confusion: list[list[int]]
    pairs: list[list[int]] | None
    misread: list[Misreading]


def can_be_scored(model: Model) -> bool:
    return bool(model.data and model.data.has_labels) or bool(digits_of(model))


def scored(model: Model, step: int | None, edits: Sequence[Edit] = ()) -> Job[tuple[Data, Survey]]:
    """Edits take a pass of their own."""
    model.require_classes()
    if not can_be_scored(model):
        raise InvalidInput(
            _(
                "Model %(model)s does not read digits, so no samples can test it; "
                "give it labelled pictures with --data.",
                model=model.id,
            )
        )
    data = data_of(model)
    if not (model.data and data.has_labels):
        scoring.pieces(model.network(), len(digits_of(model)))  # It refuses too much work.
    if not data.has_labels or len(data) < len(model.held):
        data = InMemory(model, digits_of(model))
    elif not edits:
        return data, (yield from surveyed(model, step))
    network = edited(model.network(step), edits)
    survey = Survey(data, network, with_layers=False)
    yield from survey.run(data, network)
    return data, survey


def confusion_of(survey: Survey, classes: int) -> csr_array:
    known = (survey.labels != NO_CLASS) & (survey.answers != NO_CLASS)
    cells = (survey.labels[known], survey.answers[known])
    return csr_array((np.ones(known.sum(), int), cells), (classes, classes))


def accuracy_of(data: Data, survey: Survey, each: int | None = None) -> Accuracy:
    """With `each`, only so many mistakes of one kind are listed."""
    misread, listed = [], Counter[tuple[Label, Label]]()
    for index in np.flatnonzero(survey.is_wrong & (survey.answers != NO_CLASS)).tolist():
        pair = survey.label_of(index), survey.answer_of(index)
        listed[pair] += 1
        if each is None or listed[pair] <= each:
            misread.append(Misreading(data.id_of(index), *map(data.names_of, pair)))
    correct, wrong = int(survey.is_right.sum()), int(survey.is_wrong.sum())
    if data.is_multi_label:
        return Accuracy(correct, correct + wrong, [], None, misread)
    counts = confusion_of(survey, len(data.classes)).tocoo()
    if len(data.classes) <= limits.DENSE_CLASSES:
        return Accuracy(correct, correct + wrong, counts.toarray().tolist(), None, misread)
    pairs = np.stack([counts.row, counts.col, counts.data], axis=1).tolist()
    return Accuracy(correct, correct + wrong, [], pairs, misread)
