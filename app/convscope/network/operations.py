"""What each torch function means: its kind, its window and its weights."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from convscope.maths.terms import Mode
from convscope.maths.window import Pair, Window, bins
from convscope.network.graph import Kind, Shape


@dataclass(frozen=True)
class Operation:
    kind: Kind
    window: Window | None = None
    mode: Mode | None = None
    weight: Tensor | None = None
    bias: Tensor | None = None
    groups: int | None = None
    counts_padding: bool = False
    statistics: tuple[Tensor, Tensor, float] | None = None
    """Batch norm's running mean and variance, and its epsilon."""

    formula: str | None = None
    cellwise: bool = False


# Each function's parameters, in order, as far as they matter here.
_PARAMETERS = {
    name: listed.split()
    for names, listed in {
        "conv2d": "input weight bias stride padding dilation groups",
        "linear conv1d conv3d conv_transpose2d prelu": "input weight bias",
        "batch_norm": "input running_mean running_var weight bias training momentum eps",
        "max_pool2d": "input kernel_size stride padding dilation",
        "avg_pool2d": "input kernel_size stride padding ceil_mode count_include_pad "
        "divisor_override",
        "cat concat concatenate": "tensors dim",
        "softmax log_softmax mean amax": "input dim",
        "leaky_relu": "input negative_slope",
        "elu": "input alpha",
        "hardtanh": "input min_val max_val",
    }.items()
    for name in names.split()
}

FORMULAS = {
    "tanh": "tanh(x)",
    "sigmoid": "1 / (1 + exp(-x))",
    "silu": "x / (1 + exp(-x))",
    "gelu": "x * (1 + erf(x / sqrt(2))) / 2",
    "leaky_relu": "max(0, x) + {negative_slope:g} * min(0, x)",
    "elu": "max(0, x) + {alpha:g} * (exp(min(0, x)) - 1)",
    "relu6": "min(max(x, 0), 6)",
    "hardtanh": "min(max(x, {min_val:g}), {max_val:g})",
    "hardswish": "x * min(max(x + 3, 0), 6) / 6",
}
_DEFAULTS = {"negative_slope": 0.01, "alpha": 1, "min_val": -1, "max_val": 1}

_LEARNED = ("weight", "bias")
_RESHAPES = {"flatten", "view", "reshape", "squeeze"}
_COPIES = {"clone", "contiguous", "detach", "data", "to", "float", "cpu", "type", "type_as"}
# Of these, nothing is known but that no cell affects another.
_CELLWISE = {
    *("add", "sub", "mul", "div", "truediv", "neg", "abs", "pow", "sqrt", "exp", "log", "clamp"),
    *("clip", "dropout", "dropout2d", "prelu", "selu", "mish", "softplus", "hardsigmoid"),
    *FORMULAS,
}
_IN_PLACE_OR_REFLECTED = {
    side + name: name for side in "ir" for name in ("add", "sub", "mul", "div", "truediv", "pow")
}


def function_name(function: Callable[..., Any]) -> str:
    """The same name for `x + y`, `x.add_(y)` and `torch.add(x, y)`."""
    if function is torch.batch_norm:  # Its parameters come in another order than usual.
        return "torch_batch_norm"
    # A property such as `x.data` arrives as its getter.
    named = getattr(function, "__self__", None) if function.__name__ == "__get__" else function
    name: str = getattr(named, "__name__", "property").strip("_")
    return _IN_PLACE_OR_REFLECTED.get(name, name)


def shape_of(tensor: Tensor) -> Shape:
    """Without the batch axis, which `squeeze` may have dropped already."""
    has_batch = tensor.ndim > 1 and len(tensor) == 1
    return tuple(tensor.shape[1:] if has_batch else tensor.shape) or (1,)


