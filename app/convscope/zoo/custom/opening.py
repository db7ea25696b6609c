"""The model that the flags of a command describe."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from convscope.errors import InvalidInput
from convscope.settings import Settings
from convscope.zoo.classes import read_classes
from convscope.zoo.custom import checkpoint, hub, source
from convscope.zoo.custom.arrivals import TORCH_SUFFIXES
from convscope.zoo.custom.model import custom_model, input_spec_for
from convscope.zoo.custom.run import Checkpoints, Guard
from convscope.zoo.data.folders import Folders
from convscope.zoo.files.kinds import Kind, kind_of
from convscope.zoo.files.module import ModelFile
from convscope.zoo.files.opening import open_file
from convscope.zoo.model import Model

_CODE = (".py", ".ipynb")


def model_from(settings: Settings, checkpoints: Checkpoints | None = None) -> Model:
    """`checkpoints` are those of the settings, if their folder has been read already."""
    assert settings.model
    file, name = model_file(settings.model), settings.model.removeprefix(hub.PREFIX)
    # With a shape and no owner, it is a class in a module that is called hf.
    is_on_hub = name != settings.model and ("/" in name or not settings.input_shape)
    if not (file or is_on_hub or settings.input_shape):
        raise InvalidInput("--model needs --input-shape, such as 1,28,28 or 3,32,32.")
    classes = read_classes(settings.classes) if settings.classes else None
    if settings.checkpoints and not checkpoints:
        checkpoints = Checkpoints(settings.checkpoints, bool(file))
    weights = settings.weights.expanduser() if settings.weights else None
    gets_weights = bool(weights or checkpoints)
    built, title = None, name if is_on_hub else None
    module: Any
    if file:
        read = _file_with(file, settings.input_shape, weights, checkpoints)
        module, published, title = read.module, read.published, read.title
    else:
        built = None if is_on_hub else source.Built(settings.model, gets_weights)
        module = built.module if built else hub.build(name)
        published = hub.published(module, is_needed=is_on_hub)
    if is_on_hub and not gets_weights:
        published = replace(published, is_of_design=False)
    shape = (not file and settings.input_shape) or (published.spec.shape if published.spec else ())
    spec = input_spec_for(
        shape, settings.fit, settings.mean, settings.std, settings.invert, settings.transpose,
        published.spec_for(shape), settings.pixels,
    )  # fmt: skip
    is_multi_label = settings.multi_label or published.is_multi_label
    path = settings.dataset
    data = Folders(path, spec, settings.fit, is_multi_label) if path else None
    guard: Guard = built.guarded if built else lambda work: work()
    if weights:
        guard(lambda: checkpoint.load_into(module, weights))
    if checkpoints:
        checkpoints.open(module, guard, takes_last=not weights, follows=not weights)
    has_weights = gets_weights and not (checkpoints and checkpoints.has_not_begun)

    def opened() -> Model:
        trained = has_weights or not (built and built.is_random)
        names, output = classes or published.classes, settings.output
        return custom_model(
            module, spec, names, trained, (), output, data, checkpoints, is_multi_label
        )

    model: Model = guard(opened)
    model.title = title or model.title
    return model


def _file_with(
    file: Path, shape: Sequence[int] | None, weights: Path | None, run: Checkpoints | None
) -> ModelFile:
    """A Keras model's layers alone cannot be opened without weights, so a run lends it some."""
    if run and run.files_at_start and not weights and kind_of(file) is Kind.KERAS_JSON:
        for weights in reversed(run.files_at_start):
            with suppress(InvalidInput):  # It may be half written.
                run.first_file = weights
                return open_file(file, shape, weights)
    return open_file(file, shape, weights)


def model_file(model: str) -> Path | None:
    """The path, unless it names code. A file of weights is easily given in place of that."""
    whole, before_name = Path(model).expanduser(), Path(model.rpartition(":")[0]).expanduser()
    for path in (whole, before_name):
        if path.is_file() and not kind_of(path) and path.suffix in TORCH_SUFFIXES:
            raise InvalidInput(
                f"{path} holds no code; name the class, as in --model net.py:Net, and give that "
                "file with --weights."
            )
    if before_name.is_file() and kind_of(before_name):
        raise InvalidInput(f"{before_name} is a whole model; leave out the colon and the name.")
    names_code = ":" in model.removeprefix(whole.drive) and not whole.exists()
    return None if names_code or (whole.suffix in _CODE and not kind_of(whole)) else whole
