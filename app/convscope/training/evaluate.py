"""Measuring a model through the same input path as the API."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.progress import Progress

from convscope.network.capture import Network
from convscope.pictures.fit import Fitted, Size
from convscope.pictures.prepare import from_pixels, from_strokes
from convscope.training import mnist, pendigits
from convscope.training.mnist import Digits
from convscope.training.pendigits import PenDigit
from convscope.zoo.card import Result
from convscope.zoo.stored import StoredModel

TEST_SET = "MNIST test set"


def on_unseen(
    model: StoredModel, mnist_folder: Path, pen_digits: list[PenDigit], progress: Progress
) -> list[Result]:
    """Accuracy on MNIST's test set, and on the writers that the model's card does not list."""
    network = model.network()
    results = [on_mnist(network, mnist.read(mnist_folder, "t10k"), TEST_SET, progress)]
    seen = [writer for use in model.card.data for writer in use.writers or ()]
    unseen, _ = pendigits.split(pen_digits, seen)
    if unseen:
        results.append(on_pen_strokes(network, unseen, progress))
    return results


def on_mnist(network: Network, digits: Digits, name: str, progress: Progress) -> Result:
    """Each digit is sent as `pixels`."""
    inputs = (from_pixels(image, _size(network)) for image in digits.images)
    return _score(network, inputs, digits.labels.tolist(), name, progress)


def on_pen_strokes(network: Network, digits: Sequence[PenDigit], progress: Progress) -> Result:
    """Each digit is sent as `strokes`, with the default pen."""
    inputs = (from_strokes(digit.strokes(), _size(network)) for digit in digits)
    labels = [digit.label for digit in digits]
    result = _score(network, inputs, labels, "Pendigits, writers left out of training", progress)
    return result.model_copy(update={"writers": pendigits.writers(list(digits))})


def _size(network: Network) -> Size:
    _, rows, columns = network.input.shape
    return rows, columns


def _score(
    network: Network, inputs: Iterable[Fitted], labels: list[int], name: str, progress: Progress
) -> Result:
    correct, output = 0, network.output.name
    pairs = zip(inputs, labels, strict=True)
    for fitted, label in progress.track(pairs, len(labels), description=name):
        answer = network.capture(fitted.tensor, [output])[output].argmax()
        correct += fitted.placement is not None and int(answer) == label
    return Result(data=name, correct=correct, total=len(labels))
