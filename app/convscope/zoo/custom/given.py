"""The model that the arguments of `convscope.show`, and of the functions like it, describe."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import nn

from convscope.errors import InvalidInput
from convscope.options import Options, checked
from convscope.pictures.fit import Fit
from convscope.zoo import imagenet
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.classes import names_in
from convscope.zoo.custom import hub
from convscope.zoo.custom.adapting import copied
from convscope.zoo.custom.keywords import refusing_with_keywords, tell, with_keywords
from convscope.zoo.custom.model import batch_in, custom_model, input_spec_for
from convscope.zoo.custom.run import Checkpoints
from convscope.zoo.custom.warnings import RangeNote
from convscope.zoo.data.base import Data
from convscope.zoo.data.datasets import Batch, Dataset, input_in
from convscope.zoo.data.folders import Folders
from convscope.zoo.data.items import Items, is_picture
from convscope.zoo.files.module import ModelFile
from convscope.zoo.files.opening import from_keras, is_keras_model, open_file
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model, unknown_model
from convscope.zoo.published import Published
from convscope.zoo.samples import Example
from convscope.zoo.stored import built_in

MOST_EXAMPLES = 10
"""A larger batch is data of its own."""


@dataclass(frozen=True)
class BuiltIn:
    """With the fields of a `ModelFile`."""

    module: nn.Module
    title: str
    published: Published
    shape: tuple[int, ...]


class UnknownSize(InvalidInput):
    """Nothing says what size of input the model takes."""


@refusing_with_keywords()
def model_given(
    model: Any,
    example_input: Any,
    data: Any,
    checkpoints: str | os.PathLike[str] | None,
    options: Options,
    *,
    takes_pictures: bool = True,
    is_beside_training: bool = False,
) -> Model:
    """Of a copy of `model`. It leaves torch's random numbers as they were.

    Unless it `takes_pictures`, besides any in `data`, nothing is said of their range.
    If it `is_beside_training`, on another thread, putting the random numbers back would undo the
    training's draws, so they are left alone.
    """
    given = checked(options)

    def warn(message: str) -> None:
        has_range = takes_pictures or (own_data and not own_data.is_normalised)
        if has_range or not isinstance(message, RangeNote):
            tell(with_keywords(message))

    with torch.random.fork_rng(devices=[], enabled=not is_beside_training):
        read = built_in_named(model) or file_in(model, example_input, data)
        module = read.module if read else copied(model)
        is_bare = example_input is None and data is None
        published = read.published if read else hub.published(module, is_needed=is_bare)
        shape = read.shape if read else shape_of(example_input, data, published.spec)
        spec = input_spec_for(
            shape, given.fit, given.mean, given.std, given.invert, given.transpose,
            published.spec_for(shape), given.pixels,
        )  # fmt: skip
        if isinstance(read, BuiltIn):
            spec = replace(spec, finds_objects=False)  # As on its own page.
        is_multi_label = given.multi_label or published.is_multi_label
        examples, own_data = inputs_from(example_input, data, spec, given.fit, is_multi_label)
        names = published.classes if given.classes is None else names_in(given.classes)
        run = None if checkpoints is None else Checkpoints(Path(checkpoints), bool(read))
        if run:
            run.open(module)
        output = None if given.output is None else str(given.output)
        own = custom_model(
            module, spec, names, True, examples, output, own_data, run, is_multi_label, warn
        )
    own.title = read.title if read else own.title
    return own


def built_in_named(model: Any) -> BuiltIn | None:
    """None for anything but a name that cannot be meant as a path."""
    if not isinstance(model, str) or not re.fullmatch(r"[\w-]+", model) or Path(model).is_file():
        return None
    if model not in ARCHITECTURES and model not in imagenet.MODELS:
        if Path(model).is_dir():
            return None
        raise unknown_model(model, [*ARCHITECTURES, *imagenet.MODELS])
    own = built_in(model) if model in ARCHITECTURES else imagenet.MODELS[model].load()
    published = Published(own.input_spec, list(own.classes))
    return BuiltIn(own.network().module, own.title, published, own.input_spec.shape)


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
    if example_input is not None:
        return batch_in(example_input).shape[1:]
    if data is None and not published:
        raise UnknownSize(
            "example_input must be given, to say what size the model takes: "
            "a tensor such as torch.rand(1, 1, 28, 28)."
        )
    if data is not None and not isinstance(data, str | os.PathLike):
        first = Items(data)[0][0]
        if not is_picture(first):
            return batch_in(input_in(first)).shape[1:]
    if not published:
        raise UnknownSize(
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
