"""The models that one server holds."""

import gc
import os
import re
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from convscope import limits
from convscope.settings import Settings
from convscope.zoo import imagenet
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.custom.model import ID
from convscope.zoo.custom.opening import model_from
from convscope.zoo.custom.run import Checkpoints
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

    The photo models are listed in any case. Once downloaded, each loads on first use.
    """

    def __init__(self, models: Iterable[Model]) -> None:
        self._models = {model.id: model for model in models}
        self._photo_models: dict[str, Model] = {}
        """Those that are loaded now."""
        self._last_used: dict[str, float] = {}
        self._loading = threading.Lock()
        self.is_private = not self._models.keys() <= ARCHITECTURES.keys()
        """Whether it holds a model of the user's own."""

    @property
    def first(self) -> Model:
        return self.loaded[0]

    @property
    def loaded(self) -> list[Model]:
        """Those that it always holds."""
        return [one.run.model if one.run else one for one in self._models.values()]

    def entries(self) -> list[Entry]:
        found = [Entry(m.id, m.title, m.input_spec.is_colour, True) for m in self.loaded]
        for one in imagenet.MODELS.values():
            is_there = one.id in self._photo_models or one.is_pulled()
            found.append(
                Entry(one.id, one.title, True, is_there, None if is_there else one.command)
            )
        return found

    def if_loaded(self, model_id: str) -> Model | None:
        """None if `find` would take a while."""
        if model_id in imagenet.MODELS:
            self._last_used[model_id] = time.monotonic()
            return self._photo_models.get(model_id)
        if model_id not in self._models:
            raise unknown_model(model_id, [*self._models, *imagenet.MODELS])
        model = self._models[model_id]
        return model.run.if_current() if model.run else model

    def find(self, model_id: str) -> Model:
        if model := self.if_loaded(model_id):
            return model
        with self._loading:
            if (own := self._models.get(model_id)) and own.run:
                return own.run.current()
            if model_id not in self._photo_models:
                self._photo_models[model_id] = imagenet.MODELS[model_id].load()
            return self._photo_models[model_id]

    def close(self) -> None:
        """Removes its temporary files. After a signal, a process ends without its exit handlers."""
        for model in self._models.values():
            if model.run:
                model.run.close()

    def unload_idle(self) -> None:
        """Only idleness unloads a model. With a cap, models used in turn would reload each time."""
        with self._loading:
            for model_id in list(self._photo_models):
                if time.monotonic() - self._last_used[model_id] >= limits.IDLE_SECONDS:
                    del self._photo_models[model_id]
                    gc.collect()


def with_built_ins(*own: Model) -> Library:
    return Library([*own, *map(built_in, ARCHITECTURES)])


def from_settings(settings: Settings, checkpoints: Checkpoints | None = None) -> Library:
    own = [model_from(settings, checkpoints)] if settings.model else []
    return with_built_ins(*own, *stored_in(settings.models))


def stored_in(parent: Path | None) -> list[Model]:
    """What `convscope train` wrote there, each with an id of its own."""
    own: list[Model] = []
    taken = {*ARCHITECTURES, *imagenet.MODELS, ID}
    for folder in folders_in(parent.expanduser()) if parent else ():
        name = os.fsencode(folder.resolve().name).decode("utf-8", "replace")
        stem = model_id = re.sub(r"[^\w-]+", "-", name, flags=re.ASCII).strip("-") or "model"
        for number in range(2, len(taken) + 2):
            model_id = f"{stem}-{number}" if model_id in taken else model_id
        taken.add(model_id)
        model = StoredModel(model_id, folder)
        model.title = f"{name}: {model.title}"
        own.append(model)
    return own
