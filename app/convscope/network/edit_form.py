"""An edit as a request states it."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from convscope import limits
from convscope.errors import TooLarge
from convscope.strict import Strict, at_most, number


class Edit(Strict):
    """Either `off`, or a new `weight` and perhaps `bias`."""

    layer: str = Field(description="A convolution or a dense layer.")
    filter: int = Field(strict=True, description="One of its filters or units.")
    off: bool = Field(False, strict=True, description="Zeroes its weights and bias.")
    weight: list[Any] | None = Field(None, description="In the shape that the filter has.")
    bias: float | None = number(-limits.TENSOR_VALUE, limits.TENSOR_VALUE, default=None)

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        sets = self.weight is not None or self.bias is not None
        if (self.off and sets) or not (sets or "off" in self.model_fields_set):
            raise ValueError('Give either "off": true, or a new weight or bias')
        return self


def _too_many() -> TooLarge:
    return TooLarge(f"A request may have {limits.EDITS:,} edits at most.")


Edits = Annotated[
    list[Edit], Field(fail_fast=True, max_length=limits.EDITS), at_most(limits.EDITS, _too_many)
]
