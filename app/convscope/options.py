"""The keywords that say how a model takes its pictures, and what its answers mean."""

import os
from collections.abc import Sequence
from typing import Any, TypedDict

from pydantic import ValidationError

from convscope.errors import cause_of, refusal_for
from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range
from convscope.strict import Strict


class Options(TypedDict, total=False):
    """`help(convscope.show)` explains each."""

    pixels: Range | None
    mean: float | Sequence[float] | None
    std: float | Sequence[float] | None
    classes: Sequence[str] | str | os.PathLike[str] | None
    fit: Fit | None
    output: int | str | None
    invert: bool
    transpose: bool
    multi_label: bool


class Checked(Strict):
    """`mean`, `std` and `classes` may be arrays too, and are checked where they are used."""

    pixels: Range | None = None
    mean: Any = None
    std: Any = None
    classes: Any = None
    fit: Fit | None = None
    output: int | str | None = None
    invert: bool = False
    transpose: bool = False
    multi_label: bool = False


def checked(options: Options) -> Checked:
    try:
        return Checked.model_validate(options)
    except ValidationError as error:
        raise refusal_for(cause_of(error)) from None
