"""A network as it is being read: its layers, and how the file's tensors lie in them.

A layer holds its maps channels-first, whatever the file's order is. A `Value` relates the two, so a
transpose in the file is only noted, and makes no layer.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from torch import Tensor

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, quoted
from convscope.maths.arguments import dimensions
from convscope.network import functions
from convscope.network.graph import Shape

Layout: TypeAlias = tuple[int | None, ...]
"""For each axis of a layer, the file's axis. None is one of size 1 that the file lacks."""

CHANNELS_FIRST: Layout = (1, 2, 3)
CHANNELS_LAST: Layout = (3, 1, 2)

_numbers = count()


class Unsupported(Exception):
    """Its text goes on from the name of a layer, as in "is a Lambda"."""


@contextmanager
def reading(name: object, advice: str) -> Iterator[None]:
    """Puts the layer's name into a refusal."""
    try:
        yield
    except Unsupported as error:
        raise InvalidInput(f"its layer {quoted(name)} {error}; {advice}.") from error
    except InvalidInput:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InvalidInput(
            f"the settings or weights of its layer {quoted(name)} do not fit the layer before it; "
            "check any --input-shape and --weights, or save the model again."
        ) from error


@dataclass(eq=False)
class Node:
    """One layer: `function(*sources, **arguments)`. The input has no function."""

    function: Callable[..., Tensor] | None
    sources: Sequence["Node"]
    shape: Shape
    """Without the batch axis."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """Of the arrays, `weight` and `bias` are learned."""
    terms: int = 1
    """How many numbers a unit reads."""
    name: str | None = None
    group: tuple[str, ...] = ()
    stem: str | None = None
    """What it does, in a word, if its function's name does not say."""
    number: int = field(default_factory=lambda: next(_numbers))

    def __post_init__(self) -> None:
        self.shape = tuple(map(int, self.shape))
        if min(self.shape) < 1:
            raise ValueError("A layer is empty.")
        require_small(self.shape)


def require_small(shape: Sequence[int]) -> None:
    is_wide = len(shape) == 3 and max(shape[1:]) > limits.MODEL_SIDE
    if is_wide or math.prod(shape) > limits.MODEL_VALUES:
        raise TooLarge(
            f"it has a layer of {dimensions(tuple(shape))} values, and the limits are "
            f"{limits.MODEL_VALUES:,} values and {limits.MODEL_SIDE:,} rows or columns."
        )


@dataclass(frozen=True)
class Value:
    """A tensor of the file, for one picture."""

    node: Node
    shape: Shape
    """The file's, with a batch axis of 1."""
    layout: Layout

    @property
    def strides(self) -> list[int]:
        """For each of the file's axes, the step in the layer's storage."""
        own = dict(zip(self.layout, _plain_strides(self.node.shape), strict=True))
        return [own.get(axis, 0) for axis in range(len(self.shape))]

    def axis(self, given: int) -> int:
        """One that may be counted from the end."""
        return range(len(self.shape))[given]

    def then(self, function: Callable[..., Tensor], **arguments: Any) -> "Value":
        """Through a layer that keeps its shape."""
        return self.held_by(Node(function, [self.node], self.node.shape, arguments))

    def held_by(self, node: Node) -> "Value":
        """A later layer with the same layout."""
        sizes = dict(zip(self.layout, node.shape, strict=True))
        return Value(node, tuple(sizes.get(i, 1) for i in range(len(self.shape))), self.layout)


def label(value: Value, name: str, group: tuple[str, ...]) -> Value:
    """Names its layer, unless that has a name, and after it any layers that were made for it."""
    waiting = [(value.node, name)]
    while waiting:
        node, own = waiting.pop()
        if node.name is None:
            node.name, node.group = own, group
            waiting += [(one, f"{name}_{stem_of(one)}") for one in node.sources]
    return value


def stem_of(node: Node) -> str:
    return node.stem or getattr(node.function, "__name__", "").strip("_")


def arranged(value: Value, layout: Layout) -> Value:
    """In a layer that has just these axes. It is a new one only if it has to be."""
    shape = tuple(1 if axis is None else value.shape[axis] for axis in layout)
    if math.prod(shape) != math.prod(value.shape):
        raise ValueError("The layout leaves out an axis.")
    strides = [0 if axis is None else value.strides[axis] for axis in layout]
    return Value(_view(value.node, shape, 0, strides), value.shape, layout)


def having(value: Value, *axes: int) -> Value:
    """In a layer that has these of the file's axes, even where their size is 1."""
    missing = [axis for axis in axes if axis not in value.layout]
    filled = [missing.pop(0) if axis is None and missing else axis for axis in value.layout]
    return arranged(value, (*missing, *filled))


def leading(value: Value, axis: int) -> Value:
    """In a layer whose channels are this axis."""
    value = having(value, axis)
    return arranged(value, (axis, *(other for other in value.layout if other != axis)))


def as_maps(value: Value, is_last: bool) -> Value:
    if len(value.shape) != 4:
        raise Unsupported(f"works on {len(value.shape) - 2} dimensions, not on a picture's two")
    return arranged(value, CHANNELS_LAST if is_last else CHANNELS_FIRST)


