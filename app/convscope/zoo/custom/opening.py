"""The model that the flags of a command describe."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from convscope.errors import InvalidInput
from convscope.settings import Settings
from convscope.zoo.classes import read_classes
from convscope.zoo.custom import checkpoint, hub, source
from convscope.zoo.custom.foreign import refuse_foreign
from convscope.zoo.custom.model import custom_model, input_spec_for
from convscope.zoo.custom.run import SUFFIXES, Checkpoints
from convscope.zoo.data.folders import Folders
from convscope.zoo.model import Model


def model_from(settings: Settings, checkpoints: Checkpoints | None = None) -> Model:
    """`checkpoints` are those of the settings, if their folder has been read already."""
    assert settings.model
    _require_code(settings.model)
    name = settings.model.removeprefix(hub.PREFIX)
    # With a shape and no owner, it is a class in a module that is called hf.
    is_on_hub = name != settings.model and ("/" in name or not settings.input_shape)
    if not is_on_hub and not settings.input_shape:
        raise InvalidInput("--model needs --input-shape, such as 1,28,28 or 3,32,32.")
    classes = read_classes(settings.classes) if settings.classes else None
    if settings.checkpoints and not checkpoints:
        checkpoints = Checkpoints(settings.checkpoints)
    gets_weights = bool(settings.weights or checkpoints)
    built = None if is_on_hub else source.Built(settings.model, gets_weights)
    module: Any = built.module if built else hub.build(name)
    published = hub.published(module, is_needed=is_on_hub)
    if is_on_hub and not gets_weights:
        published = replace(published, is_of_design=False)
    shape = settings.input_shape or (published.spec.shape if published.spec else ())
    spec = input_spec_for(
        shape, settings.fit, settings.mean, settings.std, settings.invert, settings.transpose,
        published.spec_for(shape),
    )  # fmt: skip
    is_multi_label = settings.multi_label or published.is_multi_label
    path = settings.dataset
    data = Folders(path, spec, settings.fit, is_multi_label) if path else None

    def opened() -> Model:
        if settings.weights:
            checkpoint.load_into(module, settings.weights.expanduser())
        elif checkpoints:
            checkpoints.load_last(module)
        trained = gets_weights or not (built and built.is_random)
        names, output = classes or published.classes, settings.output
        return custom_model(
            module, spec, names, trained, (), output, data, checkpoints, is_multi_label
        )

    model = built.guarded(opened) if built else opened()
    model.title = name if is_on_hub else model.title
    return model


def _require_code(model: str) -> None:
    """A file of weights is easily given in its place, also with a name after it."""
    for path in (Path(model).expanduser(), Path(model.rpartition(":")[0] or model).expanduser()):
        refuse_foreign(path)
        if path.suffix in SUFFIXES and path.is_file():
            raise InvalidInput(
                f"{path} holds no code; name the class, as in --model net.py:Net, and give that "
                "file with --weights."
            )
