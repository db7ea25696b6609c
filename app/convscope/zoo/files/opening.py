"""Opening a model file of either format. Each format's library is imported only when it is used."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.zoo.files.kinds import Kind, kind_of
from convscope.zoo.files.module import FileModule, ModelFile


def open_file(path: Path, shape: Sequence[int] | None, weights: Path | None = None) -> ModelFile:
    """`shape` is any --input-shape. `weights` are read only if the file holds none of its own."""
    kind = _require_model(path)
    is_bare = kind is Kind.KERAS_JSON and weights and _require_model(weights)
    with _refusing(f"{path} with {weights}" if is_bare else path):
        if kind is Kind.ONNX:
            from convscope.zoo.files.onnx import reading as onnx

            return onnx.read(path.absolute(), shape)
        from convscope.zoo.files.keras import reading as keras

        return keras.read(path.absolute(), shape, weights)


def load_weights(module: FileModule, path: Path) -> None:
    """From a whole model with the same layers or, for Keras, from weights alone."""
    if _require_model(path) is Kind.ONNX or not module.keras:
        other = open_file(path, module.shape).module
    else:
        from convscope.zoo.files.keras import reading as keras

        with _refusing(path):
            other = keras.with_weights(module, path)
    if other.architecture != module.architecture:
        raise InvalidInput(f"{path} holds a model with other layers; give that one as the model.")
    module.load_state_dict(other.state_dict())


def is_keras_model(model: Any) -> bool:
    """With torch as its back end, it is an `nn.Module` too."""
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    return bool(packages & {"keras", "tf_keras", "tensorflow"}) and hasattr(model, "to_json")


def from_keras(model: Any, shape: Sequence[int] | None) -> ModelFile:
    from convscope.zoo.files.keras import reading as keras

    with _refusing("The Keras model", "it cannot describe itself; build it from standard layers"):
        return keras.from_memory(model, shape)


def _require_model(path: Path) -> Kind:
    kind = kind_of(path)
    if path.is_dir():
        raise InvalidInput(f"{path} is a folder; name the model's file within it.")
    if not path.is_file():
        raise InvalidInput(
            f"There is no file {path}; give a Keras or ONNX file, or a class as in net.py:Net."
        )
    size = path.stat().st_size
    if size > limits.MODEL_BYTES:
        raise TooLarge(f"{path} has {size:,} bytes, and a model may have {limits.MODEL_BYTES:,}.")
    if kind:
        return kind
    with path.open("rb") as file:
        start = file.read(64).lstrip()
    if start.startswith(b"\x80"):
        raise InvalidInput(
            f"{path} is a pickle, which could run any code; save a Keras model with "
            'model.save("model.keras"), or give a PyTorch one as in --model net.py:Net.'
        )
    what = "empty" if not size else "a web page" if start.startswith(b"<") else "of another kind"
    raise InvalidInput(
        f"{path} is no Keras or ONNX file, but {what}; download the raw file again, or give a "
        "PyTorch model as in --model net.py:Net --weights net.pt."
    )


@contextmanager
def _refusing(
    subject: object, otherwise: str = "it is cut off or damaged; copy or save it again"
) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except InvalidInput as error:
        raise type(error)(f"{subject} cannot be shown: {error}") from error
    except Exception as error:  # Damage shows as many unrelated types.
        raise InvalidInput(f"{subject} cannot be shown: {otherwise}.") from error
