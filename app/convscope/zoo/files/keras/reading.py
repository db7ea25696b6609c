"""A Keras model from an `.h5` or `.keras` file, or from memory."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import h5py

from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.zoo.classes import classes_in
from convscope.zoo.data.listing import printable
from convscope.zoo.files.keras import graph, weights
from convscope.zoo.files.keras.config import KerasLayer, model_in
from convscope.zoo.files.keras.layers import Dialect
from convscope.zoo.files.kinds import TEACHABLE_MODEL, Kind, kind_of, within_folder
from convscope.zoo.files.module import FileModule, ModelFile, spec_for
from convscope.zoo.published import Published
from convscope.zoo.text import decoded

MOST_TEXT_BYTES = 32 * 2**20
_LABELS = "labels.txt"
_ABOUT = ("model_config", "keras_version", "backend")


@dataclass(frozen=True)
class _Saved:
    config: str | bytes | None
    weights: h5py.File | None
    version: str = ""
    backend: str = ""
    labels: bytes | None = None


def read(path: Path, shape: Sequence[int] | None, weights_from: Path | None) -> ModelFile:
    """`weights_from` is for a file that holds the layers alone."""
    with ExitStack() as stack:
        saved = stack.enter_context(_opened(path))
        if not saved.config:
            raise InvalidInput(
                "it holds weights alone, and not the layers; give the file from model.save(), or "
                "the JSON from model.to_json(), and this one with --weights."
            )
        if saved.weights is None and weights_from:
            other = stack.enter_context(_opened(weights_from))
            saved = replace(saved, weights=other.weights, backend=other.backend)
        model = _filled(saved)
    module = _module(model, saved, shape)
    labels = saved.labels or _labels_beside(path, model)
    return ModelFile(module, printable(path.name), _published(model, module, labels))


def with_weights(module: FileModule, path: Path) -> FileModule:
    """The model in that file or, if that holds weights alone, this one with those."""
    with _opened(path) as saved:
        if module.keras and not saved.config:
            saved = replace(saved, config=module.keras[0], version=module.keras[1])
        return _module(_filled(saved), saved, module.shape)


def from_memory(given: Any, shape: Sequence[int] | None) -> ModelFile:
    if not given.built:
        raise InvalidInput("it has no weights yet; start it with keras.Input, or train it first.")
    config = given.to_json()
    saved = _Saved(config, None, json.loads(config).get("keras_version", ""))
    model = model_in(config)
    graph.require_known(model)
    _copy_weights(given, model)
    module = _module(model, saved, shape)
    return ModelFile(module, model.name, _published(model, module, None))


def _filled(saved: _Saved) -> KerasLayer:
    if saved.version.startswith("1."):
        raise InvalidInput("it is from Keras 1; load it with Keras 2, and save it again.")
    model = model_in(saved.config or "")
    graph.require_known(model)
    if saved.weights is None:
        raise InvalidInput("it holds the layers alone; give their weights with --weights.")
    weights.fill(model, saved.weights)
    return model


def _copy_weights(given: Any, model: KerasLayer) -> None:
    for layer in model.layers or ():
        if layer.layers is not None:
            _copy_weights(given.get_layer(layer.name), layer)
        elif weights.count_of(layer):
            layer.weights = given.get_layer(layer.name).get_weights()
            weights.require_all(layer)


def _module(model: KerasLayer, saved: _Saved, shape: Sequence[int] | None) -> FileModule:
    module = FileModule(graph.outputs_of(model, _dialect(saved.version, saved.backend), shape))
    module.keras = saved.config or "", saved.version
    return module


def _published(model: KerasLayer, module: FileModule, labels: bytes | None) -> Published:
    if not _is_teachable_machine(model):
        return Published(spec_for(module, stretches=True))
    classes = classes_in(decoded(labels, _LABELS), Path(_LABELS)) if labels else None
    return Published(spec_for(module, stretches=False, stated="-1..1"), classes)


def _is_teachable_machine(model: KerasLayer) -> bool:
    """It is a MobileNet and a head, whose layers TensorFlow.js has named."""
    *_earlier, last = model.leaves()
    return last.name.startswith("dense_Dense") and any(one.layers for one in model.layers or ())


def _labels_beside(path: Path, model: KerasLayer) -> bytes | None:
    labels = _is_teachable_machine(model) and within_folder(path, _LABELS)
    return labels.read_bytes() if labels and labels.stat().st_size < MOST_TEXT_BYTES else None


def _dialect(version: str, backend: str) -> Dialect:
    is_early = version.startswith(("2.0.", "2.1.", "2.2.", "2.3.")) and "tf" not in version
    return Dialect(not version.startswith("2."), is_early, backend == "theano")


@contextmanager
def _opened(path: Path) -> Iterator[_Saved]:
    """HDF5 is given open files, so that it opens and locks nothing itself."""
    kind = kind_of(path)
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(path.open("rb"))
        if kind is Kind.KERAS_JSON:
            text = file.read(MOST_TEXT_BYTES)
            yield _Saved(text, None, json.loads(text).get("keras_version", ""))
            return
        texts: dict[str, bytes] = {}
        if kind is Kind.KERAS_ZIP:
            archive = stack.enter_context(zipfile.ZipFile(file))
            members = {Path(one.filename).name: one for one in reversed(archive.infolist())}
            for name in members.keys() & {"config.json", "metadata.json", _LABELS}:
                texts[name] = archive.open(members[name]).read(MOST_TEXT_BYTES)
            member = members.get("model.weights.h5") or members[TEACHABLE_MODEL]
            if member.file_size > limits.MODEL_BYTES:
                raise TooLarge(f"it unpacks to more than {limits.MODEL_BYTES:,} bytes, the limit.")
            # HDF5 jumps about in a file, which is slow within an archive.
            file = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(archive.open(member), file)
        stored = stack.enter_context(h5py.File(file, "r"))
        about = {key: weights.text_of(stored.attrs[key]) for key in _ABOUT if key in stored.attrs}
        about |= json.loads(texts.get("metadata.json", "{}"))
        config = texts.get("config.json") or about.get("model_config")
        version, backend = about.get("keras_version", ""), about.get("backend", "")
        yield _Saved(config, stored, version, backend, texts.get(_LABELS))
