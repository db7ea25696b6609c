"""What a caller passes, checked and put in the one form that the arithmetic uses."""

import operator
from collections.abc import Sequence
from functools import reduce
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from convscope.arrays import Doubles
from convscope.errors import InvalidInput, quoted
from convscope.maths.window import Pair
from convscope.wording import _

Size: TypeAlias = int | Sequence[int]
"""One number for both axes, or `(rows, columns)`."""

MOST_AXES = 4


def dimensions(shape: Sequence[int]) -> str:
    return "×".join(map(str, shape)) or _("a single number")


def as_array(name: str, given: ArrayLike) -> Doubles:
    """Finite numbers, in rows of equal length."""
    try:
        if isinstance(given, list | tuple | str | dict | None):
            _shape_of(name, given, MOST_AXES)
        array = np.asarray(given)
        if array.dtype.kind not in "biufO":
            raise InvalidInput(
                _("%(name)s must hold real numbers, not %(kind)s.", name=name, kind=array.dtype)
            )
        array = array.astype(np.float64, copy=False)
    except OverflowError as error:
        raise InvalidInput(
            _("%(name)s holds a number too large for float64.", name=name)
        ) from error
    if not array.size:
        raise InvalidInput(_("%(name)s is empty.", name=name))
    if not (finite := np.isfinite(array)).all():
        place = np.unravel_index(finite.argmin(), array.shape)
        path = "".join(f"[{index}]" for index in place)
        raise InvalidInput(
            _(
                "%(path)s is %(value)s; every value must be a finite number.",
                path=name + path,
                value=array[place],
            )
        )
    return array


def _shape_of(path: str, given: Any, axes_left: int) -> tuple[int, ...]:
    """NumPy would refuse ragged rows without saying which, and would read the text "3" as 3."""
    if not isinstance(given, list | tuple):
        if isinstance(given, bool) or not (isinstance(given, Real) or hasattr(given, "__array__")):
            if given is None:
                raise InvalidInput(_("%(path)s is missing.", path=path))
            raise InvalidInput(
                _("%(path)s is %(text)s, which is not a number.", path=path, text=quoted(given))
            )
        return tuple(np.shape(given))
    if not axes_left:
        raise InvalidInput(
            _(
                "%(path)s is nested too deeply; there are %(most)s axes at most.",
                path=path,
                most=MOST_AXES,
            )
        )
    if set(map(type, given)) <= {int, float}:
        return (len(given),)
    first = _shape_of(f"{path}[0]", given[0], axes_left - 1)
    for index in range(1, len(given)):
        if (shape := _shape_of(f"{path}[{index}]", given[index], axes_left - 1)) != first:
            raise InvalidInput(
                _(
                    "%(path)s[%(index)s] is %(shape)s but %(path)s[0] is %(first)s; "
                    "make them the same size.",
                    path=path,
                    index=index,
                    shape=_extent(shape),
                    first=_extent(first),
                )
            )
    return (len(given), *first)


def _extent(shape: tuple[int, ...]) -> str:
    return _("a row of %(count)s", count=shape[0]) if len(shape) == 1 else dimensions(shape)


def as_pair(name: str, given: Size, least: int = 1, is_line: bool = False) -> Pair:
    """A line is taken as one row, to which the size applies along its length only."""
    sizes = _whole_numbers(given)
    if not sizes or len(sizes) > (1 if is_line else 2) or min(sizes) < least:
        facts = {"name": name, "least": least, "text": quoted(given)}
        raise InvalidInput(
            _("%(name)s must be a whole number from %(least)s up, not %(text)s.", **facts)
            if is_line
            else _(
                "%(name)s must be a whole number from %(least)s up, or [rows, columns], "
                "not %(text)s.",
                **facts,
            )
        )
    return (least if is_line else sizes[0]), sizes[-1]


def as_cell(given: Size, shape: tuple[int, ...]) -> tuple[int, ...]:
    cell = _whole_numbers(given)
    if len(cell) != len(shape) or not all(0 <= i < n for i, n in zip(cell, shape, strict=True)):
        ranges = [_("0 to %(last)s", last=size - 1) for size in shape]
        valid = reduce(lambda a, b: _("%(earlier)s, %(later)s", earlier=a, later=b), ranges)
        raise InvalidInput(
            _("The output has no cell %(cell)s; give [%(valid)s].", cell=quoted(given), valid=valid)
        )
    return cell


def _whole_numbers(given: Any) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, given if np.iterable(given) else [given]))
    except TypeError:
        return ()


def without_overflow(values: Doubles) -> Doubles:
    if not np.isfinite(values).all():
        raise InvalidInput(_("A result is too large for float64; use smaller numbers."))
    return values
