"""Why a model does badly on its data, as far as trying the usual mistakes can tell."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from torch.nn import functional

from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
from convscope.experiments.accuracy import confusion_of
from convscope.experiments.health import FilterHealth, filter_health
from convscope.experiments.run_findings import risen_loss, unmoved_layers
from convscope.experiments.survey import SEARCH_COST, Survey
from convscope.jobs import Job, within
from convscope.network import scoring
from convscope.network.capture import Network
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.network.ops.batchnorm import BatchNorm
from convscope.pictures.ranges import RANGES
from convscope.wording import _, counted
from convscope.zoo.data.base import NO_CLASS, Data
from convscope.zoo.files.module import FileModule
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model

GAIN = 0.15
"""A change that raises the accuracy by this much is worth naming."""
TRIED = (40, 200)
"""The fewest and the most pictures on which a change is tried."""
FEWEST_MISSED = 10
"""A class with fewer pictures than this may go unpredicted by chance."""
_MNIST = ((0.1307,), (0.3081,))


@dataclass(frozen=True)
class Diagnosis:
    findings: list[str]
    """Sentences, or none if nothing looks wrong."""
    notes: list[str]
    """What is worth knowing, and probably no fault."""


def diagnosis(model: Model, step: int | None, survey: Survey) -> Job[Diagnosis]:
    """`survey` is that of `step`. Of a run, only the checkpoints up to that step count."""
    is_waiting = model.run and model.run.has_not_begun and not model.steps
    if is_waiting:
        return Diagnosis([], [_("Training has saved no checkpoint yet.")])
    if model.is_watched:
        return Diagnosis([], [])
    findings = []
    if model.data is not None and (survey.is_right | survey.is_wrong).any():
        if survey.findings is None:
            survey.findings = yield from _findings(model, model.network(step), survey)
        # The other faults raise the loss too, and would be taken for overfitting.
        findings = survey.findings or (yield from risen_loss(model, step, survey))
    unmoved, is_slip = unmoved_layers(model, step)
    if is_slip:
        return Diagnosis([*findings, unmoved], [])
    return Diagnosis(findings, [unmoved] if unmoved else [])


def _findings(model: Model, network: Network, survey: Survey) -> Job[list[str]]:
    assert model.data
    if broken := int((survey.is_wrong & (survey.answers == NO_CLASS)).sum()):
        words = _(
            "The output is NaN or infinite for %(count)s pictures, from layer %(name)s on. "
            "Training has probably diverged: give an earlier checkpoint with --weights.",
            count=counted(broken),
            name=next((k for k, one in survey.tallies.items() if one.has_nan), network.output.name),
        )
        return [words]
    unpredicted = _never_predicted(survey, model.classes)
    if model.data.is_multi_label:  # The trials below take each picture to have one label.
        return _faults_of_weights(model, filter_health(survey, network)) or unpredicted
    confusion = confusion_of(survey, len(model.classes))
    total, sizes = confusion.sum(), confusion.sum(axis=1)
    accuracy, chance = confusion.trace() / total, 1 / np.count_nonzero(sizes)
    causes = _class_order(confusion, model.classes)
    if not causes and accuracy < 1 - GAIN and model.trained:
        causes = yield from _normalisation(model.data, model.input_spec, network, survey)
    if accuracy > chance + (1 - chance) / 10 + np.sqrt(chance * (1 - chance) / total):
        return [*causes, *unpredicted] if causes else _with_cause(unpredicted, network)
    figures = {"accuracy": f"{accuracy:.1%}", "chance": f"{chance:.1%}"}
    verdict = _("Accuracy is %(accuracy)s, and guessing would get %(chance)s.", **figures)
    causes = causes or _faults_of_weights(model, filter_health(survey, network))
    if not causes and unpredicted and _ends_in_softmax(network):
        causes = _with_cause(unpredicted, network)
    return [verdict, *(causes or _general_advice(model, confusion, unpredicted))]


def _never_predicted(survey: Survey, classes: tuple[str, ...]) -> list[str]:
    """Only those whose pictures would hardly all be missed, even at half the model's accuracy."""
    known = np.flatnonzero(survey.is_right | survey.is_wrong).tolist()
    sizes, answers = (
        np.bincount(np.hstack([*map(of, known)]).astype(int), minlength=len(classes))
        for of in (survey.label_of, survey.answer_of)
    )
    by_chance = np.count_nonzero(sizes) * (1 - survey.is_right[known].mean() / 2) ** sizes
    missed = np.flatnonzero((answers == 0) & (sizes >= FEWEST_MISSED) & (by_chance < 0.05))
    if not len(missed):
        return []
    names = [quoted(classes[one]) for one in missed]
    words = _(
        "The model never predicts %(names)s, which %(count)s of your pictures show. Check that "
        "training has enough pictures of each class, under the same labels, and "
        "has run long enough.",
        names=", ".join(names[:5]) + ", …" * (len(names) > 5),
        count=counted(int(sizes[missed].sum())),
    )
    return [words]


