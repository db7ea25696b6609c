"""Making every worker serve the same models, even one that replaces another hours later."""

import hashlib
import io
import pickle
import random
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

import numpy as np
import torch

from convscope.errors import InvalidInput
from convscope.settings import Settings
from convscope.zoo.custom.opening import model_file
from convscope.zoo.custom.run import LOOK_SECONDS, Checkpoints
from convscope.zoo.files.kinds import Kind, kind_of
from convscope.zoo.library import Library, from_settings

_RECORD = "pinned.pickle"


def pin(settings: Settings, folder: Path) -> Checkpoints | None:
    """Opens the models, and records them in `folder`, which is this process's own.

    Training may go on writing, so the workers get a copy of the weights. The run that it gives
    is the one that decides for them all.
    """
    own = model_file(settings.model) if settings.model else None
    run = Checkpoints(settings.checkpoints, bool(own)) if settings.checkpoints else None
    weights = settings.weights.expanduser() if settings.weights else None
    library = _opened(settings, run)  # A mistake in a user's model then ends in one sentence.
    if not (weights or run) and own and kind_of(own) is not Kind.ONNX:
        weights = own  # ModelCheckpoint may write to it.
    if weights:
        copy = Path(shutil.copy(weights, folder / f"copy-{weights.name}"))
        settings = settings.model_copy(update={"weights": copy})
    shared = run and run.share(folder)
    (folder / _RECORD).write_bytes(pickle.dumps((settings, shared, _fingerprint(library))))
    return run


@contextmanager
def following(run: Checkpoints | None) -> Iterator[None]:
    """Meanwhile, a thread looks for new checkpoints."""
    has_ended = threading.Event()

    def look() -> None:
        while run and not has_ended.wait(LOOK_SECONDS):
            run.look()

    thread = threading.Thread(target=look, name="convscope-run", daemon=True)
    thread.start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()


def pinned_in(folder: Path) -> Library:
    settings, shared, fingerprint = pickle.loads((folder / _RECORD).read_bytes())
    run = shared and Checkpoints(settings.checkpoints, shared=shared)
    with redirect_stderr(io.StringIO()):  # What opening it says has been said once.
        library = _opened(settings, run)
    if _fingerprint(library) != fingerprint:
        raise InvalidInput("The model or its data is no longer as it was at the start.")
    return library


def _opened(settings: Settings, run: Checkpoints | None) -> Library:
    for seed in (torch.manual_seed, np.random.seed, random.seed):
        seed(0)  # Untrained weights are then the same too.
    return from_settings(settings, run)


def _fingerprint(library: Library) -> str:
    digest = hashlib.sha256()
    for model in library.loaded:
        network, data = model.network(), model.data
        layers = [layer.model_dump() for layer in network.layers.values()]
        digest.update(ascii((model.id, model.classes, model.steps, layers)).encode())
        for tensor in network.module.parameters():
            digest.update(tensor.float().numpy(force=True).tobytes())
        digest.update(ascii(data and [*map(data.name, range(len(data)))]).encode())
    return digest.hexdigest()
