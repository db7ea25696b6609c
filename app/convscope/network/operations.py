"""What each torch function means: its kind, its window and its weights."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from torch import Tensor

from convscope.maths.window import Pair, Window
from convscope.network.graph import Kind


@dataclass(frozen=True)
class Operation:
    kind: Kind
    window: Window | None = None
    mode: Literal["max", "average"] | None = None
    weight: Tensor | None = None
    bias: Tensor | None = None
    groups: int | None = None
    counts_padding: bool = False
    statistics: tuple[Tensor, Tensor, float] | None = None
    """Batch norm's running mean and variance, and its epsilon."""


# Each function's parameters, in order, as far as they matter here.
_PARAMETERS = {
    name: names.split()
    for name, names in {
        "conv2d": "input weight bias stride padding dilation groups",
        "linear": "input weight bias",
        "batch_norm": "input running_mean running_var weight bias training momentum eps",
        "max_pool2d": "input kernel_size stride padding dilation",
        "avg_pool2d": "input kernel_size stride padding ceil_mode count_include_pad "
        "divisor_override",
        "cat": "tensors dim",
        "concat": "tensors dim",
        "softmax": "input dim",
    }.items()
}


def function_name(function: Callable[..., Any]) -> str:
    """The same name for `x + y`, `x.add_(y)` and `torch.add(x, y)`."""
    name: str = function.__name__.strip("_")
    return "add" if name in ("iadd", "radd") else name


def recognise(
    name: str, args: Sequence[Any], kwargs: Mapping[str, Any], result: Tensor, read: list[Tensor]
) -> Operation:
    """Describe one call, which took the layers `read`.

    Anything whose working would not add up is of kind "other", and still has its output shown.
    """
    given = dict(zip(_PARAMETERS.get(name, ()), args, strict=False)) | dict(kwargs)
    learned: dict[str, Any] = {"weight": given.get("weight"), "bias": given.get("bias")}
    is_alone, is_vector = len(read) == 1, result.ndim == 2
    along_channels = given.get("dim", given.get("axis")) in (1, 1 - result.ndim)
    match name:
        case "conv2d" if is_alone:
            window = _window(given["weight"].shape[2:], 1, given)
            return Operation("conv", window, groups=given.get("groups", 1), **learned)
        case "linear" if is_alone and is_vector:
            return Operation("linear", **learned)
        case "batch_norm" if not given.get("training"):
            statistics = given["running_mean"], given["running_var"], given.get("eps", 1e-5)
            return Operation("batchnorm", statistics=statistics, **learned)
        case "max_pool2d":
            size = given["kernel_size"]
            return Operation("pool", _window(size, size, given), "max")
        case "avg_pool2d" if not given.get("divisor_override"):
            size, counts = given["kernel_size"], given.get("count_include_pad", True)
            return Operation("pool", _window(size, size, given), "average", counts_padding=counts)
        case "relu":
            return Operation("relu")
        case "add" if [t.shape for t in read] == [result.shape] * 2 and "alpha" not in given:
            return Operation("add")
        case "cat" | "concat" if along_channels and len(given["tensors"]) == len(read):
            return Operation("concat")
        case "softmax" if is_vector and (along_channels or given.get("dim") is None):
            return Operation("softmax")
        case "flatten" | "view" | "reshape" if is_vector and len(result) == 1:
            return Operation("flatten")
        case "conv2d" | "linear" | "batch_norm" if is_alone:
            return Operation("other", **learned)
    return Operation("other")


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
    return (size, size) if isinstance(size, int) else (size[0], size[-1])
