"""One pass over a model's samples, which serves its accuracy, top patches, health and gallery."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.experiments.tally import COUNT, Tally
from convscope.jobs import Job
from convscope.network.batches import batch_size, capture_batch
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.network.ops.weighted import Weighted
from convscope.pictures.ranges import Range
from convscope.zoo.data.base import NO_CLASS, Data, Label, Skipped
from convscope.zoo.model import Model
from convscope.zoo.samples import Digit, Sample

SEARCH_COST = 12_000_000_000
"""Of `Network.cost`: a few seconds. Of the built-in samples, a large network reads no more."""
PIECE_SECONDS = 0.05
MOST_PROJECTED = 600


class InMemory(Data):
    """Samples that are in memory, in the form of data."""

    def __init__(self, model: Model, samples: Sequence[Sample]) -> None:
        super().__init__(len(samples))
        self._model, self._samples = model, samples
        self.classes, self.has_labels = model.classes, bool(digits_of(model))

    def load(self, index: int) -> tuple[Floats, int]:
        sample = self._samples[index]
        is_labelled = self.has_labels and isinstance(sample, Digit)
        label = self.classes.index(sample.label) if is_labelled else NO_CLASS
        return self._model.fit_sample(sample).tensor, label

    def id_of(self, index: int) -> str:
        return self._samples[index].id

    def name(self, index: int) -> str:
        return self._samples[index].label


def digits_of(model: Model) -> list[Digit]:
    """Empty, unless the model's classes are the digits."""
    digits = [sample for sample in model.held.values() if isinstance(sample, Digit)]
    return digits if digits and {digit.label for digit in digits} == set(model.classes) else []


