"""The API's flat records of a layer and of a working, gathered from the operations' own."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field, create_model

from convscope.arrays import Vector
from convscope.maths.window import Cells, Region
from convscope.network.graph import Described, Layer
from convscope.network.ops import OPERATIONS

_BY_KIND = {operation.model_fields["kind"].default: operation for operation in OPERATIONS}


class _Measured(Layer):
    typical_peak: float
    """Its largest magnitude on a typical sample, but for any few maps far beyond the rest."""
    weight_peak: float | None = None
    """The largest magnitude among its weights."""
    shared: bool | None = None
    """True if its weights are those of an earlier layer."""
    per_class: bool | None = None
    """True if it has one unit for each class."""


class _Working(Described):
    kind: str
    value: float
    """The unit's value, exactly as in `activations`."""
    inputs: Vector | list[list[float | None]] | list[list[Vector]]
    """The numbers that it read. Padding is 0 where it counts, and otherwise null."""
    reads: list[Cells]
    """Where `inputs` came from, for each source read."""
    region: Region | None
    """Its receptive field; null if that is all padding."""


def _gathered(name: str, base: type[BaseModel], own: Callable[[Any], type[BaseModel]]) -> Any:
    """`base`, and as optional fields those that `own` finds for each operation."""
    fields: dict[str, Any] = {"kind": (Literal[tuple(_BY_KIND)], ...)}
    for operation in OPERATIONS:
        for key, field in own(operation).model_fields.items():
            if key not in base.model_fields and not field.exclude:
                kinds = [kind for kind, one in _BY_KIND.items() if key in own(one).model_fields]
                about = f"For {', '.join(kinds)}. {field.description or ''}".strip()
                annotation: Any = field.annotation
                fields[key] = (annotation | None, Field(None, description=about))
    about = "A field that does not apply to the layer's kind is left out."
    return create_model(name, __base__=base, __doc__=about, **fields)


if TYPE_CHECKING:
    LayerDescription = Any
    Working = _Working
else:
    LayerDescription = _gathered("LayerDescription", _Measured, lambda operation: operation)
    Working = _gathered("Working", _Working, lambda operation: operation.Terms)
