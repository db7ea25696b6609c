"""What an export holds in place of the server's answers. `static/engine/files.ts` reads it."""

from collections.abc import Iterator

import numpy as np
import orjson

from convscope.experiments import records
from convscope.experiments.survey import surveyed
from convscope.jobs import finish
from convscope.pictures.fit import Fit, Fitted
from convscope.web.description import describe
from convscope.web.formats import safetensors_of
from convscope.web.pages.contents import A_THREE
from convscope.web.pages.networks import DataFile
from convscope.zoo.custom.model import ID
from convscope.zoo.library import Library
from convscope.zoo.model import Model
from convscope.zoo.samples import Digit, Example, Photo, Sample, summary_of
from convscope.zoo.stored import StoredModel

MOST_OPENING_VALUES = 32_000
"""Of a larger network the page asks only for parts, which it must work out from the weights."""
MOST_KERNEL_VALUES = 65_536
"""The page draws no more beside a layer's maps."""


def answers(library: Library) -> dict[str, bytes]:
    """By path."""
    files = {
        f"studies/{name}.json": read().model_dump_json().encode()
        for name, read in records.READERS.items()
    }
    for folder, model in by_folder(library).items():
        files |= {f"models/{folder}/{name}": content for name, content in _of_model(model)}
    for model in library.loaded:
        for sample in _featured(model):
            files[f"samples/{_file_name(sample)}"] = sample.file(model.input_spec)[0]
    return files


def by_folder(library: Library) -> dict[str, Model]:
    """A user's model has its answers in each range. Some hosts refuse a path with two dots."""
    return {model.id: model for model in library.loaded} | {
        f"{ID}/{name.replace('..', 'to')}": model.in_range(name)
        for model in library.loaded
        if model.id == ID
        for name in model.other_ranges
    }


def sample_files(library: Library) -> dict[str, str]:
    """By id, the samples that have a file. The page makes the other digits' pictures itself."""
    return {one.id: _file_name(one) for model in library.loaded for one in _featured(model)}


def _featured(model: Model) -> list[Sample]:
    """The first of each label, which its button shows, and any that a page opens with."""
    firsts = {sample.label: sample for sample in reversed(model.held.values())}
    return [
        one
        for one in model.held.values()
        if firsts[one.label] is one or one.id == A_THREE or isinstance(one, Example)
    ]


def _file_name(sample: Sample) -> str:
    return f"{sample.id}.{'jpg' if isinstance(sample, Photo) else 'png'}"


def _of_model(model: Model) -> Iterator[tuple[str, bytes]]:
    yield "graph.json", describe(model, model.network()).model_dump_json(exclude_none=True).encode()
    yield (
        "samples.json",
        orjson.dumps([summary_of(sample) for sample in model.held.values()]),
    )
    if isinstance(model, StoredModel):
        yield "card.json", model.card.model_dump_json(exclude_none=True).encode()
    fitted = _fitted(model)
    yield "opening.safetensors", _opening(model, fitted)
    for number, one in enumerate(fitted.values()):
        if number:
            yield f"inputs/{number}.safetensors", safetensors_of({"input": one.tensor})


def _fitted(model: Model) -> dict[str, Fitted]:
    """By id and fit: the first sample, then those that the page cannot fit as the server does."""
    spec = model.input_spec
    first = next(iter(model.held.values()))
    # These are the two sides of the page's switch.
    other: Fit = "crop" if spec.is_colour else "ink"
    fits: list[Fit] = [other if spec.fit == "none" else spec.fit, "none"]
    return {f"{first.id} {spec.fit}": model.fit_sample(first)} | {
        f"{sample.id} {fit or 'any'}": sample.fitted(spec, fit, None)
        for sample in model.held.values()
        if not isinstance(sample, Digit)
        for fit in ([None] if isinstance(sample, Example) else fits)
    }


def _opening(model: Model, fitted: dict[str, Fitted]) -> bytes:
    """The first sample and, of a small network, its reading and the kernels."""
    network = model.network()
    first, shown = next(iter(model.held.values())), next(iter(fitted.values()))
    kernels = {
        f"{one.name} weight": network.weights(one.name).weight for one in network.convolutions
    }
    reading = model.read(shown)
    is_small = network.size <= MOST_OPENING_VALUES
    arrays = {"input": shown.tensor}
    if is_small:
        arrays |= reading.values
        arrays |= {key: one for key, one in kernels.items() if one.size <= MOST_KERNEL_VALUES}
    about = {
        "input": {"sample": first.id, "fit": model.input_spec.fit} if is_small else None,
        "prediction": reading.prediction,
        "placements": {key: one.placement and list(one.placement) for key, one in fitted.items()},
    }
    return safetensors_of(arrays, {"opening": about})


def patches_file(model: Model) -> DataFile:
    """By layer, channel and rank: the sample's number, the place in the map, and the value."""
    found = finish(surveyed(model)).tallies
    arrays = {
        name: np.array([one.samples, one.places, one.values], np.float32).T
        for name, one in found.items()
    }
    return DataFile(f"{model.id}/patches", safetensors_of(arrays))
