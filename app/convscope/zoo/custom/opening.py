"""The model that the flags of a command describe."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from convscope.errors import InvalidInput
from convscope.settings import Settings
from convscope.zoo.classes import read_classes
from convscope.zoo.custom import checkpoint, hub, source
from convscope.zoo.custom.model import custom_model, input_spec_for
from convscope.zoo.custom.run import TORCH_SUFFIXES, Checkpoints
from convscope.zoo.data.folders import Folders
from convscope.zoo.files.kinds import kind_of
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
    last = checkpoints.last if checkpoints else None
    weights = settings.weights.expanduser() if settings.weights else last
    built, title = None, name if is_on_hub else None
    module: Any
    if file:
        read = open_file(file, settings.input_shape, weights)
        module, published, title = read.module, read.published, read.title
    else:
        built = None if is_on_hub else source.Built(settings.model, bool(weights))
        module = built.module if built else hub.build(name)
        published = hub.published(module, is_needed=is_on_hub)
    if is_on_hub and not weights:
        published = replace(published, is_of_design=False)
    shape = (not file and settings.input_shape) or (published.spec.shape if published.spec else ())
    spec = input_spec_for(
        shape, settings.fit, settings.mean, settings.std, settings.invert, settings.transpose,
        published.spec_for(shape), settings.pixels,
    )  # fmt: skip
    is_multi_label = settings.multi_label or published.is_multi_label
    path = settings.dataset
    data = Folders(path, spec, settings.fit, is_multi_label) if path else None

    def opened() -> Model:
        if weights and settings.weights:
            checkpoint.load_into(module, weights)
        elif checkpoints:
            checkpoints.load_last(module)
        trained = bool(weights) or not (built and built.is_random)
        names, output = classes or published.classes, settings.output
        return custom_model(
            module, spec, names, trained, (), output, data, checkpoints, is_multi_label
        )

    model = built.guarded(opened) if built else opened()
    model.title = title or model.title
    return model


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
