"""What an operation is given to look at, and what every operation has in common."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Self

from convscope.maths.window import Window
from convscope.network.graph import MAPS, Layer, Reach, Shape, Tokens


@dataclass(frozen=True)
class Call:
    """One call of a torch function, which read layers and made one tensor."""

    function: str
    """The same for `x + y`, `x.add_(y)` and `torch.add(x, y)`."""
    sources: Sequence[Layer]
    shape: Shape
    """That of the result, without its batch axis."""
    graph: Mapping[str, Layer]
    """The layers so far."""
    name: Callable[[str, bool], tuple[str, tuple[str, ...]]]
    """From a stem, and whether the layer has weights, to its name and group."""
    has_batch: bool = True
    """False if the result's batch axis has been dropped, or has grown."""
    args: Sequence[Any] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    parameters: int = 0
    """How many learned numbers its arguments hold."""
    is_buffer: Callable[[Any], bool] = lambda _argument: False
    """Whether the module holds an argument as fixed numbers, which it does not learn."""
    is_layer: Callable[[Any], bool] = lambda _argument: False
    """Whether an argument is one of the sources."""
    view: Callable[[], tuple[int, tuple[int, ...]] | None] = lambda: None
    """If the result is a view of its source, its offset and strides in the source's own order."""
    again: Callable[..., Any] = lambda: None
    """The function itself, to try on other arguments."""

    def arguments(self, names: str) -> dict[str, Any]:
        """By name. `names` are those of the function's first parameters, in order."""
        return dict(zip(names.split(), self.args, strict=False)) | dict(self.kwargs)

    @property
    def source(self) -> Layer:
        return self.sources[0]

    @property
    def reads_one(self) -> bool:
        return len(self.sources) == 1

    @property
    def reads_maps(self) -> bool:
        return self.reads_one and self.source.axes == MAPS

    @property
    def keeps_shape(self) -> bool:
        return all(source.shape == self.shape for source in self.sources)

    @property
    def any_signed(self) -> bool:
        return any(source.signed for source in self.sources)

    @property
    def dim(self) -> Any:
        """The second argument of `cat`, `softmax` or `mean`."""
        given = self.arguments("input dim")
        return given.get("dim", given.get("axis"))

    @property
    def is_along_channels(self) -> bool:
        return self.dim in (int(self.has_batch), -len(self.shape))

    def field_through(self, window: Window | None = None) -> Window | None:
        """The receptive field of a unit that reads its own place, or this window."""
        fields = [source.field for source in self.sources if source.field]
        if len(fields) < len(self.sources):
            return None
        joined = reduce(Window.joined, fields)
        return joined.then(window) if window else joined


class Operation(Layer):
    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        """The layer, if the call is of this operation and its working would add up."""
        return None

    @classmethod
    def of(cls, call: Call, **own: Any) -> Self:
        """A layer with these fields. Unless they say otherwise, a unit may read anything."""
        shape, sources = own.get("shape", call.shape), call.sources
        fields: dict[str, Any] = {
            "sources": [source.name for source in sources],
            "source_shapes": [source.shape for source in sources],
            "shape": shape,
            "axes": call.source.axes,
            "depth": 1 + max(source.depth for source in sources),
            "parameters": call.parameters,
            "dense_parameters": (sum(math.prod(s.shape) for s in sources) + 1) * math.prod(shape),
            "signed": True,
            "cellwise": False,
            "reads": [[Reach() for _ in source.shape] for source in sources],
        }
        if own.get("cellwise"):
            fields["reads"] = [[Reach(axis=axis) for axis in range(len(shape))]] * len(sources)
            fields["field"] = call.field_through()
        fields |= own
        if tokens := own.get("tokens") or _tokens_through(sources, fields["reads"], shape):
            axes = {one.axis for one in tokens}
            fields["axes"] = ["token" if axis in axes else "index" for axis in range(len(shape))]
            fields["tokens"] = tokens
        if (weight := own.get("weight")) is not None:
            fields["weight_shape"] = weight.shape
            given = (one for one in (weight, own["bias"]) if one is not None)
            fields["parameters"] = sum(one.numel() for one in given if not call.is_buffer(one))
        if fields.get("field"):
            fields["receptive_field"] = fields["field"].span
        stem = own.get("function") or cls.model_fields["kind"].default
        name, group = call.name(stem, weight is not None or fields["parameters"] > 0)
        return cls(name=name, group=group, **fields)


def along_last(rank: int) -> list[Reach]:
    """A unit reads its own index on each axis, but all of the last."""
    return [Reach(axis=axis) if axis < rank - 1 else Reach() for axis in range(rank)]


def broadcast(call: Call) -> list[list[Reach]] | None:
    """A unit reads its own place in each source or, on an axis of one index, that index."""
    if any(len(source.shape) != len(call.shape) for source in call.sources):
        return None
    return [
        [Reach(axis=axis) if size > 1 else Reach() for axis, size in enumerate(source.shape)]
        for source in call.sources
    ]


def shortest(tensor: Any) -> list[float]:
    """As the shortest decimals that are the same float32, which halves their length in JSON."""
    return [float(str(value)) for value in tensor.float().numpy(force=True)]


def _tokens_through(
    sources: Sequence[Layer], reads: list[list[Reach]], shape: Shape
) -> list[Tokens]:
    """An axis stays one of tokens if each unit reads its own token, and all patches are left."""
    found = {}
    for source, reaches in zip(sources, reads, strict=True):
        for tokens in source.tokens or ():
            reach = reaches[tokens.axis]
            if reach.axis is None or reach.taps:
                continue
            first = tokens.first - (reach.offset or 0)
            if 0 <= first <= shape[reach.axis] - tokens.rows * tokens.columns:
                found[reach.axis] = tokens.model_copy(update={"axis": reach.axis, "first": first})
    return [found[axis] for axis in sorted(found)]
