"""One cell's text as a number, and nested cells as an array."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

import numpy as np

from convscope.arrays import Doubles
from convscope.errors import InvalidInput, quoted
from convscope.wording import _

Nested: TypeAlias = list[Any]
"""Lists within lists, with text at the bottom."""

Mark: TypeAlias = Literal[".", ","]

LONGEST = 80
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
# By decimal mark. The other mark, or a space, may group thousands.
_FORMS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[,'\xa0][0-9]{{3}})+)(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}"
    ),
    ",": re.compile(
        rf"[+-]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[.'\xa0][0-9]{{3}})+)(?:,[0-9]+)?{_EXPONENT}"
    ),
}
_NOT_FINITE = re.compile(r"[+-]?(?:np\.|torch\.)?(?:nan|inf|infinity|∞)", re.IGNORECASE)
_LOOKS_LIKE_DIGITS = re.compile(r"[-+.,0-9OoIl]+")
_DOTS = re.compile(r"\.\.\.|…|⋯|⋮|\\[lcvd]?dots")
_LEFT_OUT = _("the dots stand for numbers that were left out; copy all of them")
_MISSING = {"", "na", "n/a", "null", "none"}


def readings(cell: str) -> dict[Mark, float]:
    """What the cell means with each decimal mark that it allows."""
    if len(cell) > LONGEST:
        return {}
    cell = re.sub(r"^([+-]) ", r"\1", cell)
    if cell.endswith("%"):
        return {mark: n / 100 for mark, n in _plain(cell[:-1].rstrip()).items()}
    if (vulgar := re.fullmatch("([+-]?)([¼-¾⅐-⅞])", cell)) is not None:
        return dict.fromkeys(_FORMS, float(f"{vulgar[1]}1") * unicodedata.numeric(vulgar[2]))
    top, is_fraction, bottom = cell.partition("/")
    above = _plain(top)
    if not is_fraction:
        return above
    return {mark: above[mark] / n for mark, n in _plain(bottom).items() if n and mark in above}


def _plain(text: str) -> dict[Mark, float]:
    return {
        mark: float(re.sub(rf"[^0-9eE+\-{mark}]", "", text).replace(mark, "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def is_word(cell: str) -> bool:
    """Whether it is a label, as against a number that is mistyped, missing or not finite."""
    start = cell.lstrip("\"'*_(# ")[:1]
    return (start.isalpha() or start == "\ufffd") and not (
        cell.lower() in _MISSING
        or _NOT_FINITE.fullmatch(cell)
        or _LOOKS_LIKE_DIGITS.fullmatch(cell)
    )


def to_array(nested: Nested) -> Doubles:
    """Leading axes of size 1 are dropped. Rows and columns in messages count from 1."""
    while len(nested) == 1 and isinstance(nested[0], list):
        nested = nested[0]
    shape, first = [], nested
    while isinstance(first, list):
        if not first:
            raise InvalidInput(_("There are no numbers in this text."))
        shape.append(len(first))
        first = first[0]
    if len(shape) > 4:
        raise InvalidInput(_("This has %(count)s axes; there are four at most.", count=len(shape)))
    # Even a large picture repeats few spellings, and each is read once.
    places: dict[str, tuple[int, ...]] = {}
    cells, ragged = [], None
    for place, row in _rows(nested, shape, ()):
        cells += row
        for column, cell in enumerate(row):
            places.setdefault(cell, (*place, column))
        if len(row) != shape[-1]:
            ragged = ragged or _uneven(place, len(row), shape)
    values = _values(places, shape)
    if ragged:
        raise ragged
    return np.array([values[cell] for cell in cells]).reshape(shape) + 0.0


def _rows(
    nested: Nested, shape: list[int], place: tuple[int, ...]
) -> Iterator[tuple[tuple[int, ...], list[str]]]:
    is_row = len(place) == len(shape) - 1
    if not is_row and len(nested) != shape[len(place)]:
        raise _uneven(place, len(nested), shape)
    for index, part in enumerate(nested):
        if isinstance(part, list) == is_row:
            where = _name((*place, index), len(shape))
            is_gap = isinstance(part, str) and _DOTS.search(part)
            fault = _LEFT_OUT if is_gap else _("the brackets are not nested like those before it")
            raise _at(where, fault)
        if not is_row:
            yield from _rows(part, shape, (*place, index))
    if is_row:
        yield place, nested


def _at(place: str, fault: str) -> InvalidInput:
    return InvalidInput(_("%(place)s: %(fault)s.", place=place, fault=fault))


def _uneven(place: tuple[int, ...], count: int, shape: list[int]) -> InvalidInput:
    one, several = (
        (_("1 channel"), _("%(count)s channels", count=count)),
        (_("1 row"), _("%(count)s rows", count=count)),
        (_("1 column"), _("%(count)s columns", count=count)),
    )[len(place) - len(shape)]
    return InvalidInput(
        _(
            "%(place)s has %(parts)s, but the first has %(first)s.",
            place=_name(place, len(shape)),
            parts=one if count == 1 else several,
            first=shape[len(place)],
        )
    )


def _values(places: dict[str, tuple[int, ...]], shape: list[int]) -> dict[str, float]:
    found = {cell: readings(cell) for cell in places}
    # A cell that reads in one way only shows which mark the whole text uses.
    witnesses = {mark: cell for cell, own in found.items() if len(own) == 1 for mark in own}
    values = {}
    for cell, own in found.items():
        fault = _fault(cell, own, witnesses)
        if fault:
            row = (0,) if len(shape) == 1 else ()
            where = _name((*row, *places[cell]), max(2, len(shape)))
            raise InvalidInput(_("%(fault)s.", fault=fault)) if shape == [1] else _at(where, fault)
        values[cell] = own.get("," if "," in witnesses and "," in cell else ".", own.get(",", 0))
    return values


def _fault(cell: str, own: dict[Mark, float], witnesses: dict[Mark, str]) -> str | None:
    if not own:
        if cell.lower() in _MISSING:
            return _("the cell is empty; write 0 if that is meant")
        if _NOT_FINITE.fullmatch(cell):
            return _("%(cell)s is not a finite number", cell=quoted(cell))
        if _DOTS.search(cell):
            return _LEFT_OUT
        if re.fullmatch(r"[^/]+/0+", cell):
            return _("%(cell)s divides by zero", cell=quoted(cell))
        if _LOOKS_LIKE_DIGITS.fullmatch(cell) and (letter := re.search("[OoIl]", cell)):
            return _(
                "%(cell)s has the letter %(letter)s in place of a digit",
                cell=quoted(cell),
                letter=letter[0],
            )
        return _("%(cell)s is not a number", cell=quoted(cell))
    if not all(map(math.isfinite, own.values())):
        return _("%(cell)s is too large", cell=quoted(cell))
    if list(own) == [","] and "." in witnesses:
        return _(
            "%(cell)s and %(other)s use different decimal marks",
            cell=quoted(cell),
            other=quoted(witnesses["."]),
        )
    if len(set(own.values())) > 1 and not _is_settled(cell, witnesses):
        low, high = (f"{n:g}" for n in sorted(own.values(), key=abs))
        return _(
            "%(cell)s could be %(low)s or %(high)s; write it without thousands marks",
            cell=quoted(cell),
            low=low,
            high=high,
        )
    return None


def _is_settled(cell: str, witnesses: dict[Mark, str]) -> bool:
    """For 1.234 or 1,234. A mark groups thousands only if another cell shows it doing so."""
    if "," not in cell:
        return "," not in witnesses
    return "," in witnesses or "," in witnesses.get(".", "")


def _name(place: tuple[int, ...], axes: int) -> str:
    """`place` holds the leading indices of an array with this many `axes`."""
    number, axis = place[-1] + 1, len(place) - 1 - axes
    if len(place) == 1:
        return (
            _("Filter %(filter)s", filter=number),
            _("Channel %(channel)s", channel=number),
            _("Row %(row)s", row=number),
            _("Column %(column)s", column=number),
        )[axis]
    within = _name(place[:-1], axes)
    return (
        _("%(place)s, channel %(channel)s", place=within, channel=number),
        _("%(place)s, row %(row)s", place=within, row=number),
        _("%(place)s, column %(column)s", place=within, column=number),
    )[axis]
