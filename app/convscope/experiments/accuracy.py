"""How many of the sample digits a network reads rightly."""

from dataclasses import dataclass

import numpy as np

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.jobs import Job
from convscope.network import scoring
from convscope.network.capture import Network
from convscope.zoo.model import Model
from convscope.zoo.samples import Digit


@dataclass(frozen=True)
class Misreading:
    sample: str
    label: str
    read: str


@dataclass(frozen=True)
class Accuracy:
    """`confusion` has a row for each true class, and a column for each class that was read."""

    correct: int
    total: int
    confusion: list[list[int]]
    misread: list[Misreading]


def digits_of(model: Model) -> list[Digit]:
    """Empty, unless the model's classes are the digits."""
    digits = [sample for sample in model.samples.values() if isinstance(sample, Digit)]
    return digits if {digit.label for digit in digits} == set(model.classes) else []


class AccuracyMeter:
    """Keeps the results of networks that have not been edited."""

    def __init__(self) -> None:
        self._results: dict[Network, Accuracy] = {}

    def known(self, network: Network) -> Accuracy | None:
        return self._results.get(network)

    def measure(self, model: Model, network: Network) -> Job[Accuracy]:
        digits = digits_of(model)
        if not digits:
            raise InvalidInput(f"Model {model.id} does not read digits, so no samples can test it.")

        def input_at(index: int) -> Floats:
            return model.fit_sample(digits[index]).tensor

        logits = yield from scoring.all_logits(network, len(digits), input_at)
        confusion = np.zeros((len(model.classes),) * 2, int)
        misread = []
        for digit, index in zip(digits, logits.argmax(axis=1), strict=True):
            confusion[model.classes.index(digit.label), index] += 1
            if model.classes[index] != digit.label:
                misread.append(Misreading(digit.id, digit.label, model.classes[index]))
        result = Accuracy(len(digits) - len(misread), len(digits), confusion.tolist(), misread)
        if not network.stand_ins:
            self._results[network] = result
        return result
