"""What a caller from Python gives for a figure: a model, an input, layers and a class."""

import operator
import os
import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch

from convscope.arrays import Floats
from convscope.client import as_sent, numbers_in
from convscope.errors import InvalidInput, failure, quoted
from convscope.maths.arguments import dimensions
from convscope.network.capture import Network
from convscope.network.edits import edited
from convscope.options import Options
from convscope.pictures.decode import stored_size
from convscope.zoo.custom.given import UnknownSize, model_given
from convscope.zoo.custom.keywords import refusing_with_keywords, tell
from convscope.zoo.custom.model import batch_in
from convscope.zoo.custom.sizes import fitting_shapes
from convscope.zoo.files.module import FileModule
from convscope.zoo.inputs import NetworkInput, Upload
from convscope.zoo.model import Model

LARGEST_OWN_SIDE = 256
"""A larger picture is a photo, whose size says nothing of a model's."""


@dataclass(frozen=True)
class Subject:
    model: Model
    network: Network
    """With any edits of the input's."""
    tensor: Floats
    """What the network receives."""


@contextmanager
def called_from_python() -> Iterator[None]:
    """A user's model or data may draw random numbers, which would change their later training.

    NumPy need not warn of a network that has diverged, since the figure says so.
    """
    states = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]), refusing_with_keywords(), np.errstate(all="ignore"):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def subject_of(model: Any, given: Any, example_input: Any, options: Options) -> Subject:
    if isinstance(given, tuple) and len(given) == 2 and np.ndim(given[0]) > 1:
        raise InvalidInput("input must be one picture, not (picture, label); give the first part.")
    tensor = _as_tensor(given)
    if tensor is not None:
        opened = _model_for_tensor(model, tensor, example_input, options)
        return Subject(opened, opened.network(), _of_size(tensor, opened))
    try:
        sent = as_sent(given)
    except OSError as error:
        raise InvalidInput(f"The input cannot be read: {failure(error)}") from error
    opened = model_for_pictures(model, example_input, None, options, _size_of(sent))
    spec, network = opened.input_spec, opened.network()
    if isinstance(network.module, FileModule) and _is_channels_last(given, spec.shape):
        return Subject(opened, network, batch_in(np.asarray(given))[0])
    form = Upload(sent, None) if isinstance(sent, bytes) else NetworkInput.parse(sent)
    prepared = form.prepared(spec, opened.samples)
    still, move = prepared.still, prepared.transform
    fitted = spec.transformed(still, move) if move else still
    return Subject(opened, edited(network, prepared.edits), fitted.tensor)


def _model_for_tensor(model: Any, tensor: Floats, example_input: Any, options: Options) -> Model:
    """The tensor gives the size, unless that is known otherwise."""
    if isinstance(model, str | os.PathLike) and example_input is None:
        with suppress(InvalidInput):  # A file may take any size. Another fault will recur.
            return model_given(model, None, None, None, options, takes_pictures=False)
    example = tensor if example_input is None else example_input
    return model_given(model, example, None, None, options, takes_pictures=False)


def model_for_pictures(
    model: Any, example_input: Any, data: Any, options: Options, size: tuple[int, int] | None = None
) -> Model:
    """A bare module gets the picture's own `size`, or the one usual size that it can take."""
    with suppress(UnknownSize):
        return model_given(model, example_input, data, None, options, takes_pictures=data is None)
    shapes = [*fitting_shapes(model, [size])] if size and max(size) <= LARGEST_OWN_SIDE else []
    usual = [*islice(fitting_shapes(model), 2)]
    is_usual = len(usual) == 1 or not shapes
    shapes = usual if is_usual else shapes
    if len(shapes) != 1:
        raise InvalidInput(
            "A picture does not say what size the model takes; give the size that it was trained "
            "on too, as in example_input=torch.zeros(3, 32, 32), or give a tensor."
        )
    why = "the one usual size that the model can take" if is_usual else "the picture's own size"
    tell(f"the input is taken to be {dimensions(shapes[0])}, {why}; example_input= gives another.")
    return model_given(model, torch.zeros(shapes[0]), data, None, options)


