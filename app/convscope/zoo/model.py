"""A trained model, ready to read digits."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from convscope import paths
from convscope.arrays import Floats
from convscope.errors import InvalidInput, NotFound, quoted
from convscope.network.capture import Network
from convscope.pictures.fit import Fitted, Size
from convscope.pictures.prepare import from_pixels
from convscope.pictures.raster import Affine
from convscope.zoo import folder as storage
from convscope.zoo.architectures import ARCHITECTURES, architecture
from convscope.zoo.samples import Sample, mnist_samples


@dataclass(frozen=True)
class Prediction:
    """What a model makes of one input. With no ink, `blank` is true and the rest is null."""

    label: str | None
    index: int | None
    probabilities: list[float] | None
    blank: bool
    placement: list[float] | None


@dataclass(frozen=True)
class Reading:
    prediction: Prediction
    values: dict[str, Floats]
    """By layer name, in execution order. A blank input has them too: they show the biases."""


class Model:
    """The contents of a model folder."""

    def __init__(self, model_id: str, folder: Path) -> None:
        self.id = model_id
        self.card = storage.read_card(folder)
        plan = architecture(self.card.architecture)
        self.classes = plan.classes
        self.input_shape = plan.input_shape
        self.size: Size = plan.input_shape[1:]
        self.steps = [snapshot.step for snapshot in self.card.snapshots]
        self.samples = mnist_samples()
        self._folder = folder
        self._networks: dict[int, Network] = {}
        self.network()

    def network(self, step: int | None = None) -> Network:
        """The network as it was after `step` updates; by default, fully trained."""
        step = self.steps[-1] if step is None else step
        if step not in self.steps:
            steps = ", ".join(map(str, self.steps))
            raise InvalidInput(f"Model {self.id} has no snapshot at that step; use one of {steps}.")
        if step not in self._networks:
            self._networks[step] = storage.read_network(self._folder, self.card, step)
        return self._networks[step]

    def read(self, fitted: Fitted, step: int | None = None) -> Reading:
        network = self.network(step)
        values = network.capture(fitted.tensor)
        return Reading(self._predict(values[network.output.name], fitted.placement), values)

    def fit_sample(self, sample: Sample) -> Fitted:
        return from_pixels(sample.pixels, self.size)

    @cached_property
    def typical_peaks(self) -> dict[str, float]:
        """Each layer's largest magnitude on a typical digit: a steady floor for colour scales."""
        some = list(self.samples.values())[:25]
        runs = [self.read(self.fit_sample(sample)).values for sample in some]
        return {name: float(np.median([np.abs(r[name]).max() for r in runs])) for name in runs[0]}

    def _predict(self, probabilities: Floats, placement: Affine | None) -> Prediction:
        if placement is None:
            return Prediction(None, None, None, blank=True, placement=None)
        index = int(probabilities.argmax())
        return Prediction(
            self.classes[index], index, probabilities.tolist(), False, list(placement)
        )


def built_in(model_id: str) -> Model:
    if model_id not in ARCHITECTURES:
        raise unknown_model(model_id, list(ARCHITECTURES))
    return Model(model_id, paths.MODELS / model_id)


def unknown_model(model_id: str, known: list[str]) -> NotFound:
    return NotFound(f"There is no model {quoted(model_id)}; use one of: {', '.join(known)}.")
