"""What a caller passes, checked and put in the one form that the arithmetic uses."""

import operator
from collections.abc import Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from convscope.arrays import Doubles
from convscope.errors import InvalidInput, quoted
from convscope.maths.window import Pair

Size: TypeAlias = int | Sequence[int]
"""One number for both axes, or `(rows, columns)`."""

MOST_AXES = 4


def dimensions(shape: Sequence[int]) -> str:
    return "×".join(map(str, shape)) or "a single number"


def as_array(name: str, given: ArrayLike) -> Doubles:
    """Finite numbers, in rows of equal length."""
    try:
        if isinstance(given, list | tuple | str | dict | None):
            _shape_of(name, given, MOST_AXES)
        array = np.asarray(given)
        if array.dtype.kind not in "biufO":
            raise InvalidInput(f"{name} must hold real numbers, not {array.dtype}.")
        array = array.astype(np.float64, copy=False)
    except OverflowError as error:
        raise InvalidInput(f"{name} holds a number too large for float64.") from error
    if not array.size:
        raise InvalidInput(f"{name} is empty.")
    if not (finite := np.isfinite(array)).all():
        place = np.unravel_index(finite.argmin(), array.shape)
        path = "".join(f"[{index}]" for index in place)
        raise InvalidInput(f"{name}{path} is {array[place]}; every value must be a finite number.")
    return array


def _shape_of(path: str, given: Any, axes_left: int) -> tuple[int, ...]:
    """NumPy would refuse ragged rows without saying which, and would read the text "3" as 3."""
    if not isinstance(given, list | tuple):
        if isinstance(given, bool) or not (isinstance(given, Real) or hasattr(given, "__array__")):
            found = "missing" if given is None else f"{quoted(given)}, which is not a number"
            raise InvalidInput(f"{path} is {found}.")
        return tuple(np.shape(given))
    if not axes_left:
        raise InvalidInput(f"{path} is nested too deeply; there are {MOST_AXES} axes at most.")
    if set(map(type, given)) <= {int, float}:
        return (len(given),)
    first = _shape_of(f"{path}[0]", given[0], axes_left - 1)
    for index in range(1, len(given)):
        if (shape := _shape_of(f"{path}[{index}]", given[index], axes_left - 1)) != first:
            raise InvalidInput(
                f"{path}[{index}] is {_extent(shape)} but {path}[0] is {_extent(first)}; "
                "make them the same size."
            )
    return (len(given), *first)


def _extent(shape: tuple[int, ...]) -> str:
    return f"a row of {shape[0]}" if len(shape) == 1 else dimensions(shape)


def as_pair(name: str, given: Size, least: int = 1, is_line: bool = False) -> Pair:
    """A line is taken as one row, to which the size applies along its length only."""
    sizes = _whole_numbers(given)
    if not sizes or len(sizes) > (1 if is_line else 2) or min(sizes) < least:
        form = "" if is_line else ", or [rows, columns]"
        raise InvalidInput(
            f"{name} must be a whole number from {least} up{form}, not {quoted(given)}."
        )
    return (least if is_line else sizes[0]), sizes[-1]


def as_cell(given: Size, shape: tuple[int, ...]) -> tuple[int, ...]:
    cell = _whole_numbers(given)
    if len(cell) != len(shape) or not all(0 <= i < n for i, n in zip(cell, shape, strict=True)):
        valid = ", ".join(f"0 to {size - 1}" for size in shape)
        raise InvalidInput(f"The output has no cell {quoted(given)}; give [{valid}].")
    return cell


def _whole_numbers(given: Any) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, given if np.iterable(given) else [given]))
    except TypeError:
        return ()


def without_overflow(values: Doubles) -> Doubles:
    if not np.isfinite(values).all():
        raise InvalidInput("A result is too large for float64; use smaller numbers.")
    return values
