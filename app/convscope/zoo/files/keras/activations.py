"""Keras's activations, as layers of their own or named within another layer."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from convscope.errors import quoted
from convscope.network import functions
from convscope.zoo.files import operations
from convscope.zoo.files.values import Unsupported, Value

_PLAIN: dict[str, Callable[..., Tensor]] = {
    **{
        name: getattr(functional, name)
        for name in (
            *("relu", "relu6", "elu", "selu", "celu", "gelu", "silu", "mish"),
            *("softplus", "softsign"),
        )
    },
    "swish": functional.silu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "exponential": torch.exp,
    "hard_tanh": functional.hardtanh,
    "hard_silu": functional.hardswish,
    "hard_swish": functional.hardswish,
}
LAYERS = ("Activation", "ReLU", "LeakyReLU", "ThresholdedReLU", "ELU", "Softmax")


def name_of(activation: Any) -> str:
    """That of a function, or the class of a layer that is used as one."""
    match activation:
        case {"class_name": "function", "config": str(name), **rest}:
            package = str(rest.get("module")).partition(".")[0]
            is_known = package in ("builtins", "keras", "tf_keras", "tensorflow", "torch")
            return name.removesuffix("_v2") if is_known else f"{package}.{name}"
        case {"class_name": str(kind)}:
            return kind
    return str(activation or "linear").removesuffix("_v2")


def activated(value: Value, activation: Any, is_keras_3: bool) -> Value:
    name = name_of(activation)
    if name in _PLAIN:
        return value.then(_PLAIN[name])
    if name in LAYERS:
        settings = activation.get("config", {}) if isinstance(activation, dict) else {}
        return by_layer(value, name, settings, is_keras_3)
    match name:
        case "linear":
            return value
        case "softmax" | "log_softmax":
            return operations.softmax(value, -1, name == "log_softmax")
        case "leaky_relu":
            return value.then(functional.leaky_relu, negative_slope=0.2)
        case "hard_sigmoid" if is_keras_3:
            return value.then(functional.hardsigmoid)
        case "hard_sigmoid":
            return value.then(functions.hard_sigmoid, alpha=0.2, beta=0.5)
    raise Unsupported(f"has the activation {quoted(name)}, which convscope does not know")


def by_layer(value: Value, kind: str, settings: dict[str, Any], is_keras_3: bool) -> Value:
    match kind:
        case "Activation":
            return activated(value, settings["activation"], is_keras_3)
        case "Softmax":
            axis, *more = np.ravel(settings.get("axis", -1)).tolist()
            if more:
                raise Unsupported("takes a softmax over several axes")
            return operations.softmax(value, axis)
        case "ELU":
            return value.then(functional.elu, alpha=float(settings.get("alpha", 1)))
        case "LeakyReLU":
            return _relu(value, settings.get("negative_slope", settings.get("alpha", 0.3)), None, 0)
        case "ThresholdedReLU":
            return _relu(value, 0, None, settings.get("theta", 1))
    limits = (settings.get("max_value"), settings.get("threshold", 0))
    return _relu(value, settings.get("negative_slope", 0), *limits)


def _relu(value: Value, slope: float, most: float | None, threshold: float) -> Value:
    high = operations.LARGEST if most is None else float(most)
    if not threshold and not slope:
        return operations.clipped(value, 0, high)
    if not threshold and most is None:
        return value.then(functional.leaky_relu, negative_slope=float(slope))
    return value.then(
        functions.clipped_relu,
        negative_slope=float(slope),
        max_value=high,
        threshold=float(threshold),
    )