def only_copies(name: str, source: Tensor, result: Tensor) -> bool:
    """Whether the result is its source over again, and so no layer of its own."""
    is_alike = (shape_of(source), source.dtype) == (shape_of(result), result.dtype)
    return is_alike and name in _COPIES | _RESHAPES | {"unsqueeze", "cat"}


def recognise(
    name: str, args: Sequence[Any], kwargs: Mapping[str, Any], result: Tensor, read: list[Shape]
) -> Operation:
    """Describe one call, which took layers of the shapes `read`.

    Anything whose working would not add up is of kind "other", and still has its output shown.
    """
    given = dict(zip(_PARAMETERS.get(name, ()), args, strict=False)) | dict(kwargs)
    is_alone, shape = len(read) == 1, shape_of(result)
    learned: dict[str, Any] = {key: given.get(key) if is_alone else None for key in _LEARNED}
    reads_maps = is_alone and len(read[0]) == 3
    is_vector, keeps_shape = len(shape) == 1, set(read) == {shape}
    dim = given.get("dim", given.get("axis"))
    along_channels = dim in (result.ndim - len(shape), -len(shape))
    mode: Mode = "max" if "max" in name else "average"
    match name:
        case "conv2d" if reads_maps:
            window = _window(given["weight"].shape[2:], 1, given)
            return Operation("conv", window, groups=given.get("groups", 1), **learned)
        case "linear" if is_alone and is_vector and given["weight"].ndim == 2:
            return Operation("linear", **learned)
        case "batch_norm" if is_alone and not given.get("training") and len(result) == 1:
            statistics = given["running_mean"], given["running_var"], given.get("eps", 1e-5)
            return Operation("batchnorm", statistics=statistics, cellwise=True, **learned)
        case "max_pool2d" | "avg_pool2d" if reads_maps and not given.get("divisor_override"):
            size = given["kernel_size"]
            counts = mode == "average" and given.get("count_include_pad", True)
            return Operation("pool", _window(size, size, given), mode, counts_padding=counts)
        case "adaptive_max_pool2d" | "adaptive_avg_pool2d" if reads_maps:
            return Operation("pool", bins(_both(read[0][1:]), _both(shape[1:])), mode)
        case "mean" | "amax" if reads_maps and _is_over_each_map(dim, given.get("input")):
            return Operation("pool", bins(_both(read[0][1:]), (1, 1)), mode)
        case "relu":
            return Operation("relu", cellwise=True)
        case _ if name in FORMULAS and given.get("approximate", "none") == "none":
            formula = FORMULAS[name].format_map(_DEFAULTS | given)
            return Operation("activation", formula=formula, cellwise=True)
        case "add" if read == [shape] * 2 and "alpha" not in given:
            return Operation("add", cellwise=True)
        case "cat" | "concat" | "concatenate" if along_channels:
            is_whole = sum(one[0] for one in read) == shape[0]
            return Operation("concat" if is_whole else "other")
        case "softmax" | "log_softmax" if is_vector and (along_channels or dim is None):
            return Operation("softmax" if name == "softmax" else "logsoftmax")
        case _ if name in _RESHAPES and is_vector:
            return Operation("flatten")
    return Operation("other", cellwise=name in _CELLWISE and keeps_shape, **learned)


def _is_over_each_map(dim: Any, maps: Any) -> bool:
    return isinstance(dim, Sequence) and {axis % maps.ndim - maps.ndim for axis in dim} == {-2, -1}


def _window(size: Any, usual_stride: Any, given: Mapping[str, Any]) -> Window:
    window = Window(
        size=_both(size),
        stride=_both(given.get("stride") or usual_stride),
        dilation=_both(given.get("dilation", 1)),
    )
    padding = given.get("padding", 0)
    if padding == "same":
        padding = [(span - 1) // 2 for span in window.span]
    return replace(window, padding=_both(0 if padding == "valid" else padding))


def _both(size: int | Sequence[int]) -> Pair:
    first, last = (size[0], size[-1]) if isinstance(size, Sequence) else (size, size)
    return int(first), int(last)
