"""The inputs that `convscope.show` is given, as a shape, samples and data."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from convscope.errors import InvalidInput
from convscope.pictures.fit import Fit
from convscope.zoo.custom.model import batch_in
from convscope.zoo.data.base import Data
from convscope.zoo.data.datasets import Batch, Dataset, input_in
from convscope.zoo.data.folders import Folders
from convscope.zoo.data.items import Items, is_picture
from convscope.zoo.files.module import ModelFile
from convscope.zoo.files.opening import from_keras, is_keras_model, open_file
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.samples import Example

MOST_EXAMPLES = 10
"""A larger batch is data of its own."""


def file_in(model: Any, example_input: Any, data: Any) -> ModelFile | None:
    """None for a torch module. Inputs give their size to a model that takes any."""
    is_path = isinstance(model, str | os.PathLike)
    if not is_path and not is_keras_model(model):
        return None
    shape = None
    with suppress(InvalidInput):  # A folder of pictures has no size. Other faults show later.
        shape = shape_of(example_input, data, None)
    return open_file(Path(model).expanduser(), shape) if is_path else from_keras(model, shape)


def shape_of(example_input: Any, data: Any, published: InputSpec | None) -> tuple[int, ...]:
    if example_input is not None or (data is None and not published):
        return batch_in(example_input).shape[1:]
    if data is not None and not isinstance(data, str | os.PathLike):
        first = Items(data)[0][0]
        if not is_picture(first):
            return batch_in(input_in(first)).shape[1:]
    if not published:
        raise InvalidInput(
            "Pictures do not say what size the model takes; "
            "give an example_input too, such as torch.rand(1, 3, 32, 32)."
        )
    return published.shape


def inputs_from(
    example_input: Any, data: Any, spec: InputSpec, fit: Fit | None, is_multi_label: bool
) -> tuple[list[Example], Data | None]:
    """Beside data, `example_input` gives only the shape."""
    if isinstance(data, str | os.PathLike):
        return [], Folders(Path(data), spec, fit, is_multi_label)
    if data is not None:
        return [], Dataset(Items(data), spec, fit, is_multi_label)
    if example_input is None:
        return [], None
    batch = Batch(batch_in(example_input))
    return ([], batch) if len(batch) > MOST_EXAMPLES else (list(batch.values()), None)
