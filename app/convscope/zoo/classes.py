"""Class names from a text file."""

import ast
import csv
import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from convscope.errors import InvalidInput, quoted
from convscope.zoo.text import read_text

_SEPARATORS = "\t;,"
_TRAILING = re.compile(r"(?<=[^\s,;])[\s,;]+$")
_WHOLE = re.compile(r"[0-9]{1,9}(\.0)?")
_NAME = re.compile(r".*name|label|class", re.IGNORECASE)
_NUMBERED = re.compile(r"(\d{1,9})(?:\.0(?=[\s,;]))?\s*[\s,;:.)]\s*(\S.*)")


class Numbered(list[str]):
    """Names that came with numbers, which may be those of their folders."""

    def __init__(self, names: Iterable[str], first: int) -> None:
        super().__init__(names)
        self.numbers = range(first, first + len(self))


def names_in(given: Any) -> Sequence[str]:
    """From the keyword `classes`: the names, or the path of a file of them."""
    if isinstance(given, str | os.PathLike):
        return read_classes(given)
    if not isinstance(given, Collection):
        raise InvalidInput(f"classes must be names, or a file's path, not {quoted(given)}.")
    return given if isinstance(given, Numbered) else [*map(str, given)]


def read_classes(path: str | os.PathLike[str]) -> list[str]:
    path = Path(path).expanduser()
    try:
        return classes_in(read_text(path), path)
    except OSError as error:
        raise InvalidInput(
            f"The class names must be in a file, and {quoted(path)} is none: {error.strerror}."
        ) from error


def classes_in(text: str, path: Path) -> list[str]:
    """One to a line, perhaps numbered; a table; one line; or a JSON or Python list or dict."""
    text = text.strip()
    if text.startswith(("[", "{", "(")) and text.endswith(("]", "}", ")")):
        return _from_literal(text, path)
    # A spreadsheet ends a row with separators for its empty cells.
    lines = [_TRAILING.sub("", raw).strip() for raw in text.splitlines() if raw.strip()]
    # Separators alone are an empty row of a table, but in a plain list they may be a name.
    rows = [line for line in lines if line.strip(_SEPARATORS)]
    if len(lines) == 1:
        rows = lines = _cells(lines[0], max(_SEPARATORS, key=lines[0].count))
    elif names := _from_table(rows, path):
        return names
    found = [one.groups() for one in map(_NUMBERED.fullmatch, rows) if one]
    names = _in_order(found) if len(found) == len(rows) else None
    names = names or lines
    names[:] = [_unquoted(name.strip()) for name in names]
    return names


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _from_table(lines: list[str], path: Path) -> list[str] | None:
    """A column of numbers and a column of names, in either order, perhaps under titles."""
    for separator in _SEPARATORS:
        rows = [_cells(line, separator) for line in lines]
        start = next((i for i, row in enumerate(rows) if any(map(_WHOLE.fullmatch, row))), 0)
        header, body = rows[start - 1] if start else [], rows[start:]
        if min(map(len, body), default=0) < 2:
            continue
        named = [place for place, title in enumerate(header) if _NAME.fullmatch(title)]
        if len(header) > 2 and len(named) == 1:
            body = [[row[0], *row[named[0] :][:1]] for row in body]
        is_whole = len(body) > 1 or not start
        if is_whole and (names := _in_order(body) or _in_order([row[::-1] for row in body])):
            return names
        is_even, is_numbered = len(set(map(len, rows))) == 1, _in_order([r[:2] for r in body])
        # A comma and a space are part of a name, as in ImageNet's "tabby, tabby cat".
        has_more = any(re.search(r",.*,\S|;.*;|\t.*\t", line) for line in lines)
        is_table = separator != "," or '"' in "".join(lines)
        if (is_even and is_table) or (is_numbered and (is_even or has_more)):
            raise InvalidInput(
                f"{path} has {max(map(len, rows))} columns, and it is not clear which holds the "
                "class names; keep that one alone, or beside their numbers."
            )
    return None


def _in_order(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """The names of (number, name) rows, if the numbers count up from 0 or 1 without a gap."""
    by_number = {int(float(r[0])): r[1] for r in rows if len(r) == 2 and _WHOLE.fullmatch(r[0])}
    first = min(by_number, default=0)
    if first > 1 or sorted(by_number) != list(range(first, first + len(rows))):
        return None
    return Numbered((by_number[number] for number in sorted(by_number)), first)


def _unquoted(name: str) -> str:
    is_quoted = len(name) > 1 and name[0] == name[-1] and name[0] in "\"'"
    return name[1:-1].replace('""', '"') if is_quoted else name


def _from_literal(text: str, path: Path) -> list[str]:
    try:
        given, first = ast.literal_eval(text), None
        if isinstance(given, dict):
            # Either way round: torchvision's class_to_idx has the names as its keys.
            is_by_name = all(isinstance(value, int) for value in given.values())
            pairs = {int(v if is_by_name else k): k if is_by_name else v for k, v in given.items()}
            first = int(0 not in pairs)
            given = [pairs[first + index] for index in range(len(given))]
        if isinstance(given, list | tuple) and all(isinstance(n, str | int) for n in given):
            # JSON writes a rare character as two escapes, which Python reads as two halves.
            names = [str(one).encode("utf-16", "surrogatepass").decode("utf-16") for one in given]
            return names if first is None else Numbered(names, first)
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError):
        pass
    raise InvalidInput(
        f"{path} must list the class names, or give each its number from 0 or 1; "
        "one name on each line will do."
    )
