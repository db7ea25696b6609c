"""Operations of Keras and ONNX that take several calls in torch. Each is traced as one layer.

One that has the name of a torch function takes the same arguments first, so that the same
operation recognises both. `padding` lies above and on the left, and `end` below and on the right.
"""

import math
from collections.abc import Callable
from functools import reduce, wraps
from typing import ParamSpec

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import handle_torch_function, has_torch_function

from convscope.maths.window import Pair
from convscope.network.graph import Shape

Parameters = ParamSpec("Parameters")


def _one_call(function: Callable[Parameters, Tensor]) -> Callable[Parameters, Tensor]:
    @wraps(function)
    def traced(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Tensor:
        if has_torch_function(args):
            made: Tensor = handle_torch_function(traced, args, *args, **kwargs)
            return made
        return function(*args, **kwargs)

    return traced


def _padded(maps: Tensor, padding: Pair, end: Pair, fill: float = 0) -> Tensor:
    return functional.pad(maps, (padding[1], end[1], padding[0], end[0]), value=fill)


@_one_call
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Pair,
    padding: Pair,
    dilation: Pair,
    groups: int,
    end: Pair,
) -> Tensor:
    if padding != end:
        input, padding = _padded(input, padding, end), (0, 0)
    return functional.conv2d(input, weight, bias, stride, padding, dilation, groups)


@_one_call
def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Pair,
    padding: Pair,
    dilation: Pair,
    groups: int,
    end: Pair,
) -> Tensor:
    """The padding is cut off the result. Where it is negative, cells are added."""
    whole = functional.conv_transpose2d(input, weight, None, stride, 0, 0, groups, dilation)
    cut = _padded(whole, (-padding[0], -padding[1]), (-end[0], -end[1]))
    return cut if bias is None else cut + bias[:, None, None]


@_one_call
def max_pool2d(
    input: Tensor, kernel_size: Pair, stride: Pair, padding: Pair, dilation: Pair, end: Pair
) -> Tensor:
    padded = _padded(input, padding, end, -math.inf) if any(padding + end) else input
    return functional.max_pool2d(padded, kernel_size, stride, 0, dilation)


@_one_call
def avg_pool2d(
    input: Tensor,
    kernel_size: Pair,
    stride: Pair,
    padding: Pair,
    end: Pair,
    count_include_pad: bool,
) -> Tensor:
    """Padding that counts is as wide at the end as at the start. Any more is left out."""
    counted = _padded(torch.ones_like(input[:1, :1]), padding, padding, float(count_include_pad))
    counted = _padded(counted, (0, 0), (end[0] - padding[0], end[1] - padding[1]))
    totals, counts = (
        functional.avg_pool2d(maps, kernel_size, stride, divisor_override=1)
        for maps in (_padded(input, padding, end), counted)
    )
    return totals / counts


@_one_call
def linear(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """It also takes maps of one cell each, as `softmax` does."""
    return functional.linear(input.flatten(1), weight, bias)


@_one_call
def softmax(input: Tensor) -> Tensor:
    return input.flatten(1).softmax(1)


@_one_call
def flatten_channels_last(input: Tensor) -> Tensor:
    return input.permute(0, 2, 3, 1).flatten(1)


@_one_call
def rearrange(input: Tensor, size: int, shape: Shape, offset: int, strides: Shape) -> Tensor:
    """A view of each input's `size` values. `offset` and `strides` count in storage order."""
    rows = input.reshape(len(input), size).contiguous()
    start = int(rows.storage_offset()) + offset
    return rows.as_strided((len(rows), *shape), (size, *strides), start)


@_one_call
def resize(input: Tensor, rows: Tensor, columns: Tensor, mode: str) -> Tensor:
    """Each matrix says how much each new row or column takes of each old one."""
    return rows @ input @ columns.T


@_one_call
def rescale(input: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    """Each has one number, or one for each channel."""
    return input * _by_channel(scale, input) + _by_channel(shift, input)


@_one_call
def layer_norm_over(
    input: Tensor, axes: Shape, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    """`axes` leave out the batch's, and the weights have those axes alone."""
    own, last = [axis + 1 for axis in axes], list(range(-len(axes), 0))
    moved = input.movedim(own, last)
    return functional.layer_norm(moved, moved.shape[last[0] :], weight, bias, eps).movedim(
        last, own
    )


@_one_call
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """The slopes may differ along further axes than the channels."""
    return torch.where(input > 0, input, input * _by_channel(weight, input))


@_one_call
def clipped_relu(
    input: Tensor, negative_slope: float, max_value: float, threshold: float
) -> Tensor:
    below = negative_slope * (input - threshold)
    return torch.where(input > threshold, input.clamp(max=max_value), below)


@_one_call
def hard_sigmoid(input: Tensor, alpha: float, beta: float) -> Tensor:
    return (alpha * input + beta).clamp(0, 1)


@_one_call
def step(input: Tensor, threshold: float) -> Tensor:
    """Unlike a comparison it has a gradient, which is 0."""
    return (input - threshold).sign().relu()


@_one_call
def total(*inputs: Tensor) -> Tensor:
    return reduce(torch.add, inputs)


@_one_call
def average(*inputs: Tensor) -> Tensor:
    return reduce(torch.add, inputs) / len(inputs)


@_one_call
def product(*inputs: Tensor) -> Tensor:
    return reduce(torch.mul, inputs)


@_one_call
def maximum(*inputs: Tensor) -> Tensor:
    return torch.stack(torch.broadcast_tensors(*inputs)).amax(0)  # type: ignore[no-untyped-call]


@_one_call
def minimum(*inputs: Tensor) -> Tensor:
    return torch.stack(torch.broadcast_tensors(*inputs)).amin(0)  # type: ignore[no-untyped-call]


def _by_channel(numbers: Tensor, batch: Tensor) -> Tensor:
    return numbers.reshape(*numbers.shape, *(1,) * (batch.ndim - 1 - numbers.ndim))
