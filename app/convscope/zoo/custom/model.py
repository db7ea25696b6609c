"""Making a served model of any module."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from torch import Tensor, nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network import ending
from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range
from convscope.zoo.classes import Numbered
from convscope.zoo.custom.adapting import adapted
from convscope.zoo.custom.keywords import tell
from convscope.zoo.custom.run import Checkpoints
from convscope.zoo.custom.settling import by_digits, settle
from convscope.zoo.custom.warnings import RangeNote, warnings_about
from convscope.zoo.data.base import Data
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model
from convscope.zoo.samples import Example, samples_for

ID = "custom"


def input_spec_for(
    shape: Sequence[int],
    fit: Fit | None,
    mean: Any,
    std: Any,
    invert: bool,
    transpose: bool,
    published: InputSpec | None = None,
    pixels: Range | None = None,
) -> InputSpec:
    """`shape` may have a batch axis of 1, lack the channel axis, or be flat, as 784 is.

    What is not given is as `published`, whose processor is only for its own shape.
    """
    shape = _unflattened(shape)
    sizes = [1] * (3 - len(shape)) + list(shape)
    if len(shape) < 2 or math.prod(sizes[:-3]) != 1 or min(sizes) < 1:
        raise InvalidInput(
            f"The input's shape must be channels, rows and columns, as in 1,28,28, "
            f"not {','.join(map(str, shape))}."
        )
    channels, rows, columns = sizes[-3:]
    own = (channels, rows, columns)
    usual = InputSpec(own, "crop" if channels == 3 else "ink", source="assumed")
    if published and published.shape[0] == channels:
        is_own = channels == 3 or published.source != "given"
        usual = published if is_own else replace(published, fit="ink")
        usual = usual if published.shape == own else replace(usual, processor=None)
    is_normalised = mean is not None or std is not None
    if pixels and is_normalised:
        raise InvalidInput("--pixels names a mean and a std; give either that or them.")
    if pixels or (is_normalised and usual.source != "given"):
        usual = replace(usual.in_range(pixels or "0..1"), source="given")
    return replace(
        usual,
        shape=own,
        fit=fit or usual.fit,
        mean=_numbers(mean, usual.mean),
        std=_numbers(std, usual.std),
        invert=invert,
        transpose=transpose,
        finds_objects=True,
    )


def batch_in(given: Any) -> Floats:
    """From a tensor or array of one input, with or without a batch axis, or of a batch."""
    if not isinstance(given, Tensor | np.ndarray) or not 1 <= given.ndim <= 4 or not len(given):
        raise InvalidInput(
            "example_input must be a tensor or array of pictures as the model takes them, "
            "such as torch.rand(1, 1, 28, 28), or torch.rand(1, 3, 32, 32) in colour."
        )
    array = given.detach().float().cpu().numpy() if isinstance(given, Tensor) else given
    array = array.reshape(_unflattened(array.shape))
    if array.ndim > 2 and array.shape[-1] in (1, 3) and array.shape[-3] not in (1, 3):
        array = np.moveaxis(array, -1, -3)  # As Keras has it.
    if array.ndim == 3 and len(array) not in (1, 3) and array.shape[2] != 3:
        array = array[:, None]  # A batch of grey pictures.
    batch = np.array(array[(None,) * (4 - array.ndim)], np.float32)
    if not np.isfinite(batch).all():
        raise InvalidInput("example_input holds NaN or infinity.")
    return batch


def custom_model(
    module: nn.Module,
    spec: InputSpec,
    classes: Sequence[str] | None = None,
    trained: bool = True,
    examples: Sequence[Example] = (),
    output: str | None = None,
    data: Data | None = None,
    checkpoints: Checkpoints | None = None,
    is_multi_label: bool = False,
    warn: Callable[[str], None] = tell,
) -> Model:
    """Takes `module` over: it is moved to the CPU, in float32 and evaluation mode."""
    own = [*examples, *(data.spread(5) if data else ())]
    if data and not own:
        data.load(0)  # It says why.
    if spec.source == "assumed" and (not data or data.is_normalised):
        spec = _as_shown_by(own, spec, is_labelled=bool(data and data.has_labels))
        if data:
            data.spec = spec
    first = next(iter(samples_for(spec, own).values()))
    signed = spec.is_signed or any(one.tensor.min() < 0 for one in own)
    is_multi_label |= bool(data and data.is_multi_label)
    example = first.fitted(spec, None, None).tensor
    open_module = partial(adapted, example, signed, output, classes, is_multi_label)
    opened = open_module(module)
    is_picture = ending.is_picture(opened.network.output)
    count = 0 if is_picture else max(2, math.prod(opened.network.output.shape))
    given = classes if classes is None or isinstance(classes, Numbered) else [*map(str, classes)]
    require_count(given, opened.network.output.shape[0] if is_picture else count)
    named = None if is_picture else given
    names: Sequence[str] = named or [str(index) for index in range(count)]
    if data:
        data.is_multi_label = opened.network.is_multi_label
        data.match(named, count)
        settle(data, opened.network, not (checkpoints and checkpoints.has_not_begun))
        names, spec = data.classes, data.spec or spec
    elif isinstance(named, Numbered) and named.numbers[0] == 1 and count > 9:
        warn(
            "the names are taken in the order of their numbers. ImageFolder would have "
            "had 1, 10, 11 and so on; with --data, the labels decide."
        )
    spec, note = (spec, "") if data else by_digits(spec, opened.network, names)
    network = opened.network.for_inputs(signed or spec.is_signed, example)
    model = Model(
        ID, opened.title, network, spec, names, trained=trained, examples=examples, data=data
    )
    model.mask_classes = given if is_picture else None
    if len(opened.sizes) > 1:
        model.outputs, model.output = opened.sizes, opened.output
    if checkpoints:
        checkpoints.attach(
            model,
            lambda one: open_module(one).network.for_inputs(network.input.signed, example),
        )
    for warning in filter(None, [RangeNote(note), *warnings_about(model)]):
        warn(warning)
    return model


def _as_shown_by(examples: Sequence[Example], spec: InputSpec, is_labelled: bool) -> InputSpec:
    """Inputs that come as the network takes them show its range. Noise of 0–1 shows nothing."""
    low = min((one.tensor.min() for one in examples), default=0)
    high = max((one.tensor.max() for one in examples), default=0)
    shown: Range | None = None
    if low >= 0 and 20 < high <= 255:
        shown = "0..255"
    elif low >= 0 and high <= 1 and is_labelled:
        shown = "0..1"
    elif -1 <= low < -0.9 and (0.9 < high <= 1 or (low == -1 and high <= 1)):
        shown = "-1..1"
    return replace(spec.in_range(shown), source="data") if shown else spec


def require_count(classes: Sequence[str] | None, count: int) -> None:
    if classes is not None and len(classes) != count:
        raise InvalidInput(
            f"The model tells {count:,} classes apart, but there are {len(classes):,} class names."
        )


def _unflattened(shape: Sequence[int]) -> tuple[int, ...]:
    """784 values, or rows of them, as squares."""
    *batch, last = shape
    side = math.isqrt(max(0, last))
    is_flat = len(batch) < 2 and batch != [last] and side >= 14 and side * side == last
    return (*(batch or [1]), 1, side, side) if is_flat else tuple(shape)


def _numbers(given: Any, default: tuple[float, ...]) -> tuple[float, ...]:
    try:
        return tuple(np.asarray(default if given is None else given, float).ravel().tolist())
    except (TypeError, ValueError) as error:
        raise InvalidInput("mean and std must be numbers, or lists of them.") from error
