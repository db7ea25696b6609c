"""The models that one server holds."""

import os
import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from convscope.errors import InvalidInput
from convscope.network.intercepting import Intercepting
from convscope.settings import Settings
from convscope.zoo import imagenet
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.custom import checkpoint, source
from convscope.zoo.custom import model as custom
from convscope.zoo.custom.classes import read_classes
from convscope.zoo.custom.untrained import RandomFills
from convscope.zoo.model import Model, unknown_model
from convscope.zoo.stored import StoredModel, built_in, folders_in


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    is_colour: bool
    available: bool
    command: str | None = None
    """What makes it available."""


class Library:
    """The first model is the one that the page opens with.

    The photo model is listed in any case, and loads on first use once it has been downloaded.
    """

    def __init__(self, models: Iterable[Model]) -> None:
        self._models = {model.id: model for model in models}
        self._loading = threading.Lock()
        self.first = next(iter(self._models.values()))
        self.is_private = not self._models.keys() <= ARCHITECTURES.keys()
        """Whether it holds a model of the user's own."""

    @property
    def loaded(self) -> list[Model]:
        return list(self._models.values())

    def entries(self) -> list[Entry]:
        found = [Entry(m.id, m.title, m.input_spec.is_colour, True) for m in self.loaded]
        if imagenet.ID not in self._models:
            is_there = imagenet.is_pulled()
            command = None if is_there else imagenet.COMMAND
            found.append(Entry(imagenet.ID, imagenet.TITLE, True, is_there, command))
        return found

    def must_load(self, model_id: str) -> bool:
        """Whether `find` would take a while."""
        return model_id == imagenet.ID and model_id not in self._models

    def find(self, model_id: str) -> Model:
        if self.must_load(model_id):
            with self._loading:
                if self.must_load(model_id):
                    self._models[model_id] = imagenet.load_model()
        if model_id not in self._models:
            raise unknown_model(model_id, [entry.id for entry in self.entries()])
        return self._models[model_id]


def with_built_ins(*own: Model) -> Library:
    return Library([*own, *map(built_in, ARCHITECTURES)])


def from_settings(settings: Settings) -> Library:
    own = [_custom(settings)] if settings.model else []
    taken = {*ARCHITECTURES, imagenet.ID, custom.ID}
    for folder in folders_in(settings.models.expanduser()) if settings.models else ():
        name = os.fsencode(folder.resolve().name).decode("utf-8", "replace")
        stem = model_id = re.sub(r"[^\w-]+", "-", name, flags=re.ASCII).strip("-") or "model"
        for number in range(2, len(taken) + 2):
            model_id = f"{stem}-{number}" if model_id in taken else model_id
        taken.add(model_id)
        model = StoredModel(model_id, folder)
        model.title = f"{name}: {model.title}"
        own.append(model)
    return with_built_ins(*own)


def _custom(settings: Settings) -> Model:
    assert settings.model
    if not settings.input_shape:
        raise InvalidInput("--model needs --input-shape, such as 1,28,28 or 3,32,32.")
    spec = custom.input_spec_for(
        settings.input_shape, settings.fit, settings.mean, settings.std,
        settings.invert, settings.transpose,
    )  # fmt: skip
    classes = read_classes(settings.classes) if settings.classes else None
    random_fills = RandomFills()
    with Intercepting(random_fills.on_call):
        module = source.build(settings.model, gets_weights=bool(settings.weights))
    if settings.weights:
        checkpoint.load_into(module, settings.weights.expanduser())
    trained = bool(settings.weights) or not random_fills.cover(module)
    return custom.custom_model(module, spec, classes, trained, output=settings.output)
