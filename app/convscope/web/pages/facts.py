"""The numbers in the lessons' and the experiments' words, worked out by the product itself."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from convscope.errors import InvalidInput
from convscope.experiments import accuracy, centred, hierarchy, records
from convscope.maths.convolve import convolve
from convscope.maths.pooling import pool
from convscope.maths.stack import architecture
from convscope.network import attribution
from convscope.network.capture import Network
from convscope.pictures.strokes import Stroke
from convscope.zoo.library import Library
from convscope.zoo.model import Model


@dataclass(frozen=True)
class Depth:
    """One network of the depth study: means over its seeds, geometric ones for the gradients."""

    convolutions: int
    channels: int
    parameters: int
    loss: float
    losses: tuple[float, float]
    """The lowest and the highest."""

    accuracy: float
    first_gradient: float
    last_gradient: float
    """Of the first and of the last convolution, at the first step."""


class Facts:
    convolve = staticmethod(convolve)
    pool = staticmethod(pool)
    centred = staticmethod(centred.record)
    odds = staticmethod(math.exp)
    stack = staticmethod(architecture)
    attentions = staticmethod(attribution.attentions)
    can_be_scored = staticmethod(accuracy.can_be_scored)
    hierarchy = hierarchy.FILTERS

    def __init__(self, library: Library) -> None:
        self.model = library.find
        self.entries = {one.id: one for one in library.entries()}

    def network(self, model_id: str) -> Network:
        return self.model(model_id).network()

    def reading(
        self, model_id: str, lines: Sequence[Sequence[tuple[float, float]]], width: int
    ) -> tuple[str | None, float]:
        """The label and its probability."""
        model = self.model(model_id)
        strokes = [Stroke(points=list(line), width=width) for line in lines]
        prediction = model.read(model.input_spec.from_strokes(strokes), names=()).prediction
        return prediction.label, max(prediction.probabilities or [0])

    def gradcam(self, model: Model) -> dict[str, object]:
        """The `layers` to choose from, and the `usual` one if there is any."""
        network, usual = model.network(), None
        with suppress(InvalidInput):
            usual = attribution.last_activation(network).name
        offered = {usual, *(layer.name for layer in attribution.grad_cam_layers(network))}
        return {"usual": usual, "layers": [name for name in network.layers if name in offered]}

    def study(self, name: str) -> records.Record:
        return records.READERS[name]()

    def shifted(self, model_id: str, shift: int, shipped: bool = False) -> float:
        """Accuracy, by default as a mean over the runs that saw centred digits alone."""
        record = records.shifts()
        runs = [r for r in record.runs if r.model == model_id and (r.seed is None) == shipped]
        return fmean(run.accuracies[record.shifts.index(shift)] for run in runs)

    def trained_on(self, model_id: str, size: int) -> float:
        record = records.scarcity()
        place = record.sizes.index(size)
        return fmean(run.accuracies[place] for run in record.runs if run.model == model_id)

    def depth(self, network: str, batch_norm: bool = True) -> Depth:
        runs = [
            r for r in records.depth().runs if (r.network, r.batch_norm) == (network, batch_norm)
        ]
        losses = [run.losses[-1] for run in runs]
        return Depth(
            runs[0].convolutions,
            runs[0].channels,
            runs[0].parameters,
            fmean(losses),
            (min(losses), max(losses)),
            fmean(run.accuracy for run in runs),
            *(geometric_mean(run.first_gradients[end] for run in runs) for end in (0, -1)),
        )
