"""The input of a network as JSON: its forms, their limits, and turning one into a tensor."""

import base64
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    Discriminator,
    Field,
    Tag,
    ValidationError,
    field_validator,
    model_validator,
)

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, cause_of, quoted, refusal_for
from convscope.network.edit_form import Edit, Edits
from convscope.pictures.decode import from_base64
from convscope.pictures.fit import Fit, Fitted
from convscope.pictures.photo import levels
from convscope.pictures.png import png
from convscope.pictures.raster import Affine
from convscope.pictures.strokes import PAD, Strokes, effort, require_within_limits
from convscope.pictures.transform import Transform
from convscope.strict import Strict, number
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.samples import Digit, Example, Sample

FORMS = ("strokes", "image", "pixels", "tensor", "sample")

_QUICK_SIDE = 64
_QUICK_EFFORT = 40_000
_QUICK_EDITS = 64

_STROKES = '[{"points": [[x, y], ...]}, ...]'
_NESTINGS = {
    "strokes": _STROKES,
    "retouch": _STROKES,
    "edits": '[{"layer": "conv1", "filter": 2, "off": true}, ...], or with a "weight" as lists',
    "transform": '{"dx": 2, "dy": 0, "rotate": 15, "scale": 1}',
    "pixels": "rows of grey values, [[0, 255, ...], ...]",
    "tensor": "channels of rows of numbers, C×H×W with no batch axis",
}


def _pixels_form(value: Any) -> str:
    return "rows" if isinstance(value, list) and value and isinstance(value[0], list) else "flat"


# Left to itself, pydantic would list every one of a million bad values.
_FIRST_ERROR = Field(fail_fast=True)

Greys = Annotated[list[Annotated[float, number(0, 255)]], _FIRST_ERROR]
Pixels = Annotated[
    Annotated[list[Greys], _FIRST_ERROR, Tag("rows")] | Annotated[Greys, Tag("flat")],
    Discriminator(_pixels_form),
]
TensorValue = Annotated[float, number(-limits.TENSOR_VALUE, limits.TENSOR_VALUE)]
TensorRow = Annotated[list[TensorValue], _FIRST_ERROR]
Tensor = Annotated[list[Annotated[list[TensorRow], _FIRST_ERROR]], _FIRST_ERROR]
Placement = Annotated[list[TensorValue], Field(min_length=6, max_length=6)]


@dataclass(frozen=True)
class Prepared:
    """A fitted input, and what is still to be done to it and to the network."""

    still: Fitted
    transform: Transform | None = None
    edits: Sequence[Edit] = ()


@dataclass(frozen=True)
class Upload:
    """A picture file, sent in place of the JSON."""

    data: bytes
    fit: Fit | None
    sample = None

    def is_slow(self, spec: InputSpec, samples: Mapping[str, Sample]) -> bool:
        return True

    def prepared(self, spec: InputSpec, samples: Mapping[str, Sample]) -> Prepared:
        return Prepared(spec.from_file(self.data, self.fit))


