"""The operations that have no window, for both formats. Axes and constants are the file's."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from convscope.network import functions
from convscope.zoo.files import windows
from convscope.zoo.files.values import (
    Node,
    Unsupported,
    Value,
    arranged,
    constant_for,
    expanded,
    having,
    leading,
    long_axes,
    reshaped,
    sliced,
    with_rank,
)

Operand: TypeAlias = Value | np.ndarray
LARGEST = float(np.finfo(np.float32).max)

_MERGES: dict[str, tuple[Callable[..., Tensor], Callable[..., Tensor]]] = {
    # Of two layers, and of more.
    "add": (torch.add, functions.total),
    "multiply": (torch.mul, functions.product),
    "subtract": (torch.sub, torch.sub),
    "divide": (torch.div, torch.div),
    "average": (functions.average, functions.average),
    "maximum": (functions.maximum, functions.maximum),
    "minimum": (functions.minimum, functions.minimum),
}


def dense(value: Value, weight: np.ndarray, bias: np.ndarray | None) -> Value:
    """Along the last axis. `weight` has a row for each output."""
    last, (count, inputs) = value.axis(-1), weight.shape
    if inputs != value.shape[last]:
        raise ValueError("The weights do not fit.")
    arguments = {"weight": weight, "bias": None if bias is None else bias.reshape(count)}
    shape = (*value.shape[:-1], count)
    if inputs == math.prod(value.shape):
        return Value(
            Node(functions.linear, [value.node], (count,), arguments, inputs), shape, (last,)
        )
    if len(value.layout) == 3 and value.layout[0] == last:  # On maps, it is a 1×1 convolution.
        return windows.convolution(
            value, weight[..., None, None], bias, windows.Sliding((1, 1), (1, 1))
        )
    rows = arranged(value, tuple(range(int(value.shape[0] == 1), last + 1)))
    own = (*rows.node.shape[:-1], count)
    return rows.held_by(Node(functional.linear, [rows.node], own, arguments, inputs))


def batch_norm(
    value: Value, axis: int, statistics: Sequence[np.ndarray | None], epsilon: float
) -> Value:
    """`statistics` are the scale, the shift, the mean and the variance."""
    value = leading(value, value.axis(axis))
    own = _shaped(statistics, value.node.shape[:1])
    names = ("weight", "bias", "running_mean", "running_var")
    arguments = dict(zip(names, own, strict=True))
    return value.then(functional.batch_norm, eps=max(float(epsilon), 1e-30), **arguments)


def group_norm(
    value: Value, axis: int, groups: int, learned: Sequence[np.ndarray | None], epsilon: float
) -> Value:
    value = leading(value, value.axis(axis))
    if groups < 1 or value.node.shape[0] % groups:
        raise ValueError("The groups do not divide the channels.")
    weight, bias = _affine(learned, value.node.shape[:1])
    return value.then(
        functional.group_norm, num_groups=groups, weight=weight, bias=bias, eps=float(epsilon)
    )


def layer_norm(
    value: Value, given: Sequence[int], learned: Sequence[np.ndarray | None], epsilon: float
) -> Value:
    axes = sorted(map(value.axis, given))
    value = having(value, *axes)
    order = [axes.index(axis) for axis in value.layout if axis in axes]
    weight, bias = (
        None if one is None else one.transpose(order)
        for one in _affine(learned, [value.shape[axis] for axis in axes])
    )
    own = tuple(place for place, axis in enumerate(value.layout) if axis in axes)
    return value.then(
        functions.layer_norm_over, axes=own, weight=weight, bias=bias, eps=float(epsilon)
    )


def _shaped(arrays: Sequence[np.ndarray | None], shape: Sequence[int]) -> list[np.ndarray | None]:
    return [None if one is None else one.reshape(shape) for one in arrays]


def _affine(learned: Sequence[np.ndarray | None], shape: Sequence[int]) -> list[np.ndarray | None]:
    """A layer that has a bias must have a weight too."""
    weight, bias = _shaped(learned, shape)
    return [np.ones_like(bias) if weight is None and bias is not None else weight, bias]


def softmax(value: Value, axis: int, is_log: bool = False) -> Value:
    axis = value.axis(axis)
    if value.shape[axis] == math.prod(value.shape):
        if not is_log:
            return Value(
                Node(functions.softmax, [value.node], (value.shape[axis],)), value.shape, (axis,)
            )
        value = arranged(value, (axis,))
    value = having(value, axis)
    function = functional.log_softmax if is_log else functional.softmax
    return value.then(function, dim=1 + value.layout.index(axis))


def prelu(value: Value, slopes: np.ndarray) -> Value:
    weight = constant_for(value, slopes)
    return value.then(functions.prelu, weight=weight.ravel() if _is_by_channel(weight) else weight)


def clipped(value: Value, low: float = -LARGEST, high: float = LARGEST) -> Value:
    low, high = max(float(low), -LARGEST), min(float(high), LARGEST)
    if low == 0 and high in (6, LARGEST):
        return value.then(functional.relu6 if high == 6 else functional.relu)
    return value.then(functional.hardtanh, min_val=min(low, high), max_val=high)


def rescaled(value: Value, scale: Any = 1, shift: Any = 0) -> Value:
    scales, shifts = np.broadcast_arrays(constant_for(value, scale), constant_for(value, shift))
    if not np.isfinite([scales, shifts]).all():
        raise Unsupported("has a constant that is NaN or infinite")
    if _is_by_channel(scales):
        return value.then(functions.rescale, scale=scales.ravel(), shift=shifts.ravel())
    value = value if (scales == 1).all() else value.then(_times, constant=scales)
    return value.then(_plus, constant=shifts) if shifts.any() else value


def _is_by_channel(constant: np.ndarray) -> bool:
    return constant.size == len(constant)


def _times(batch: Tensor, constant: Tensor) -> Tensor:
    return batch * constant


def _plus(batch: Tensor, constant: Tensor) -> Tensor:
    return batch + constant


def merged(rule: str, operands: Sequence[Operand]) -> Value:
    """Cell by cell, with broadcasting. Of two operands, one may be a constant."""
    rank = max(len(one.shape) for one in operands)
    values = [with_rank(one, rank) for one in operands if isinstance(one, Value)]
    if len(values) < len(operands):
        first, second = operands
        is_first = isinstance(first, Value)
        return _with_constant(rule, values[0], np.asarray(second if is_first else first), is_first)
    if len(values) == 1:
        return values[0]
    shape = np.broadcast_shapes(*(one.shape for one in values))
    largest = max(values, key=lambda one: (math.prod(one.shape), len(one.layout)))
    largest = having(largest, *long_axes(shape))
    sources = [arranged(one, largest.layout).node for one in values]
    own = np.broadcast_shapes(*(one.shape for one in sources))
    return largest.held_by(Node(_MERGES[rule][len(values) > 2], sources, own, {}, len(values)))


def _with_constant(rule: str, value: Value, constant: np.ndarray, is_first: bool) -> Value:
    value, constant = expanded(value, constant.shape), constant.astype(float)
    match rule:
        case "add":
            return rescaled(value, 1, constant)
        case "subtract":
            return rescaled(value, 1, -constant) if is_first else rescaled(value, -1, constant)
        case "multiply":
            return rescaled(value, constant)
        case "divide" if is_first:
            return rescaled(value, 1 / constant)
        case "divide":
            return rescaled(value.then(torch.pow, exponent=-1), constant)
        case "maximum" if constant.size == 1:
            return clipped(value, low=constant.item())
        case "minimum" if constant.size == 1:
            return clipped(value, high=constant.item())
    raise Unsupported(f"takes the {rule} of its input and a constant")


def joined(operands: Sequence[Operand], axis: int) -> Value:
    values = [one for one in operands if isinstance(one, Value)]
    if len(values) < len(operands):
        raise Unsupported("joins a constant to its input, as a transformer does")
    axis = values[0].axis(axis)
    if len({one.shape[:axis] + one.shape[axis + 1 :] for one in values}) > 1:
        raise ValueError("The layers do not fit together.")
    fullest = having(min(values, key=lambda one: one.layout.count(None)), axis)
    sources = [arranged(one, fullest.layout).node for one in values]
    place, shape = fullest.layout.index(axis), list(fullest.node.shape)
    shape[place] = sum(one.shape[place] for one in sources)
    node = Node(_concatenate, sources, tuple(shape), {"dim": 1 + place})
    return fullest.held_by(node) if len(values) > 1 else values[0]


def part_of(value: Value, parts: dict[int, slice]) -> Value:
    """By axis. Three channels may be reversed, as from RGB to BGR."""
    for axis, part in parts.items():
        if list(range(value.shape[axis])[part][:4]) == [2, 1, 0]:
            planes = [sliced(value, {axis: slice(i, i + 1)}) for i in (2, 1, 0)]
            return part_of(joined(planes, axis), parts | {axis: slice(None)})
    return sliced(value, parts)


def _concatenate(*batches: Tensor, dim: int) -> Tensor:
    return torch.cat(batches, dim)


def reduced(value: Value, given: Sequence[int], function: str, keeps_axes: bool) -> Value:
    """`function` is torch's name: `mean`, `amax`, `amin` or `sum`."""
    axes = {value.axis(axis) for axis in given}
    if function == "sum":  # A mean has a working.
        count = math.prod(value.shape[axis] for axis in axes)
        return rescaled(reduced(value, given, "mean", keeps_axes), count)
    made = value = having(value, *(axes - {0}))
    places = [place for place, axis in enumerate(value.layout) if axis in axes]
    if len(value.layout) == 3 and places == [1, 2] and function in ("mean", "amax"):
        made = windows.global_pooling(value, function == "amax")
    elif places:
        shape = tuple(1 if i in places else size for i, size in enumerate(value.node.shape))
        arguments = {"dim": [1 + place for place in places], "keepdim": True}
        made = value.held_by(Node(getattr(torch, function), [value.node], shape, arguments))
    left = [size for axis, size in enumerate(made.shape) if keeps_axes or axis not in axes]
    return reshaped(made, left)
