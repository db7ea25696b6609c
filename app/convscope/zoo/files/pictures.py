"""What picture a file's model takes: its shape, and any sign of the range of its pixels."""

import math
from collections.abc import Sequence

import numpy as np
from torch.nn import functional

from convscope.errors import InvalidInput
from convscope.network import functions
from convscope.pictures.ranges import Range
from convscope.zoo.files.values import (
    CHANNELS_FIRST,
    Node,
    Value,
    label,
    reshaped,
    transposed,
)

LEAST_SIDE = 8
"""Fewer numbers without a channel axis are a table's row or a series, and no picture."""


def picture_for(
    declared: Sequence[int | None], asked: Sequence[int] | None, is_last: bool | None
) -> Value:
    """The input, from the file's shape without its batch axis, in which None is a free size.

    `asked` is any --input-shape. `is_last` says where the channels are, if the file does.
    """
    if is_last is None:
        is_last = len(declared) == 3 and declared[2] in (1, 3) and declared[0] not in (1, 3)
    written = "×".join("?" if size is None else str(size) for size in declared)
    own = _channels_first(declared, is_last)
    if asked:
        wanted = _in_three(asked)
        is_flat = len(declared) == 1 and declared[0] == math.prod(wanted)
        if not is_flat and not (own and all(map(_allows, own, wanted))):
            raise InvalidInput(
                f"it takes {written} values, and --input-shape gives {','.join(map(str, asked))}; "
                "leave that out, or give the channels, rows and columns."
            )
        own = wanted
    if not own or own[0] not in (1, 3, None):
        flat = len(declared) == 1 and math.isqrt((declared[0] or 0) // 3)
        advice = "convscope shows networks that take one grey or colour picture"
        if flat >= LEAST_SIDE and 3 * flat**2 == declared[0]:
            advice = f"if that is a colour picture, give --input-shape 3,{flat},{flat}"
        raise InvalidInput(
            f"it takes {written or 'single'} values, which are no picture; {advice}."
        )
    shape = tuple(size for size in own if size)
    if len(shape) < 3:
        raise InvalidInput(
            f"it takes pictures of any size ({written}); give the one that it was trained on, "
            f"as in --input-shape {own[0] or 3},224,224."
        )
    value = Value(Node(None, [], shape, name="input"), (1, *shape), CHANNELS_FIRST)
    value = transposed(value, (0, 2, 3, 1)) if is_last else value
    if len(declared) < 3:
        value = label(reshaped(value, (1, *shape[1:]) if declared[1:] else (1, -1)), "flatten", ())
    return value


def _allows(declared: int | None, size: int) -> bool:
    return declared in (None, size)


def _in_three(asked: Sequence[int]) -> Sequence[int]:
    """Keras users may well give the channels last."""
    *_batch, first, middle, last = [1, 1, *asked]
    if len(asked) == 1 and math.isqrt(last) ** 2 == last:
        return 1, math.isqrt(last), math.isqrt(last)
    return (
        (last, first, middle) if last in (1, 3) and first not in (1, 3) else (first, middle, last)
    )


def _channels_first(declared: Sequence[int | None], is_last: bool) -> Sequence[int | None]:
    """Empty if it is no picture."""
    if len(declared) == 3:
        return [declared[2], *declared[:2]] if is_last else declared
    if len(declared) == 1 and math.isqrt(declared[0] or 1) ** 2 == declared[0]:
        declared = [math.isqrt(declared[0] or 1)] * 2
    is_picture = len(declared) == 2 and all(size is None or size >= LEAST_SIDE for size in declared)
    return [1, *declared] if is_picture else []


def range_shown_by(nodes: Sequence[Node]) -> Range | None:
    """The first layer that changes the pixels may be one that was made for their range."""
    for node in nodes:
        given = node.arguments
        if node.function is functions.rescale and given["scale"].all():
            # The pixel that it turns into 0.
            middle = np.mean(-given["shift"] / given["scale"])
            if 2 < middle < 255 or (middle <= 2 and 1 / 300 < np.abs(given["scale"]).max() < 0.05):
                return "0..255"
            return "0..1" if 0.1 < middle < 0.9 else None
        if node.function is functional.batch_norm:
            return "0..255" if 2 < given["running_mean"].mean() < 255 else None
        if "weight" in given:
            break
    return None
