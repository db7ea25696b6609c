"""Class names from a text file."""

import ast
import csv
import os
import re
from pathlib import Path

import webencodings

from convscope.errors import InvalidInput, quoted

_TRAILING = re.compile(r"(?<=[^\s,;])[\s,;]+$")
_NUMBERED = re.compile(r"(\d{1,9})\s*[\s,;:.)]\s*(\S.*)")


def read_classes(path: str | os.PathLike[str]) -> list[str]:
    """One to a line, perhaps numbered; all on one line; or a JSON or Python list or dictionary."""
    path = Path(path).expanduser()
    try:
        text = webencodings.decode(path.read_bytes(), "utf-8", "strict")[0].strip()
    except OSError as error:
        raise InvalidInput(
            f"The class names must be in a file, and {quoted(path)} is none: {error.strerror}."
        ) from error
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{path} is not Unicode text; save it as UTF-8.") from error
    if text.startswith(("[", "{", "(")) and text.endswith(("]", "}", ")")):
        return _from_literal(text, path)
    # A spreadsheet ends a row with separators for its empty cells.
    lines = [_TRAILING.sub("", raw).strip() for raw in text.splitlines() if raw.strip()]
    if len(lines) == 1:
        separator = max("\t;,", key=lines[0].count)
        lines = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return [_unquoted(name.strip()) for name in _unnumbered(lines)]


def _unnumbered(lines: list[str]) -> list[str]:
    """In the order of their numbers, if those count up from 0 or 1 without a gap."""
    found = [_NUMBERED.fullmatch(line) for line in lines]
    by_number = {int(one[1]): one[2] for one in found if one}
    first = min(by_number, default=0)
    if first > 1 or sorted(by_number) != list(range(first, first + len(lines))):
        return lines
    return [by_number[number] for number in sorted(by_number)]


def _unquoted(name: str) -> str:
    is_quoted = len(name) > 1 and name[0] == name[-1] and name[0] in "\"'"
    return name[1:-1].replace('""', '"') if is_quoted else name


def _from_literal(text: str, path: Path) -> list[str]:
    try:
        given = ast.literal_eval(text)
        if isinstance(given, dict):
            # Either way round: torchvision's class_to_idx has the names as its keys.
            is_by_name = all(isinstance(value, int) for value in given.values())
            pairs = {int(v if is_by_name else k): k if is_by_name else v for k, v in given.items()}
            given = [pairs[index] for index in range(len(given))]
        if isinstance(given, list | tuple) and all(isinstance(n, str | int) for n in given):
            # JSON writes a rare character as two escapes, which Python reads as two halves.
            return [str(name).encode("utf-16", "surrogatepass").decode("utf-16") for name in given]
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError):
        pass
    raise InvalidInput(
        f"{path} must list the class names, or give each its number from 0; "
        "one name on each line will do."
    )
