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


_PLAIN: dict[str, Kind] = {
    "relu": "relu",
    "add": "add",
    "cat": "concat",
    "concat": "concat",
    "softmax": "softmax",
}
_RESHAPES = {"flatten", "view", "reshape"}

# Each function's parameters, in order, as far as they matter here.
_PARAMETERS = {
    "conv2d": ("input", "weight", "bias", "stride", "padding", "dilation"),
    "linear": ("input", "weight", "bias"),
    "batch_norm": ("input", "running_mean", "running_var", "weight", "bias"),
    "max_pool2d": ("input", "kernel_size", "stride", "padding", "dilation"),
    "avg_pool2d": ("input", "kernel_size", "stride", "padding"),
}


def function_name(function: Callable[..., Any]) -> str:
    """The same name for `x + y`, `x.add_(y)` and `torch.add(x, y)`."""
    name: str = function.__name__.strip("_")
    return "add" if name in ("iadd", "radd") else name


def recognise(
    name: str, args: Sequence[Any], kwargs: Mapping[str, Any], result: Tensor
) -> Operation:
    """Describe one call. Anything unknown is of kind "other", and still has its output shown."""
    given = dict(zip(_PARAMETERS.get(name, ()), args, strict=False)) | dict(kwargs)
    weight, bias = given.get("weight"), given.get("bias")
    match name:
        case "conv2d":
            size = given["weight"].shape[2:]
            return Operation("conv", _window(size, 1, given), weight=weight, bias=bias)
        case "linear":
            return Operation("linear", weight=weight, bias=bias)
        case "batch_norm":
            return Operation("batchnorm", weight=weight, bias=bias)
        case "max_pool2d" | "avg_pool2d":
            size = given["kernel_size"]
            window = _window(size, size, given)
            return Operation("pool", window, "max" if name == "max_pool2d" else "average")
    if name in _RESHAPES and result.ndim == 2:
        return Operation("flatten")
    return Operation(_PLAIN.get(name, "other"))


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
