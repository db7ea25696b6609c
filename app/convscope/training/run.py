"""One training run, from data sets to a model folder."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from rich.progress import Progress

from convscope import __version__
from convscope.errors import InvalidInput
from convscope.network.capture import Network
from convscope.pictures.fit import Size
from convscope.pictures.prepare import from_pixels, from_strokes
from convscope.training import evaluate, loop, mnist, pendigits
from convscope.training.distort import distorted
from convscope.training.flagged import flagged_ones
from convscope.training.mnist import Digits
from convscope.training.pendigits import PenDigit
from convscope.zoo import folder
from convscope.zoo.architectures import Architecture, architecture
from convscope.zoo.card import Card, DataUse, Recipe, Refinement, Result, Snapshot, StrokeDistortion
from convscope.zoo.stored import StoredModel

PEN_WIDTHS = (8, 30)
REFINING = Recipe(
    epochs=10,
    snapshots=1,
    peak_learning_rate=0.0015,
    pen_renderings=8,
    stroke_distortion=StrokeDistortion(),
)
SOFTWARE = {"convscope": __version__, "torch": str(torch.__version__)}

State = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Split:
    """What a run learns from, and what it is measured on."""

    digits: Digits
    unseen_digits: Digits
    unseen_name: str
    pen_digits: list[PenDigit]
    unseen_pen_digits: list[PenDigit]


def split(mnist_folder: Path, pen_digits: list[PenDigit], validate: bool) -> Split:
    """Leave out every fifth writer.

    To `validate` a recipe, leave out more and measure on that, touching no test data at all.
    """
    digits = mnist.read(mnist_folder, "train")
    writers = pendigits.writers(pen_digits)
    pens, unseen_pens = pendigits.split(pen_digits, writers[4::5])
    if not validate:
        unseen = mnist.read(mnist_folder, "t10k")
        return Split(digits, unseen, evaluate.TEST_SET, pens, unseen_pens)
    name = "MNIST training set, last sixth"
    cut = len(digits.labels) * 5 // 6
    return Split(digits[:cut], digits[cut:], name, *pendigits.split(pens, writers[1::5]))


def claim(out: Path) -> None:
    """Make sure, before minutes of training, that the result can be saved and replaces nothing."""
    if out.is_dir() and any(out.iterdir()):
        raise InvalidInput(f"{out} is not empty; name a new folder with --out.")
    out.mkdir(parents=True, exist_ok=True)


def train(name: str, data: Split, recipe: Recipe, out: Path, progress: Progress) -> Card:
    """Train a built-in architecture and write its model folder."""
    plan = architecture(name)
    snapshots, network = _train(plan, None, data, recipe, progress)
    card = Card(
        format_version=1,
        architecture=name,
        title=plan.title,
        parameters=network.parameters,
        recipe=recipe,
        data=_data_used(data),
        results=_results(network, data, progress),
        snapshots=[snapshot for snapshot, _ in snapshots],
        software=SOFTWARE,
    )
    folder.write(out, card, {snapshot.step: state for snapshot, state in snapshots})
    return card


def refine(model: StoredModel, data: Split, recipe: Recipe, out: Path, progress: Progress) -> Card:
    """Go on from the end of a model's first run, and write a folder with the snapshots of both.

    It trains twice: without the writers left out, to measure on them, and then with them.
    """
    old, plan = model.card, architecture(model.card.architecture)
    start = old.refinement.from_step if old.refinement else model.steps[-1]
    earlier = [snapshot for snapshot in old.snapshots if snapshot.step <= start]
    states = {one.step: model.network(one.step).module.state_dict() for one in earlier}
    snapshots, network = _train(plan, states[start], data, recipe, progress)
    on_pens = [
        result.model_copy(update={"run": "The same recipe, without these writers"})
        for result in _results(network, data, progress)[1:]
    ]
    if data.unseen_pen_digits:
        pen_digits = data.pen_digits + data.unseen_pen_digits
        data = replace(data, pen_digits=pen_digits, unseen_pen_digits=[])
        snapshots, network = _train(plan, states[start], data, recipe, progress)
    last, state = snapshots[-1]
    last.step += start
    card = old.model_copy(
        update={
            "refinement": Refinement(from_step=start, recipe=recipe),
            "data": _data_used(data),
            "results": _results(network, data, progress) + on_pens,
            "snapshots": [*earlier, last],
            "software": SOFTWARE,
        }
    )
    folder.write(out, card, states | {last.step: state})
    return card


def _train(
    plan: Architecture, start: State | None, data: Split, recipe: Recipe, progress: Progress
) -> tuple[list[tuple[Snapshot, State]], Network]:
    """The snapshots of one run, from random weights or from `start`, and its final network."""
    size = plan.input_shape[1:]
    torch.manual_seed(recipe.seed)
    module = plan.build().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    if start:
        module.load_state_dict(start)
    pen_digits = data.pen_digits * recipe.pen_renderings + flagged_ones(recipe.flagged_ones)
    if recipe.stroke_distortion:
        random = np.random.default_rng(recipe.seed)
        pen_digits = [distorted(one, recipe.stroke_distortion, random) for one in pen_digits]
    examples = _examples(data.digits, pen_digits, size, progress)
    watched = _examples(data.unseen_digits, [], size, progress)
    snapshots = list(loop.train(module, examples, watched, recipe, progress))
    trained = plan.build().eval()
    trained.load_state_dict(snapshots[-1][1])
    return snapshots, Network(trained, plan.input_shape)


def _data_used(data: Split) -> list[DataUse]:
    used = [DataUse(name="MNIST", credit=mnist.CREDIT, digits=len(data.digits.labels))]
    if pens := data.pen_digits:
        writers = pendigits.writers(pens)
        used.append(
            DataUse(name="Pendigits", credit=pendigits.CREDIT, digits=len(pens), writers=writers)
        )
    return used


def _results(network: Network, data: Split, progress: Progress) -> list[Result]:
    results = [evaluate.on_mnist(network, data.unseen_digits, data.unseen_name, progress)]
    if data.unseen_pen_digits:
        results.append(evaluate.on_pen_strokes(network, data.unseen_pen_digits, progress))
    return results


def _examples(
    digits: Digits, pen_digits: list[PenDigit], size: Size, progress: Progress
) -> loop.Examples:
    """MNIST is centred already, and only padded. Each pen digit is drawn with a random pen."""
    images = [from_pixels(image, size, "none").tensor for image in digits.images]
    if pen_digits:
        widths = torch.empty(len(pen_digits)).uniform_(*PEN_WIDTHS).tolist()
        pairs = list(zip(pen_digits, widths, strict=True))
        for digit, width in progress.track(pairs, description="Drawing pen strokes"):
            images.append(from_strokes(digit.strokes(width), size).tensor)
    labels = digits.labels.tolist() + [digit.label for digit in pen_digits]
    return loop.Examples(torch.from_numpy(np.stack(images)), torch.tensor(labels))