def transposed(value: Value, order: Sequence[int]) -> Value:
    if sorted(order) != list(range(len(value.shape))):
        raise ValueError("It is no order of the axes.")
    layout = tuple(None if axis is None else order.index(axis) for axis in value.layout)
    return Value(value.node, tuple(value.shape[axis] for axis in order), layout)


def reshaped(value: Value, wanted: Sequence[int], is_last: bool = False) -> Value:
    """One size may be −1. `is_last` says where new maps have their channels."""
    shape = np.broadcast_to(False, value.shape).reshape(wanted).shape
    old, new = long_axes(value.shape), long_axes(shape)
    if [value.shape[axis] for axis in old] == [shape[axis] for axis in new]:
        return _relabelled(value, shape, dict(zip(old, new, strict=True)))
    usual = tuple(range(int(shape[0] == 1), len(shape)))
    layout = CHANNELS_LAST if is_last and usual == CHANNELS_FIRST else usual
    sizes, strides = (
        [own[axis] for axis in layout if axis is not None] for own in (shape, _plain_strides(shape))
    )
    return Value(_view(_in_order(value), tuple(sizes), 0, strides), shape, layout)


def with_rank(value: Value, rank: int) -> Value:
    """With further axes of size 1 before its own, as in broadcasting."""
    return reshaped(value, (1,) * (rank - len(value.shape)) + value.shape)


def flattened(value: Value) -> Value:
    return arranged(reshaped(value, (1, -1)), (1,))


def sliced(value: Value, parts: dict[int, slice]) -> Value:
    """By axis. The steps are positive."""
    kept = [range(size)[parts.get(axis, slice(None))] for axis, size in enumerate(value.shape)]
    if not all(kept) or min(one.step for one in kept) < 0:
        raise Unsupported("takes nothing of its input, or takes it backwards")
    offset = sum(one.start * stride for one, stride in zip(kept, value.strides, strict=True))
    shape = tuple(1 if axis is None else len(kept[axis]) for axis in value.layout)
    strides = [0 if a is None else kept[a].step * value.strides[a] for a in value.layout]
    return value.held_by(_view(value.node, shape, offset, strides))


def expanded(value: Value, wanted: Sequence[int]) -> Value:
    """Repeated along its axes of size 1, as in broadcasting."""
    shape = np.broadcast_shapes(value.shape, tuple(wanted))
    value = having(with_rank(value, len(shape)), *long_axes(shape))
    sizes = tuple(1 if axis is None else shape[axis] for axis in value.layout)
    steps = zip(value.node.shape, _plain_strides(value.node.shape), strict=True)
    return value.held_by(_view(value.node, sizes, 0, [step * (size > 1) for size, step in steps]))


def constant_for(value: Value, constant: Any) -> np.ndarray:
    """One that the file broadcasts against the value, with the axes of the value's layer."""
    array = np.asarray(constant, np.float32)
    array = array.reshape((1,) * (len(value.shape) - array.ndim) + array.shape)
    if np.broadcast_shapes(array.shape, value.shape) != value.shape:
        raise Unsupported("spreads its input over a larger constant")
    own = [axis for axis in value.layout if axis is not None]
    ordered = np.moveaxis(array, own, range(len(own)))
    return ordered.reshape([1 if axis is None else array.shape[axis] for axis in value.layout])


def _relabelled(value: Value, shape: Shape, moved: dict[int, int]) -> Value:
    """Only axes of size 1 come or go."""
    spare = [axis for axis in range(1, len(shape)) if shape[axis] == 1]
    if len(spare) != value.node.shape.count(1):
        spare = []
    layout = tuple(
        moved[axis] if axis in moved else spare.pop(0) if spare else None for axis in value.layout
    )
    return Value(value.node, shape, layout)


def _in_order(value: Value) -> Node:
    """A layer that stores the values in the file's order."""
    axes = long_axes(value.shape)
    is_stored_so = [axis for axis in value.layout if axis in axes] == axes
    turned = [axis for axis in (*value.layout[1:], value.layout[0]) if axis in axes]
    if not is_stored_so and len(value.layout) == 3 and turned == axes:
        return Node(
            functions.flatten_channels_last, [value.node], (math.prod(value.shape),), stem="flatten"
        )
    return value.node if is_stored_so else arranged(value, tuple(axes)).node


def _view(node: Node, shape: Shape, offset: int, strides: Sequence[int]) -> Node:
    size, plain = math.prod(node.shape), _plain_strides(shape)
    if math.prod(shape) == size and all(strides[i] == plain[i] for i in long_axes(shape)):
        if node.function is _flatten and node.sources[0].shape == shape:
            return node.sources[0]
        if shape == node.shape:
            return node
        if len(shape) == 1:
            return Node(_flatten, [node], shape)
    arguments = {"size": size, "shape": shape, "offset": offset, "strides": tuple(strides)}
    return Node(functions.rearrange, [node], shape, arguments, stem="reshape")


def _flatten(batch: Tensor) -> Tensor:
    return batch.flatten(1)


def long_axes(shape: Shape) -> list[int]:
    return [axis for axis, size in enumerate(shape) if size > 1]


def _plain_strides(shape: Shape) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
