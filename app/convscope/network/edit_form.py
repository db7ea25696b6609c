"""An edit as a request states it."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from convscope import limits
from convscope.strict import Strict


class Edit(Strict):
    """Either `off`, or a new `weight` and perhaps `bias`."""

    layer: str = Field(description="A convolution or a dense layer.")
    filter: int = Field(strict=True, description="One of its filters or units.")
    off: bool = Field(False, strict=True, description="Zeroes its weights and bias.")
    weight: list[Any] | None = Field(None, description="In the shape that the filter has.")
    bias: float | None = Field(
        None, ge=-limits.TENSOR_VALUE, le=limits.TENSOR_VALUE, strict=True, allow_inf_nan=False
    )

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        sets = self.weight is not None or self.bias is not None
        if (self.off and sets) or not (sets or "off" in self.model_fields_set):
            raise ValueError('Give either "off": true, or a new weight or bias')
        return self


Edits = Annotated[list[Edit], Field(fail_fast=True, max_length=limits.EDITS)]
