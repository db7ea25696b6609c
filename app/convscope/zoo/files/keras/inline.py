"""Arithmetic that is written between layers, as `x / 255` and `preprocess_input(x)` are.

Keras saves each such step as a layer. None of them holds code: it names an operation.
"""

from typing import Any

import numpy as np

from convscope.errors import quoted
from convscope.zoo.files import operations, values
from convscope.zoo.files.keras import activations
from convscope.zoo.files.keras.config import KerasLayer
from convscope.zoo.files.values import Unsupported, Value

_WRAPPERS = ("TFOpLambda", "SlicingOpLambda", "TensorFlowOpLayer")
_RULES = {
    **dict.fromkeys(("add", "addv2", "biasadd"), "add"),
    **dict.fromkeys(("sub", "subtract"), "subtract"),
    **dict.fromkeys(("mul", "multiply"), "multiply"),
    **dict.fromkeys(("divide", "truediv", "truedivide", "realdiv"), "divide"),
    "maximum": "maximum",
    "minimum": "minimum",
}
_REDUCTIONS = {"mean": "mean", "reducemean": "mean", "max": "amax", "reducemax": "amax"}
_OTHERS = ("getitem", "stack", "concat", "concatenate", "cast", "relu", "relu6", "sigmoid", "tanh")


def operation_of(layer: KerasLayer) -> str | None:
    """In lower case, without underscores. None if it is an ordinary layer."""
    if layer.kind in _WRAPPERS:
        written = layer.settings.get("function") or layer.settings["node_def"]["op"]
    elif "trainable" not in layer.settings and layer.calls and "." not in layer.kind:
        written = layer.kind  # One of keras.ops.
    else:
        return None
    name = written.rpartition(".")[2].replace("_", "").lower()
    if name in (*_RULES, *_REDUCTIONS, *_OTHERS):
        return str(name)
    if layer.kind in _WRAPPERS:
        raise Unsupported(f"is the operation {quoted(written)}, which convscope does not know")
    return None


def computed(layer: KerasLayer, name: str, args: list[Any], kwargs: dict[str, Any]) -> Value:
    given = layer.settings | kwargs
    if layer.kind == "TensorFlowOpLayer":
        args = list(args[0]) if isinstance(args[0], list) else args
        for place, constant in sorted((layer.settings.get("constants") or {}).items()):
            args.insert(int(place), constant)
    x, *rest = *args, *(kwargs[key] for key in ("y", "bias", "slice_spec") if key in kwargs)
    if name in _RULES:
        is_first = given.get("data_format") == "NCHW"
        rest = [np.reshape(rest[0], (-1, 1, 1))] if is_first else rest
        operands = x if isinstance(x, list) and not rest else [x, *rest]
        own = [one if isinstance(one, Value) else np.array(one, float) for one in operands]
        return operations.merged(_RULES[name], own)
    if name in _REDUCTIONS:
        axes = np.ravel(rest[0] if rest else given["axis"]).tolist()
        keeps = given.get("keepdims") or given.get("node_def", {}).get("attr", {}).get("keep_dims")
        return operations.reduced(x, axes, _REDUCTIONS[name], keeps in (True, {"b": True}))
    match name:
        case "getitem":
            return _indexed(x, rest[0] if isinstance(rest[0], list) else rest)
        case "stack":
            shape = np.expand_dims(np.broadcast_to(False, x[0].shape), given["axis"]).shape
            return operations.joined([values.reshaped(one, shape) for one in x], given["axis"])
        case "concat" | "concatenate":
            return operations.joined(x, given["axis"])
        case "cast" if "float" not in str(given.get("dtype")):
            raise Unsupported("turns its input into whole numbers")
    return activations.activated(x, "linear" if name == "cast" else name, True)


def _indexed(value: Value, key: list[Any]) -> Value:
    """As NumPy takes slices, whole numbers and new axes."""
    if any(isinstance(part, list) for part in key):
        raise Unsupported("picks values by a list of indices")
    shape = np.broadcast_to(False, value.shape)[tuple(key)].shape
    key = [part for part in key if part is not None]
    if ... in key:
        at, count = key.index(...), len(value.shape) - len(key) + 1
        key = [*key[:at], *[slice(None)] * count, *key[at + 1 :]]
    parts = [part if isinstance(part, slice) else slice(part, part + 1 or None) for part in key]
    return values.reshaped(operations.part_of(value, dict(enumerate(parts))), shape)
