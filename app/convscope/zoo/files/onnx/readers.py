"""What each ONNX operator does to a tensor that depends on the picture."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor
from torch.nn import functional

from convscope.network import functions
from convscope.zoo.files import operations, values, windows
from convscope.zoo.files.onnx.nodes import OnnxNode
from convscope.zoo.files.resizing import Resizing, resized
from convscope.zoo.files.values import Unsupported, Value
from convscope.zoo.files.windows import Sliding, pair

Reader: TypeAlias = Callable[[OnnxNode], Value | list[Value]]

FLOATS = (TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.BFLOAT16, TensorProto.DOUBLE)


def _maps(node: OnnxNode) -> Value:
    return values.as_maps(node.x, is_last=False)


def _window(node: OnnxNode, size: Any) -> Sliding:
    maps, pads, auto = _maps(node), node.get("pads", [0] * 4), node.get("auto_pad", "NOTSET")
    window = Sliding(pair(size), pair(node.get("strides", 1)), pair(node.get("dilations", 1)))
    if auto.startswith("SAME"):
        return window.same(maps, auto == "SAME_LOWER")
    return (
        window if auto == "VALID" else replace(window, padding=pair(pads[:2]), end=pair(pads[2:]))
    )


def _convolution(node: OnnxNode) -> Value:
    maps, weight = _maps(node), node.constant(1)
    window = _window(node, weight.shape[2:])
    return windows.convolution(maps, weight, node.optional(2), window, node.get("group", 1))


def _transposed(node: OnnxNode) -> Value:
    maps, weight, auto = _maps(node), node.constant(1), node.get("auto_pad", "NOTSET")
    window, extra = _window(node, weight.shape[2:]), node.get("output_padding", 0)
    sides = node.get("output_shape")
    if not sides and auto.startswith("SAME"):
        sides = np.multiply(maps.node.shape[1:], window.stride).tolist()
    if sides:
        total = windows.stamped_sides(maps, window) + extra - sides[-2:]
        window = window.padded_by(np.maximum(total, 0), auto != "SAME_UPPER")
        extra = np.subtract(extra, np.minimum(total, 0) * bool(node.get("output_shape")))
    window = replace(window, end=pair(np.subtract(window.end, extra)))
    return windows.transposed_convolution(
        maps, weight, node.optional(2), window, node.get("group", 1)
    )


def _pooling(node: OnnxNode) -> Value:
    size, shape = node.attributes["kernel_shape"], node.x.shape
    if size[1:] == [1, 1] and not any(node.get("pads", ())) and max(node.get("strides", [1])) == 1:
        # PyTorch's local response norm averages along the channels of a volume.
        rows = values.reshaped(node.x, (*shape[:3], -1))
        own = replace(node, inputs=[rows], attributes={"kernel_shape": size[:2]})
        return values.reshaped(_pooling(own), (*shape[:2], -1, *shape[3:]))
    maps, is_max = _maps(node), node.kind == "MaxPool"
    given = _window(node, node.attributes["kernel_shape"])
    window = given.rounded_up(maps) if node.get("ceil_mode") else given
    counts_padding = bool(node.get("count_include_pad"))
    if counts_padding and given.padding != given.end:  # A pool counts only even padding.
        maps = windows.padding(maps, [(0, 0), *zip(given.padding, given.end, strict=True)])
        window = replace(window, padding=(0, 0), end=pair(np.subtract(window.end, given.end)))
    return windows.pooling(maps, window, is_max, counts_padding)


def _dense(node: OnnxNode) -> Value:
    x, weight, bias = node.x, node.constant(1), node.optional(2)
    x = values.transposed(x, (1, 0)) if node.get("transA") else x
    weight = weight if node.get("transB") else weight.T
    if (alpha := node.get("alpha", 1)) != 1:
        weight = weight * alpha
    if bias is not None:
        bias = np.broadcast_to(bias.ravel() * node.get("beta", 1), len(weight))
    return operations.dense(x, weight, bias)


def _batch_norm(node: OnnxNode) -> Value:
    x, _scale, _shift, mean, variance = node.operands
    if isinstance(mean, Value) and isinstance(variance, Value):  # It is tf2onnx's layer norm.
        shape = (1, -1, *(1,) * (len(x.shape) - 2))
        spread = operations.rescaled(variance, 1, node.get("epsilon", 1e-5)).then(torch.sqrt)
        x = operations.merged("subtract", [x, values.reshaped(mean, shape)])
        x = operations.merged("divide", [x, values.reshaped(spread, shape)])
        return operations.rescaled(x, *(node.constant(i).reshape(shape) for i in (1, 2)))
    statistics = [node.constant(place) for place in (1, 2, 3, 4)]
    return operations.batch_norm(node.x, 1, statistics, node.get("epsilon", 1e-5))


def _group_norm(node: OnnxNode) -> Value:
    """In opset 18, the scale and the shift have a number for each group."""
    channels = node.x.shape[1]
    learned = [np.repeat(one, channels // one.size) for one in map(node.constant, (1, 2))]
    groups, epsilon = node.get("num_groups", channels), node.get("epsilon", 1e-5)
    return operations.group_norm(node.x, 1, groups, learned, epsilon)


def _layer_norm(node: OnnxNode) -> Value:
    axes = range(node.x.axis(node.get("axis", -1)), len(node.x.shape))
    shape = node.x.shape[axes[0] :]
    learned = [
        one if one is None else np.broadcast_to(one, shape) for one in map(node.optional, (1, 2))
    ]
    return operations.layer_norm(node.x, axes, learned, node.get("epsilon", 1e-5))


def _response_norm(node: OnnxNode) -> Value:
    size = node.attributes["size"]
    if size % 2 == 0 or not 0 < size < 100:
        raise Unsupported(f"normalises over {size} channels")
    own = {"alpha": node.get("alpha", 1e-4), "beta": node.get("beta", 0.75)}
    return _maps(node).then(functional.local_response_norm, size=size, k=node.get("bias", 1), **own)


def _softmax(node: OnnxNode) -> Value:
    """Until opset 13, it takes all the axes from its own on as one."""
    x, is_log = node.x, node.kind == "LogSoftmax"
    axis = x.axis(node.get("axis", -1 if node.opset >= 13 else 1))
    if node.opset >= 13 or math.prod(x.shape[axis + 1 :]) == 1:
        return operations.softmax(x, axis, is_log)
    rows = values.reshaped(x, (*x.shape[:axis], -1))
    return values.reshaped(operations.softmax(rows, -1, is_log), x.shape, node.is_last)


def _reshaped(node: OnnxNode, shape: list[int]) -> Value:
    value = values.reshaped(node.x, shape, node.is_last)
    return values.flattened(value) if len(shape) == 2 and value.shape[0] == 1 else value


def _reshape(node: OnnxNode) -> Value:
    shape = [size or node.x.shape[axis] for axis, size in enumerate(node.constant(1).tolist())]
    return _reshaped(node, _for_one(node, shape))


def _for_one(node: OnnxNode, shape: list[int]) -> list[int]:
    """A shape in the file may hold the size of the batch that it was exported with."""
    return [1, *shape[1:]] if shape[:1] == [node.batch] and len(shape) > 1 else shape


def _tile(node: OnnxNode) -> Value:
    x = node.x
    for axis, count in enumerate(node.constant(1).tolist()):
        if count > 64:
            raise Unsupported(f"repeats its input {count:,} times")
        x = operations.joined([x] * count, axis) if count != 1 else x
    return x


def _squeeze(node: OnnxNode) -> Value:
    blank, axes = np.broadcast_to(False, node.x.shape), node.setting("axes", 1)
    own = None if axes is None else tuple(np.ravel(axes))
    made = np.expand_dims(blank, own or ()) if node.kind == "Unsqueeze" else blank.squeeze(own)
    return values.reshaped(node.x, made.shape)


def _slice(node: OnnxNode) -> Value:
    starts, ends = node.setting("starts", 1), node.setting("ends", 2)
    axes, steps = node.setting("axes", 3, range(len(ends))), node.setting("", 4, [1] * len(ends))
    parts = zip(map(node.x.axis, axes), map(slice, starts, ends, steps), strict=True)
    return operations.part_of(node.x, dict(parts))


def _split(node: OnnxNode) -> list[Value]:
    axis = node.x.axis(node.get("axis", 0))
    count = node.attributes["outputs"]
    sizes = node.setting("split", 1) or [math.ceil(node.x.shape[axis] / count)] * count
    ends = np.cumsum(sizes).tolist()
    return [values.sliced(node.x, {axis: part}) for part in map(slice, [0, *ends], ends)]


def _gather(node: OnnxNode) -> Value:
    x, indices = node.x, node.constant(1)
    axis = x.axis(node.get("axis", 0))
    if indices.size > 4:
        raise Unsupported("picks many values by their indices")
    parts = [values.sliced(x, {axis: slice(i, i + 1 or None)}) for i in indices.ravel().tolist()]
    shape = (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :])
    return values.reshaped(operations.joined(parts, axis), shape)


def _pad(node: OnnxNode) -> Value:
    x, pads = node.x, node.setting("pads", 1)
    axes = [*map(x.axis, node.setting("axes", 3, range(len(x.shape))))]
    sides = dict(zip(axes, zip(pads[: len(axes)], pads[len(axes) :], strict=True), strict=True))
    cuts = {axis: slice(max(-a, 0), min(b, 0) or None) for axis, (a, b) in sides.items()}
    x = values.having(values.sliced(x, cuts), *(axis for axis in axes if max(sides[axis]) > 0))
    own = [pair(np.maximum(sides.get(axis or 0, 0), 0)) for axis in x.layout]
    modes = {"constant": "constant", "reflect": "reflect", "edge": "replicate", "wrap": "circular"}
    fill = np.ravel(node.setting("value", 2, 0)).item()
    return windows.padding(x, own, modes[node.get("mode", "constant")], fill)


def _resize(node: OnnxNode) -> Value:
    """Before opset 11, the first new cell lies on the first old one."""
    x, mode, is_early = node.x, node.get("mode", "nearest").removeprefix("bi"), node.opset < 11
    sizes, axes = node.optional(3), [*map(x.axis, node.get("axes", range(len(x.shape))))]
    old = np.take(x.shape, axes)
    if node.get("keep_aspect_ratio_policy", "stretch") != "stretch":
        raise Unsupported("keeps the aspect ratio as it resizes")
    given = np.array(node.setting("scales", 1 if is_early else 2)) if sizes is None else sizes / old
    scales = dict.fromkeys(range(len(x.shape)), 1.0) | dict(zip(axes, given.tolist(), strict=True))
    maps = values.as_maps(x, is_last=scales[1] != 1 and x.layout[0] != 1)
    channels, *own = (axis or 0 for axis in maps.layout)
    if scales[channels] != 1:
        raise Unsupported("resizes its channels")
    rounding = "floor" if min(scales[axis] for axis in own) >= 1 else "ceil"
    how = Resizing(
        mode,
        "asymmetric" if is_early else node.get("coordinate_transformation_mode", "half_pixel"),
        rounding if is_early else node.get("nearest_mode", "round_prefer_floor"),
        node.get("cubic_coeff_a", -0.75),
        bool(node.get("exclude_outside")),
        bool(node.get("antialias")),
    )
    rounded = round if sizes is not None else lambda side: int(np.float32(side))
    sides = [rounded(x.shape[axis] * scales[axis]) for axis in own]
    return resized(maps, sides, how, [scales[axis] for axis in own])


def _reduce(node: OnnxNode) -> Value:
    x, kind = node.x, node.kind.removeprefix("Reduce")
    usual = () if node.get("noop_with_empty_axes") else range(len(x.shape))
    x = x.then(torch.pow, exponent=2) if kind == "SumSquare" else x
    function = {"Mean": "mean", "Max": "amax", "Min": "amin"}.get(kind, "sum")
    return operations.reduced(x, node.setting("axes", 1, usual), function, node.get("keepdims", 1))


def _depth_to_space(node: OnnxNode) -> Value:
    """PyTorch's PixelShuffle has the order CRD."""
    (_batch, channels, rows, columns), side = node.x.shape, node.attributes["blocksize"]
    is_crd = node.get("mode") == "CRD"
    parts = (-1, side, side) if is_crd else (side, side, -1)
    cells = values.reshaped(node.x, (1, *parts, rows, columns))
    cells = values.transposed(cells, (0, 1, 4, 2, 5, 3) if is_crd else (0, 3, 4, 1, 5, 2))
    return values.reshaped(cells, (1, channels // side**2, rows * side, columns * side))


def _where(node: OnnxNode) -> Value:
    """A truth is 1 or 0 here."""
    truths, yes, no = node.operands
    if isinstance(truths, np.ndarray) and truths.all() == truths.any():
        return values.expanded(replace(node, inputs=[yes if truths.all() else no]).x, truths.shape)
    ways = [(node.x, yes), (operations.rescaled(node.x, -1, 1), no)]
    return operations.merged("add", [operations.merged("multiply", way) for way in ways])


def _clip(node: OnnxNode) -> Value:
    low, high = node.setting("min", 1, -math.inf), node.setting("max", 2, math.inf)
    return operations.clipped(node.x, np.ravel(low).item(), np.ravel(high).item())


def _cast(node: OnnxNode) -> Value:
    if node.get("to") not in FLOATS:
        raise Unsupported("turns its input into whole numbers")
    return node.x


def _selu(node: OnnxNode) -> Value:
    alpha, gamma = node.get("alpha", 1.6732632), node.get("gamma", 1.050701)
    if np.allclose((alpha, gamma), (1.6732632, 1.050701)):
        return node.x.then(functional.selu)
    return operations.rescaled(node.x.then(functional.elu, alpha=alpha), gamma)


def _cellwise(function: Callable[..., Tensor], **names: tuple[str, Any]) -> Reader:
    """`names` has, for each of the function's parameters, the attribute and its default."""
    return lambda node: node.x.then(function, **{key: node.get(*own) for key, own in names.items()})


def _merging(rule: str) -> Reader:
    return lambda node: operations.merged(rule, node.operands)


READERS: dict[str, Reader] = {
    "Conv": _convolution,
    "ConvTranspose": _transposed,
    **dict.fromkeys(("MaxPool", "AveragePool"), _pooling),
    "GlobalMaxPool": lambda node: windows.global_pooling(_maps(node), is_max=True),
    "GlobalAveragePool": lambda node: windows.global_pooling(_maps(node), is_max=False),
    **dict.fromkeys(("Gemm", "MatMul"), _dense),
    "BatchNormalization": _batch_norm,
    **dict.fromkeys(("GroupNormalization", "InstanceNormalization"), _group_norm),
    "LayerNormalization": _layer_norm,
    "LRN": _response_norm,
    **dict.fromkeys(("Softmax", "LogSoftmax"), _softmax),
    "Flatten": lambda node: _reshaped(node, [math.prod(node.x.shape[: node.get("axis", 1)]), -1]),
    "Reshape": _reshape,
    **dict.fromkeys(("Squeeze", "Unsqueeze"), _squeeze),
    "Transpose": lambda node: values.transposed(
        node.x, node.get("perm", range(len(node.x.shape))[::-1])
    ),
    "Slice": _slice,
    "Split": _split,
    "Gather": _gather,
    "Concat": lambda node: operations.joined(node.operands, node.attributes["axis"]),
    "Pad": _pad,
    **dict.fromkeys(("Resize", "Upsample"), _resize),
    "DepthToSpace": _depth_to_space,
    "Expand": lambda node: values.expanded(node.x, _for_one(node, node.constant(1).tolist())),
    "Tile": _tile,
    **{f"Reduce{kind}": _reduce for kind in ("Mean", "Max", "Min", "Sum", "SumSquare")},
    "Greater": lambda node: node.x.then(functions.step, threshold=node.constant(1).item()),
    "Not": lambda node: operations.rescaled(node.x, -1, 1),
    "Where": _where,
    **dict.fromkeys(("Identity", "Dropout"), lambda node: node.x),
    "Cast": _cast,
    **dict.fromkeys(("Add", "Sum"), _merging("add")),
    "Sub": _merging("subtract"),
    "Mul": _merging("multiply"),
    "Div": _merging("divide"),
    "Mean": _merging("average"),
    "Max": _merging("maximum"),
    "Min": _merging("minimum"),
    "Neg": lambda node: operations.rescaled(node.x, -1),
    "Pow": lambda node: node.x.then(torch.pow, exponent=node.constant(1).item()),
    "Reciprocal": lambda node: node.x.then(torch.pow, exponent=-1),
    "Clip": _clip,
    "PRelu": lambda node: operations.prelu(node.x, node.constant(1)),
    "Selu": _selu,
    "LeakyRelu": _cellwise(functional.leaky_relu, negative_slope=("alpha", 0.01)),
    "Elu": _cellwise(functional.elu, alpha=("alpha", 1)),
    "Celu": _cellwise(functional.celu, alpha=("alpha", 1)),
    "Gelu": _cellwise(functional.gelu, approximate=("approximate", "none")),
    "HardSigmoid": _cellwise(functions.hard_sigmoid, alpha=("alpha", 0.2), beta=("beta", 0.5)),
    "ThresholdedRelu": lambda node: node.x.then(
        functions.clipped_relu,
        negative_slope=0,
        max_value=operations.LARGEST,
        threshold=node.get("alpha", 1),
    ),
    **{
        kind: _cellwise(getattr(functional, kind.lower()))
        for kind in ("Relu", "HardSwish", "Softplus", "Softsign", "Mish")
    },
    **{
        kind: _cellwise(getattr(torch, kind.lower()))
        for kind in ("Sigmoid", "Tanh", "Exp", "Log", "Sqrt", "Abs", "Erf")
    },
}
