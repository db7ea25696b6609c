"""What kind of model file a path holds, by its content, since files are often misnamed."""

import re
import zipfile
from enum import Enum
from pathlib import Path

from convscope.errors import InvalidInput

TEACHABLE_MODEL = "keras_model.h5"
_HDF5 = b"\x89HDF\r\n\x1a\n"
# A protocol buffer that starts with a small IR version, and goes on with another of ONNX's fields.
_ONNX = re.compile(rb"\x08[\x02-\x20][\x12\x1a\x22\x28\x32\x3a\x42\x72]")


class Kind(Enum):
    KERAS_HDF5 = "a Keras file"
    KERAS_ZIP = "a Keras archive"
    KERAS_JSON = "the layers of a Keras model"
    ONNX = "an ONNX model"


def kind_of(path: Path) -> Kind | None:
    """None for anything else, such as a script. A file that is known to be of no use is refused."""
    if path.is_dir() or (not path.exists() and Path(f"{path}.index").is_file()):
        _refuse_folder(path)
    if not path.is_file():
        return None
    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith(_HDF5):
        return Kind.KERAS_HDF5
    if start.startswith(b"PK\x03\x04"):
        return _kind_of_archive(path)
    if re.match(rb'\s*\{\s*"(module": "[\w.]+",\s*")?(class_name|keras_version|backend)"', start):
        return Kind.KERAS_JSON
    if start[8:9] != b"{" and _ONNX.match(start):  # As safetensors may start.
        return Kind.ONNX
    _refuse_file(path, start)
    return None


def is_model(path: Path) -> bool:
    try:
        return kind_of(path) is not None
    except (InvalidInput, OSError):
        return False


def within_folder(model: Path, name: str) -> Path | None:
    """The file of that name beside the model, unless a link or the name leads elsewhere.

    In Hugging Face's cache the model is itself a link, and its files are links to the same folder.
    """
    if "\0" in name or Path(name).is_absolute() or ".." in Path(name).parts:
        return None
    file = (model.parent / name).resolve()
    is_inside = file.is_relative_to(model.parent.resolve()) or file.parent == model.resolve().parent
    return file if is_inside and file.is_file() else None


def _kind_of_archive(path: Path) -> Kind | None:
    try:
        with zipfile.ZipFile(path) as archive:
            names = {Path(name).name for name in archive.namelist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InvalidInput(f"{path} is cut off or damaged; copy or download it again.") from error
    if {"data.pkl", "constants.pkl"} <= names:
        raise InvalidInput(
            f"{path} is a TorchScript archive; give the model's class with --model, as in "
            "net.py:Net, and with --weights the file from "
            'torch.save(torch.jit.load(FILE).state_dict(), "weights.pt").'
        )
    if "saved_model.pb" in names:
        raise _saved_model(path)
    return Kind.KERAS_ZIP if names & {"model.weights.h5", TEACHABLE_MODEL} else None


def _refuse_folder(path: Path) -> None:
    if (path / "saved_model.pb").is_file():
        raise _saved_model(path)
    if not path.is_dir():
        raise _tensorflow_checkpoint(path)


def _refuse_file(path: Path, start: bytes) -> None:
    if start.startswith(b"version https://git-lfs"):
        raise InvalidInput(
            f"{path} is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`, "
            "or download it from the repository's page."
        )
    if start[4:8] == b"TFL3":
        raise InvalidInput(
            f"{path} is a TFLite file; give the Keras model that it was converted from, or "
            "convert it with `python -m tf2onnx.convert --tflite FILE --output model.onnx`."
        )
    # A SavedModel starts with its schema's version, and a frozen graph with a named node.
    if start.startswith(b"\x08\x01\x12") or (start[:1] == b"\n" and b"\x0bPlaceholder" in start):
        raise _saved_model(path)
    if re.search(r"\.(index|data-\d+-of-\d+)$", path.name):
        raise _tensorflow_checkpoint(path)


def _saved_model(path: Path) -> InvalidInput:
    return InvalidInput(
        f'{path} is a TensorFlow SavedModel or graph; save it with model.save("model.keras"), '
        "or convert it with `python -m tf2onnx.convert --saved-model DIR --output model.onnx`."
    )


def _tensorflow_checkpoint(path: Path) -> InvalidInput:
    return InvalidInput(
        f"{path} is a checkpoint in TensorFlow's own format; load it in Keras, and save it "
        'with model.save_weights("model.weights.h5").'
    )