def model_for_filters(model: Any, example_input: Any, data: Any, options: Options) -> Model | None:
    """None for a bare module that takes no usual size. The figure says which size was tried."""
    if data is not None:
        return model_for_pictures(model, example_input, data, options)
    with suppress(UnknownSize):
        return model_given(model, example_input, None, None, options, takes_pictures=False)
    shapes = [*fitting_shapes(model)]
    if not shapes:
        return None
    shape = shapes[0] if shapes[0][0] == 1 else shapes[-1]  # Digits are small, and photos large.
    return model_given(model, torch.zeros(shape), None, None, options, takes_pictures=False)


def layer_names(network: Network, layers: str | Iterable[str] | None) -> list[str] | None:
    """In the order in which they run."""
    if layers is None:
        return None
    named = layers.split(",") if isinstance(layers, str) else layers
    names = [*named] if isinstance(named, Iterable) else []
    if not names or not all(isinstance(name, str) for name in names):
        raise InvalidInput(
            f"layers must be a layer's name or a list of them, such as "
            f"{[*network.layers][1:3]}, not {quoted(layers)}."
        )
    wanted = {network.layer(name.strip()).name for name in names}
    return [name for name in network.layers if name in wanted]


def class_of(model: Model, target: Any) -> int:
    """A name comes before an index, since a class may be called "1"."""
    if isinstance(target, str):
        is_name = target in model.classes
        return model.classes.index(target) if is_name else model.class_index(target, "target")
    try:
        return model.class_index(str(operator.index(target)), "target")
    except TypeError:
        raise InvalidInput(
            f"target must be a class's index or name, not {quoted(target)}."
        ) from None


def _as_tensor(given: Any) -> Floats | None:
    """The network's own input, C×H×W; or None if `given` is to be fitted as a picture is."""
    if isinstance(given, Mapping):
        return (
            _as_tensor(np.float32(numbers_in(given["tensor"]))) if {*given} == {"tensor"} else None
        )
    if not isinstance(given, list) and not hasattr(given, "shape"):
        return None
    array, is_torch = numbers_in(given), isinstance(given, torch.Tensor)
    has_axes = array.ndim == 4 or (
        array.ndim == 3 and (len(array) in (1, 3) or array.shape[2] == 1)
    )
    if array.dtype.kind != "f" or not (is_torch or has_axes or array.min() < 0):
        return None
    batch = batch_in(array) if 1 <= array.ndim <= 4 else np.empty(0)
    if len(batch) != 1:
        raise InvalidInput(
            f"The input must be one picture, as C×H×W or 1×C×H×W, not {dimensions(array.shape)}; "
            "of a batch, give batch[0]."
        )
    tensor: Floats = batch[0]
    return tensor


def _of_size(tensor: Floats, model: Model) -> Floats:
    shape = model.input_spec.shape
    if tensor.shape != shape:
        raise InvalidInput(
            f"A tensor is used as it is, and this model takes {dimensions(shape)}, not "
            f"{dimensions(tensor.shape)}. A picture, such as a PIL image, is fitted to the model."
        )
    return tensor


def _is_channels_last(given: Any, shape: tuple[int, int, int]) -> bool:
    """As Keras users hold their inputs."""
    is_floats = isinstance(given, np.ndarray) and given.dtype.kind == "f"
    return is_floats and given.shape == (*shape[1:], shape[0])


def _size_of(sent: bytes | dict[str, Any]) -> tuple[int, int] | None:
    """Rows and columns."""
    if isinstance(sent, bytes):
        return stored_size(sent)[::-1]
    rows = sent.get("pixels")
    is_grid = isinstance(rows, list) and rows and isinstance(rows[0], list)
    return (len(rows), len(rows[0])) if rows and is_grid else None