class NetworkInput(Strict):
    """Exactly one of `strokes`, `image`, `pixels`, `tensor` and `sample`."""

    strokes: Strokes | None = Field(None, description="A drawing on a 280×280 pad.")
    image: str | None = Field(None, description="A picture file, as base64 or a data URL.")
    pixels: Pixels | None = Field(
        None,
        description="Rows of grey values, 0–255 or (when none exceeds 1) 0–1. "
        "A flat list of 784 or 1,024 is a square.",
    )
    tensor: Tensor | None = Field(None, description="Exactly the network's input, C×H×W.")
    sample: str | None = Field(None, description="An id from the model's samples.")
    fit: Fit | None = Field(
        None,
        description="`ink` finds, scales and centres the ink; `crop` resizes and cuts out the "
        "centre; `none` makes the whole pad or picture the whole input. By default, the model's.",
    )
    placement: Placement | None = Field(
        None,
        description="The affine `[a, b, c, d, e, f]` from pad or picture to input pixels. "
        "Send back a prediction's to hold the frame still.",
    )
    retouch: Strokes | None = Field(
        None, description="Strokes laid over the fitted input; points and widths in input pixels."
    )
    transform: Transform | None = Field(None, description="Moves the input once it is fitted.")
    edits: Edits | None = Field(None, description="Changes to filters, for this request alone.")

    @field_validator("placement")
    @classmethod
    def _keeps_an_area(cls, placement: list[float] | None) -> list[float] | None:
        if placement and abs(Affine(*placement).determinant) < 1e-10:
            raise ValueError("It squashes the picture to a line or a point")
        return placement

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if len(given) != 1:
            found = f", not {' and '.join(given)}" if given else ""
            raise ValueError(f"Send exactly one of {', '.join(FORMS)}{found}")
        return self

    @classmethod
    def parse(cls, document: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            first = cause_of(error)
            field, *within = first["loc"] or ("",)
            if field == "pixels":  # Drop the tag that says which form was tried.
                first["loc"] = (field, *within[1:])
            is_nested_wrongly = first["type"] in ("list_type", "tuple_type", "model_type") or (
                first["type"] == "float_type" and isinstance(first["input"], list)
            )
            if is_nested_wrongly and field in _NESTINGS:
                raise InvalidInput(f"{field}: send it as {_NESTINGS[str(field)]}.") from error
            raise refusal_for(first) from error

    def is_slow(self, spec: InputSpec, samples: Mapping[str, Sample]) -> bool:
        """Whether fitting it, or making its edits, may take more than a few milliseconds."""
        row = self.pixels[0] if self.pixels else None
        fineness = PAD / max(spec.size)
        return (
            self.image is not None
            or (
                self.sample is not None
                and not isinstance(samples.get(self.sample), Digit | Example)
            )
            or (isinstance(row, list) and max(len(self.pixels or ()), len(row)) > _QUICK_SIDE)
            or effort(self.strokes or ()) + fineness * effort(self.retouch or ()) > _QUICK_EFFORT
            or bool(self.placement and not Affine(*self.placement).is_upright)
            or len(self.edits or ()) > _QUICK_EDITS
        )

    def prepared(self, spec: InputSpec, samples: Mapping[str, Sample]) -> Prepared:
        require_within_limits([*(self.strokes or ()), *(self.retouch or ())])
        fitted = self._untouched(spec, samples)
        still = spec.retouched(fitted, self.retouch) if self.retouch else fitted
        return Prepared(still, self.transform, self.edits or ())

    def _untouched(self, spec: InputSpec, samples: Mapping[str, Sample]) -> Fitted:
        placement = Affine(*self.placement) if self.placement else None
        how = (self.fit, placement)
        if self.strokes is not None:
            return spec.from_strokes(self.strokes, *how)
        if self.image is not None:
            return spec.from_file(from_base64(self.image), *how)
        if self.pixels is not None:
            return spec.from_pixels(_grid(self.pixels), *how)
        if self.tensor is not None:
            if self.fit not in (None, "none") or placement not in (None, Affine()):
                raise InvalidInput("A tensor is used as it is; leave out fit and placement.")
            return spec.from_tensor(_exactly(self.tensor, spec.shape))
        if self.sample is None or self.sample not in samples:
            raise InvalidInput(
                f"There is no sample {quoted(self.sample)}; use an id from the model's samples, "
                f"such as {next(iter(samples))}."
            )
        return samples[self.sample].fitted(spec, *how)


def copy_of(fitted: Fitted, spec: InputSpec) -> dict[str, Any]:
    """JSON that gives exactly this input again: a PNG where that does, as it is far smaller."""
    if spec.is_colour:
        file = png(levels(spec.plain(fitted.tensor)))
        if np.array_equal(spec.from_file(file, "none").tensor, fitted.tensor):
            return {
                "image": f"data:image/png;base64,{base64.b64encode(file).decode()}",
                "fit": "none",
            }
    return {"tensor": fitted.tensor}


def _grid(pixels: list[Any]) -> np.ndarray:
    if _pixels_form(pixels) == "flat":
        if len(pixels) not in (784, 1024):
            raise InvalidInput(
                f"pixels: a flat list needs 784 or 1,024 values, not {len(pixels):,}; "
                "send any other size as rows."
            )
        return np.array(pixels).reshape(math.isqrt(len(pixels)), -1)
    width = len(pixels[0])
    if max(len(pixels), width) > limits.GRID_SIDE:
        raise TooLarge(
            f"pixels may have {limits.GRID_SIDE:,} rows and columns at most; send a picture file."
        )
    if not width:
        raise InvalidInput("pixels: row 0 is empty.")
    for index, row in enumerate(pixels):
        if len(row) != width:
            raise InvalidInput(f"pixels: row {index} has {len(row)} values but row 0 has {width}.")
    return np.array(pixels)


def _exactly(tensor: list[list[list[float]]], shape: tuple[int, int, int]) -> np.ndarray:
    channels, rows, columns = shape
    if len(tensor) != channels or any(
        len(plane) != rows or any(len(row) != columns for row in plane) for plane in tensor
    ):
        raise InvalidInput(
            f"tensor: this model takes exactly {channels}×{rows}×{columns} values; "
            "send other sizes as pixels."
        )
    return np.array(tensor, np.float32)
