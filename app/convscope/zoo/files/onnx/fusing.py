"""Making one layer again of what an exporter has written as several nodes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

from convscope.network import functions
from convscope.zoo.files import operations
from convscope.zoo.files.onnx.nodes import OnnxNode
from convscope.zoo.files.values import CHANNELS_FIRST, Value, constant_for

_BIASED = (functions.conv2d, functions.conv_transpose2d, functions.linear, functional.group_norm)


def fused(node: OnnxNode, only_reads: Callable[[Value], bool]) -> Value | None:
    """A layer that does the work of this node and of the one before it, if there is one.

    `only_reads` says whether nothing else reads a value.
    """
    layers = [one for one in node.inputs if isinstance(one, Value)]
    constants = [one for one in node.inputs if isinstance(one, np.ndarray)]
    if node.kind == "Mul" and len(layers) == 2:
        return _gated(layers[0], layers[1], only_reads) or _gated(layers[1], layers[0], only_reads)
    if node.kind == "Reshape":
        return _group_norm(node.x, node.constant(1).tolist())
    if node.kind not in ("Add", "Mul") or len(constants) != 1 or not only_reads(layers[0]):
        return None
    (value,), earlier = layers, layers[0].node
    if np.broadcast_shapes(constants[0].shape, value.shape) != value.shape:
        return None
    own, channels = constant_for(value, constants[0]), earlier.shape[0]
    if not own.size == len(own) == channels or earlier.arguments.get("bias") is not None:
        return None
    if node.kind == "Add" and earlier.function in _BIASED:
        weight = earlier.arguments["weight"]
        return _with(
            value, {"bias": own.ravel(), "weight": np.ones(channels) if weight is None else weight}
        )
    if node.kind == "Mul" and earlier.function is functional.group_norm:
        return (
            _with(value, {"weight": own.ravel()}) if earlier.arguments["weight"] is None else None
        )
    return None


def _with(value: Value, arguments: Mapping[str, np.ndarray]) -> Value:
    return value.held_by(replace(value.node, arguments=value.node.arguments | dict(arguments)))


def _gated(value: Value, gate: Value, only_reads: Callable[[Value], bool]) -> Value | None:
    """SiLU is x times its own sigmoid, and hardswish is x times its own hard sigmoid."""
    if list(gate.node.sources) != [value.node] or gate.layout != value.layout:
        return None
    function, given = gate.node.function, [*gate.node.arguments.values()]
    if function is functions.hard_sigmoid and np.allclose(given, [1 / 6, 0.5]) and only_reads(gate):
        return value.then(functional.hardswish)
    return value.then(functional.silu) if function is torch.sigmoid and only_reads(gate) else None


def _group_norm(value: Value, shape: list[int]) -> Value | None:
    """PyTorch gives each group a row, normalises the rows, and restores the shape."""
    norm = value.node
    if norm.function is not functional.group_norm or len(norm.shape) != 2:
        return None
    rows, given = norm.sources[0], norm.arguments
    if rows.function is not functions.rearrange or rows.arguments["strides"] != (norm.shape[1], 1):
        return None
    maps = rows.sources[0]
    is_plain = (given["weight"] == 1).all() and not given["bias"].any()
    if not is_plain or len(shape) != 4 or tuple(shape[1:]) != maps.shape or value.layout != (1, 2):
        return None
    source = Value(maps, (1, *maps.shape), CHANNELS_FIRST)
    return operations.group_norm(source, 1, norm.shape[0], [None, None], given["eps"])
