"""The size and cost of each layer in a stack, from the layers' settings alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, TypeAdapter, ValidationError, WrapValidator
from pydantic_core.core_schema import ValidatorFunctionWrapHandler

from convscope import limits
from convscope.errors import InvalidInput, InvalidLayer, cause_of, explain, quoted
from convscope.maths.arguments import as_pair, dimensions
from convscope.maths.pooling import pooling_window
from convscope.maths.sliding_window import NamedPadding, SlidingWindow
from convscope.maths.window import Pair, Window
from convscope.strict import Strict
from convscope.wording import Clause, _, counted


def _or_else(advice: str) -> WrapValidator:
    """One sentence for a union, where pydantic would complain once for each member."""

    def validate(given: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(given)
        except ValidationError as error:
            raise ValueError(f"use {advice}, not {quoted(given)}") from error

    return WrapValidator(validate)


_Count: TypeAlias = Annotated[int, Field(ge=1, le=limits.SIZE, strict=True)]
_Border: TypeAlias = Annotated[int, Field(ge=0, le=limits.SIZE, strict=True)]
_FROM_1, _FROM_0 = (f"a whole number from {n} to {limits.SIZE:,}, or two of them" for n in (1, 0))

Sizes: TypeAlias = Annotated[_Count | tuple[_Count, _Count], _or_else(_FROM_1)]
Borders: TypeAlias = Annotated[_Border | tuple[_Border, _Border], _or_else(_FROM_0)]
Paddings: TypeAlias = Annotated[Borders | NamedPadding, _or_else(f"valid, same, full, {_FROM_0}")]
PoolSizes: TypeAlias = Annotated[Sizes | Literal["global"], _or_else(f"global, {_FROM_1}")]


@dataclass(frozen=True)
class LayerCost:
    """`weight_count` leaves biases out. `dense_weight_count` is that of a dense layer with the same
    input and output. A vector has no `receptive_field`."""

    shape: tuple[int, ...]
    weight_count: int = 0
    parameters: int = 0
    multiply_adds: int = 0
    receptive_field: Pair | None = None
    dense_weight_count: int | None = None


@dataclass(frozen=True)
class Architecture:
    layers: list[LayerCost]
    parameters: int
    multiply_adds: int


Applied: TypeAlias = tuple[LayerCost, Window]
"""What a layer's `apply` makes of its input's shape and receptive field."""


class ConvLayer(Strict):
    kind: Literal["conv"]
    filters: _Count
    kernel: Sizes
    stride: Sizes = 1
    padding: Paddings = 0
    dilation: Sizes = 1

    def apply(self, shape: tuple[int, ...], field: Window) -> Applied:
        extent, size = _extent(shape), as_pair("kernel", self.kernel)
        sliding = SlidingWindow.over(extent, size, self.stride, self.padding, self.dilation)
        field = _widened(field, sliding)
        weights, places = self.filters * shape[0] * math.prod(size), math.prod(sliding.outputs)
        cost = LayerCost(
            shape=(self.filters, *sliding.outputs),
            weight_count=weights,
            parameters=weights + self.filters,
            multiply_adds=weights * places,
            receptive_field=field.span,
            dense_weight_count=math.prod(shape) * self.filters * places,
        )
        return cost, field


class ResidualLayer(Strict):
    """relu(x + conv(relu(conv(x)))), where both convolutions keep the channels and the size."""

    kind: Literal["residual"]
    kernel: Sizes = 3
    skip: bool = Field(True, strict=True, description="If false, x is not added: a plain block.")

    def apply(self, shape: tuple[int, ...], field: Window) -> Applied:
        _extent(shape)
        conv = ConvLayer(kind="conv", filters=shape[0], kernel=self.kernel, padding="same")
        one, field = conv.apply(shape, conv.apply(shape, field)[1])
        doubled = (2 * n for n in (one.weight_count, one.parameters, one.multiply_adds))
        weights, parameters, steps = doubled
        return LayerCost(shape, weights, parameters, steps, field.span), field


class PoolLayer(Strict):
    kind: Literal["pool"]
    size: PoolSizes
    stride: Sizes | None = Field(None, description="By default, `size`.")
    padding: Borders = 0

    def apply(self, shape: tuple[int, ...], field: Window) -> Applied:
        sliding = pooling_window(_extent(shape), self.size, self.stride, self.padding)
        field = _widened(field, sliding)
        return LayerCost((shape[0], *sliding.outputs), receptive_field=field.span), field


class LinearLayer(Strict):
    kind: Literal["linear"]
    units: _Count

    def apply(self, shape: tuple[int, ...], field: Window) -> Applied:
        if len(shape) > 1:
            raise InvalidInput(
                _("Its input is %(shape)s; put a flatten before it.", shape=dimensions(shape))
            )
        weights = shape[0] * self.units
        return LayerCost((self.units,), weights, weights + self.units, weights), field


class BatchNormLayer(Strict):
    """A scale and a shift for each channel or unit. Its running statistics are no parameters."""

    kind: Literal["batchnorm"]

    def apply(self, shape: tuple[int, ...], field: Window) -> Applied:
        span = field.span if len(shape) > 1 else None
        return LayerCost(shape, shape[0], 2 * shape[0], receptive_field=span), field


class PlainLayer(Strict):
    kind: Literal["relu", "flatten"]

    def apply(self, shape: tuple[int, ...], field: Window) -> Applied:
        if self.kind == "flatten" or len(shape) == 1:
            return LayerCost((math.prod(shape),)), field
        return LayerCost(shape, receptive_field=field.span), field


StackLayer: TypeAlias = Annotated[
    ConvLayer | ResidualLayer | PoolLayer | LinearLayer | BatchNormLayer | PlainLayer,
    Field(discriminator="kind"),
]
Shape: TypeAlias = tuple[_Count, _Count, _Count]

_LAYER: TypeAdapter[StackLayer] = TypeAdapter(StackLayer)
_SHAPE: TypeAdapter[Shape] = TypeAdapter(Shape)


def architecture(input: Sequence[int], layers: Sequence[Mapping[str, Any]]) -> Architecture:
    """What each of `layers` makes of a C×H×W `input`, and what it costs.

    A layer is a mapping such as `{"kind": "conv", "filters": 6, "kernel": 5}`. The first that is
    not valid raises `InvalidLayer`.
    """
    try:
        shape: tuple[int, ...] = _SHAPE.validate_python(input)
    except ValidationError as error:
        raise InvalidInput(
            _(
                "input must be [channels, rows, columns], each from 1 to %(most)s.",
                most=counted(limits.SIZE),
            )
        ) from error
    costs, field = [], Window()
    for index, given in enumerate(layers):
        name = _("Layer %(index)s", index=index)
        try:
            layer = _settings(given)
            name = _("Layer %(index)s (%(kind)s)", index=index, kind=layer.kind)
            cost, field = layer.apply(shape, field)
        except InvalidInput as error:
            reason = Clause.of(error.args[0])
            raise InvalidLayer(
                _("%(label)s: %(reason)s", label=name, reason=reason), index
            ) from error
        costs.append(cost)
        shape = cost.shape
    return Architecture(
        costs, sum(cost.parameters for cost in costs), sum(cost.multiply_adds for cost in costs)
    )


def _settings(given: Mapping[str, Any]) -> StackLayer:
    try:
        return _LAYER.validate_python(given)
    except ValidationError as error:
        first = cause_of(error)
        if not first["loc"]:
            raise InvalidInput(
                _("kind must be conv, pool, residual, batchnorm, relu, flatten or linear.")
            ) from error
        first["loc"] = first["loc"][1:]
        raise InvalidInput(explain(first)) from error


def _extent(shape: tuple[int, ...]) -> Pair:
    if len(shape) == 1:
        raise InvalidInput(_("It needs maps, but its input is flat; move it before the flatten."))
    return shape[1], shape[2]


def _widened(field: Window, sliding: SlidingWindow) -> Window:
    field = field.then(sliding.window)
    if max(field.span) > limits.SIZE**2:
        raise InvalidInput(
            _("Its receptive field is wider than %(most)s pixels.", most=counted(limits.SIZE**2))
        )
    return field