def _ends_in_softmax(network: Network) -> bool:
    """Keras's losses take probabilities, and a softmax is often added to an ONNX export."""
    has_own = network.ending.is_finished and not network.ending.is_independent
    return has_own and max(network.output.shape) > 1 and not isinstance(network.module, FileModule)


def _with_cause(unpredicted: list[str], network: Network) -> list[str]:
    if not unpredicted or not _ends_in_softmax(network):
        return unpredicted
    words = _(
        "The likely cause is that the model ends in a softmax: cross_entropy applies its own, and "
        "after two a class that falls behind hardly learns. Return the scores without the softmax, "
        "and train again."
    )
    return [*unpredicted, words]


def _class_order(confusion: sparse.csr_array, classes: tuple[str, ...]) -> list[str]:
    """With only a few pictures in a class, some order would fit by chance."""
    total, present = confusion.sum(), np.flatnonzero(confusion.sum(axis=1))
    # Each class has a spare column, worth next to nothing, for when no answer is left for it.
    spares = sparse.identity(len(present)) / (2 * len(present))
    choices = sparse.csr_matrix(sparse.hstack([confusion[present], spares]))
    rows, columns = min_weight_full_bipartite_matching(choices, maximize=True)
    counts = np.asarray(choices[rows, columns]).ravel().astype(int)
    best, gains = counts.sum() / total, counts - confusion.diagonal()[present]
    if (
        gains.sum() < GAIN * total
        or best < max(0.6, 1.4 / len(present))
        or total < 5 * len(present)
    ):
        return []
    return [
        _(
            "The order of the classes is the likely cause. The model tells them apart, but takes "
            "%(label)s for %(read)s, and in another order it would read %(best)s. Give the names "
            "in the order of training, with --classes.",
            label=quoted(classes[present[gains.argmax()]]),
            read=quoted(classes[columns[gains.argmax()]]),
            best=format(best, ".0%"),
        )
    ]


