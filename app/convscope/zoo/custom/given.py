"""The model that the arguments of `convscope.show`, and of the functions like it, describe."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from convscope.errors import InvalidInput
from convscope.options import Options, checked
from convscope.pictures.fit import Fit
from convscope.zoo.classes import read_classes
from convscope.zoo.custom import hub
from convscope.zoo.custom.adapting import copied
from convscope.zoo.custom.model import batch_in, custom_model, input_spec_for
from convscope.zoo.custom.run import Checkpoints
from convscope.zoo.data.base import Data
from convscope.zoo.data.datasets import Batch, Dataset, input_in
from convscope.zoo.data.folders import Folders
from convscope.zoo.data.items import Items, is_picture
from convscope.zoo.files.module import ModelFile
from convscope.zoo.files.opening import from_keras, is_keras_model, open_file
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model
from convscope.zoo.samples import Example

MOST_EXAMPLES = 10
"""A larger batch is data of its own."""


def model_given(
    model: Any,
    example_input: Any,
    data: Any,
    checkpoints: str | os.PathLike[str] | None,
    options: Options,
) -> Model:
    """Of a copy of `model`. It leaves torch's random numbers as they were."""
    given = checked(options)
    with torch.random.fork_rng(devices=[]):
        read = file_in(model, example_input, data)
        module = read.module if read else copied(model)
        is_bare = example_input is None and data is None
        published = read.published if read else hub.published(module, is_needed=is_bare)
        shape = read.module.shape if read else shape_of(example_input, data, published.spec)
        spec = input_spec_for(
            shape, given.fit, given.mean, given.std, given.invert, given.transpose,
            published.spec_for(shape), given.pixels,
        )  # fmt: skip
        is_multi_label = given.multi_label or published.is_multi_label
        examples, own_data = inputs_from(example_input, data, spec, given.fit, is_multi_label)
        names = published.classes if given.classes is None else given.classes
        names = read_classes(names) if isinstance(names, str | os.PathLike) else names
        run = None if checkpoints is None else Checkpoints(Path(checkpoints), bool(read))
        if run:
            run.open(module)
        output = None if given.output is None else str(given.output)
        own = custom_model(
            module, spec, names, True, examples, output, own_data, run, is_multi_label
        )
    own.title = read.title if read else own.title
    return own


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