def data_of(model: Model) -> Data:
    """What is surveyed."""
    if model.data:
        return model.data
    affordable = max(COUNT, SEARCH_COST // model.network().cost)
    return InMemory(model, list(model.held.values())[:affordable])


class Survey:
    """Each array has an entry for each sample. It holds no network, so that can be freed."""

    def __init__(self, data: Data, network: Network, with_layers: bool = True) -> None:
        self.seen, self._count = 0, len(data)
        self.is_readable = np.zeros(len(data), bool)
        self.labels, self.answers = np.full((2, len(data)), NO_CLASS, np.int32)
        """An answer is `NO_CLASS` where the output is NaN, or a picture. Of several, the first."""
        self.is_right, self.is_wrong = np.zeros((2, len(data)), bool)
        self.sets: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {}
        """Where a picture may have several labels: those, and the classes above a half."""
        self.confidences, self.losses = np.zeros((2, len(data)), np.float32)
        self.skipped = list(data.skipped)
        tallied = len(data.classes) * (
            data.has_labels and len(data.classes) <= limits.DENSE_CLASSES
        )
        self.class_sizes = np.zeros(tallied, int)
        self.tallies = {
            name: Tally(layer, tallied, math.ceil(COUNT / len(data)))
            for name, layer in network.layers.items()
            if with_layers
        }
        hidden, gap = last_hidden(network), math.ceil(len(data) / MOST_PROJECTED)
        self.projected = np.arange(0, len(data) if with_layers else 0, gap)
        width = hidden.channels if hidden.has_maps else math.prod(hidden.shape)
        # One array, since small ones left between the batches keep their memory from being reused.
        self.features = np.full((len(self.projected), width), np.nan, np.float32)
        """The last hidden layer, in a row for each sample of `projected`."""
        self.findings: list[str] | None = None
        """What `diagnosis` made of it."""

    @property
    def is_done(self) -> bool:
        return self.seen == self._count

    def run(self, data: Data, network: Network) -> Job[None]:
        """Callers on one thread share the work, and go on with what another has left."""
        while not self.is_done:
            self._take_piece(data, network)
            yield self.seen / self._count

    def _take_piece(self, data: Data, network: Network) -> None:
        loaded, skipped = {}, []
        deadline = time.monotonic() + PIECE_SECONDS
        for index in range(self.seen, min(self._count, self.seen + batch_size(network))):
            try:
                loaded[index] = data.load(index)
            except InvalidInput as error:
                skipped.append(Skipped(data.name(index), error.args[0]))
            if time.monotonic() > deadline:
                break
        if loaded:
            inputs, labels = zip(*loaded.values(), strict=True)
            values = capture_batch(network, np.array(inputs), self.tallies)
            samples = np.array([*loaded])
            self._add(network, values, samples, labels)
            if data.classes and network.output.name in values:
                self._add_answers(values[network.output.name], samples, labels, network)
        self.skipped += skipped
        self.seen += len(loaded) + len(skipped)

    def _add(
        self,
        network: Network,
        values: dict[str, Floats],
        samples: np.ndarray,
        labels: Sequence[Label],
    ) -> None:
        self.is_readable[samples] = True
        self.labels[samples] = [(*np.atleast_1d(label), NO_CLASS)[0] for label in labels]
        rows = defaultdict[int, list[int]](list)
        for row, label in enumerate(labels if self.class_sizes.size else ()):
            for one in {*np.atleast_1d(label)} - {NO_CLASS}:
                rows[one].append(row)
                self.class_sizes[one] += 1
        for name in self.tallies.keys() & values.keys():
            self.tallies[name].add(values[name], samples, rows)
        hidden = last_hidden(network)
        if hidden.name in values:
            for row in np.flatnonzero(np.isin(samples, self.projected)).tolist():
                own = values[hidden.name][row]
                own = own.mean(axis=(1, 2)) if hidden.has_maps else own.ravel()
                self.features[self.projected == samples[row]] = own

    def _add_answers(
        self, output: Floats, samples: np.ndarray, labels: Sequence[Label], network: Network
    ) -> None:
        shares = output.reshape(len(output), -1)
        shares = np.hstack([1 - shares, shares]) if shares.shape[1] == 1 else shares
        is_finite = np.isfinite(shares).all(axis=1)
        self.answers[samples] = np.where(is_finite, shares.argmax(axis=1), NO_CLASS)
        self.confidences[samples] = np.where(is_finite, shares.max(axis=1), 0)
        for sample, own, label in zip(samples.tolist(), shares, labels, strict=True):
            if label == NO_CLASS:
                continue
            if network.ending.is_independent:  # Each class has its own yes or no.
                truths = np.where(np.isin(np.arange(len(own)), label), own, 1 - own)
            else:
                truths = own[[label]]
            self.losses[sample] = -np.log(truths.clip(1e-37)).sum()
            if isinstance(label, tuple):
                self.sets[sample] = label, tuple(np.flatnonzero(own > 0.5).tolist())
                is_right = self.sets[sample][1] == label and np.isfinite(own).all()
                # That of its worst yes or no, which is the least sure or the most mistaken.
                self.confidences[sample] = np.nan_to_num(max(truths.min(), 1 - truths.min()))
            else:
                is_right = self.answers[sample] == label
            self.is_right[sample], self.is_wrong[sample] = is_right, not is_right

    def label_of(self, sample: int) -> Label:
        return self.sets[sample][0] if sample in self.sets else int(self.labels[sample])

    def answer_of(self, sample: int) -> Label:
        return self.sets[sample][1] if sample in self.sets else int(self.answers[sample])

    def having(self, label: int | None, read: int | None) -> np.ndarray:
        """Which samples have this label and this answer, perhaps among others. None is any."""
        found: np.ndarray = (label is None or self.labels == label) & self.is_readable
        found &= read is None or self.answers == read
        for sample, (labels, answers) in self.sets.items():
            found[sample] = label in (None, *labels) and read in (None, *answers)
        return found


def last_hidden(network: Network) -> Layer:
    """What the last learned layer reads."""
    learned = [layer for layer in network.layers.values() if isinstance(layer, Weighted)]
    return network.layers[learned[-1].sources[0]] if learned else network.input


_surveys: WeakKeyDictionary[Model, dict[Range | None, dict[int | None, Survey]]]
_surveys = WeakKeyDictionary()


def _surveys_of(model: Model) -> dict[int | None, Survey]:
    """By step. They last while a run grows. None stands for weights that are of no step."""
    return _surveys.setdefault(model.earliest or model, {}).setdefault(model.input_spec.range, {})


def finished_survey(model: Model, step: int | None) -> Survey | None:
    survey = _surveys_of(model).get(model.own_step if step is None else step)
    return survey if survey and survey.is_done else None


def surveyed(model: Model, step: int | None = None) -> Job[Survey]:
    """The work is done once for each step."""
    if survey := finished_survey(model, step):
        return survey
    known, data, network = _surveys_of(model), data_of(model), model.network(step)
    key = model.own_step if network is model.network() else step
    survey = known[key] = known.get(key) or Survey(data, network)
    if step is not None:
        known[step] = survey
    yield from survey.run(data, network)
    return survey
