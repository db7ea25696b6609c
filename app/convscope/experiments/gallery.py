"""The surveyed pictures one by one: in a list, worst first, and as points on a plane."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import svds

from convscope.experiments.survey import Survey
from convscope.zoo.data.base import NO_CLASS, Data


@dataclass(frozen=True)
class Picture:
    """`label` and `read` are the indices of classes. `confidence` is the probability of `read`.

    Where a picture may have several, `labels` and `reads` have them all, and `confidence` is that
    of the worst yes or no.
    """

    sample: str
    name: str
    label: int | None
    read: int | None
    confidence: float | None
    labels: list[int] | None
    reads: list[int] | None


@dataclass(frozen=True)
class Point(Picture):
    x: float
    y: float


@dataclass(frozen=True)
class Gallery:
    """`total` and `mistakes` count all that fit, and `pictures` are some of those."""

    total: int
    mistakes: int
    pictures: list[Picture]


def gallery(data: Data, survey: Survey, chosen: np.ndarray, part: slice) -> Gallery:
    """The most confident mistakes come first, and the right answers follow from the least sure."""
    indices = np.flatnonzero(chosen & survey.is_readable)
    is_wrong, sure = survey.is_wrong[indices], survey.confidences[indices]
    # Many mistakes may be fully confident, and the loss then still tells them apart.
    keys = (-survey.losses[indices] * is_wrong, np.where(is_wrong, -sure, sure), ~is_wrong)
    listed = indices[np.lexsort(keys)][part].tolist()
    return Gallery(len(indices), int(is_wrong.sum()), [_picture(data, survey, i) for i in listed])


def projection(data: Data, survey: Survey) -> list[Point]:
    """The first two principal components of the last hidden layer."""
    is_finite = np.isfinite(survey.features).all(axis=1)
    rows, indices = survey.features[is_finite].astype(np.float64), survey.projected[is_finite]
    if len(rows) < 3:
        return []
    rows = np.pad(rows - rows.mean(axis=0), [(0, 0), (0, 2)])  # There must be three columns.
    points = np.zeros((len(rows), 2))
    if rows.any():
        left, sizes, _right = svds(rows, 2, v0=np.cos(np.arange(min(rows.shape))))
        points = (left * sizes)[:, ::-1]
    return [
        Point(**vars(_picture(data, survey, index)), x=round(x, 4), y=round(y, 4))
        for index, (x, y) in zip(indices.tolist(), points.tolist(), strict=True)
    ]


def _picture(data: Data, survey: Survey, index: int) -> Picture:
    label, read = (
        None if one[index] == NO_CLASS else int(one[index])
        for one in (survey.labels, survey.answers)
    )
    confidence = None if read is None else float(survey.confidences[index])
    labels, reads = map(list, survey.sets[index]) if index in survey.sets else (None, None)
    return Picture(data.id_of(index), data.name(index), label, read, confidence, labels, reads)