def _normalisation(data: Data, spec: InputSpec, network: Network, survey: Survey) -> Job[list[str]]:
    known = np.flatnonzero(survey.labels != NO_CLASS)
    count = min(len(known), np.clip(SEARCH_COST // 4 // network.cost, *TRIED))
    loaded = {}
    for index in np.random.default_rng(0).choice(known, count, replace=False).tolist():
        with suppress(InvalidInput):  # It may have gone since the pass.
            loaded[index] = data.load(index)[0]
        yield 1.0
    if not (chosen := [*loaded]):
        return []
    given, labels, count = np.stack([*loaded.values()]), survey.labels[chosen], len(chosen)
    enough = best = survey.is_right[chosen].mean() + GAIN
    found: list[str] = []
    for inputs, change in _alternatives(given, spec, data.is_normalised):
        try:
            logits = yield from within(scoring.all_logits(network, count, inputs.__getitem__), 1, 1)
        except InvalidInput:  # With those, the model overflows.
            continue
        if (accuracy := (logits.argmax(axis=1) == labels).mean()) > best:
            words = _(
                "The normalisation is the likely cause. With %(change)s, the model reads %(best)s "
                "of %(count)s pictures that were tried.",
                change=change,
                best=format(accuracy, ".0%"),
                count=count,
            )
            best, found = accuracy, [words]
    accuracy = yield from _with_batch_statistics(network, given, labels)
    if accuracy > enough:
        words = _(
            "With each batch’s own statistics, as in training, it reads %(best)s. If the "
            "normalisation is that of training, batch norm’s running statistics are stale.",
            best=format(accuracy, ".0%"),
        )
        found.append(words)
    return found


def _with_batch_statistics(network: Network, inputs: Floats, labels: np.ndarray) -> Job[float]:
    """The accuracy as `train()` would have it, or 0 if that cannot be tried."""

    def as_in_training(func: Function, args: Args, kwargs: Kwargs) -> Any:
        if func is functional.batch_norm:
            args, kwargs = (args[0], None, None, *args[3:]), kwargs | {"training": True}
        return func(*args, **kwargs)

    right = 0
    has_norm = any(isinstance(one, BatchNorm) for one in network.layers.values())
    for batch in np.array_split(np.arange(len(inputs)), max(1, len(inputs) // 20)) * has_norm:
        try:
            with Intercepting(as_in_training):
                right += (scoring.logits(network, inputs[batch]).argmax(1) == labels[batch]).sum()
        except InvalidInput:
            return 0.0
        yield 1.0
    return right / len(inputs)


def _alternatives(
    given: Floats, spec: InputSpec, is_normalised: bool
) -> Iterator[tuple[Floats, str]]:
    """The same pictures as other training scripts would give them, and how to say so."""
    if is_normalised and 0 <= given.min() <= given.max() <= 1:
        spec = replace(spec, mean=(0,), std=(1,))  # Whatever was said, its transform has none.
    plain = np.stack([*map(spec.plain, given)])
    own = [tuple(one(axis=(0, 2, 3)).round(3).tolist()) for one in (plain.mean, plain.std)]
    named = {name: (one.mean, one.std) for name, one in RANGES.items()}
    usual = [named["0..1"], named["-1..1"], named["imagenet"] if spec.is_colour else _MNIST]
    for mean, std in [*usual, own, named["0..255"]]:
        if min(std) > 0:
            texts = [",".join(f"{value:.4g}" for value in one) for one in (mean, std)]
            tried = replace(spec, mean=mean, std=std, bgr=False)
            flags = "--mean {} --std {}".format(*texts)
            change = f"--pixels {tried.range}" if tried.range else flags
            if is_normalised:
                call = "Normalize([{}], [{}])".format(*texts)
                change = _("%(call)s in the data set’s transform", call=call)
            yield np.stack([*map(tried.normalised, plain)]), change
    yield np.stack([*map(spec.normalised, 1 - plain)]), _("light and dark swapped")
    if spec.is_colour:
        yield np.stack([*map(spec.normalised, plain[:, ::-1])]), _("red and blue swapped")


def _faults_of_weights(model: Model, filters: list[FilterHealth]) -> list[str]:
    if not model.trained:
        return [_("Its weights are still random. Pass trained ones with --weights.")]
    if dead := [one.layers[0] for one in filters if len(one.dead) == one.filters]:
        words = _(
            "Every filter of %(name)s is dead, so nothing gets past it. Too high a rate does that.",
            name=dead[0],
        )
        return [words]
    return []


def _general_advice(model: Model, confusion: sparse.csr_array, unpredicted: list[str]) -> list[str]:
    answers = confusion.sum(axis=0)
    unhelped = _(
        "No usual normalisation and no other order of the classes helps. Check --mean and --std "
        "against the training script, and that these weights had learned."
    )
    if answers.max() < 0.9 * answers.sum():
        return [*unpredicted, unhelped]
    favourite = quoted(model.classes[answers.argmax()])
    return [_("It answers %(read)s to nearly everything.", read=favourite), unhelped]
