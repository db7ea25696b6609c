"""Rows of cells from a table: a spreadsheet's cells, CSV, Markdown, or numbers and spaces."""

import csv
import re

from convscope.errors import InvalidInput, quoted
from convscope.maths.text.cells import is_word, readings
from convscope.wording import _, counted

Rows = list[list[str]]

_EMPTY = ' \t,;"|'
_DECIMAL_COMMAS = re.compile(r"[^,\s]+(?:,[0-9][^,\s]*)?")
_ONE_NUMBER = re.compile(
    r"[+-]?(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?=,))(?:,[0-9]+)?(?:[eE][+-]?[0-9]+)?%?"
)


def read_table(text: str, notes: list[str]) -> Rows:
    every = [line for line in text.split("\n") if not (_is_rule(line) and line.strip(_EMPTY))]
    lines = [line for line in every if line.strip(_EMPTY)]
    _note_empty_rows(every, notes)
    # A title may hold any punctuation, so it has no say in how the cells are parted.
    numeric = [line for line in lines if not is_word(line.strip(" \t,;|"))] or lines
    if len(numeric) == 1 and (parts := _one_line(numeric[0])):
        at = lines.index(numeric[0])
        lines[at : at + 1] = numeric = parts
    separator = " " if _is_column(lines, numeric, notes) else _separator(numeric)
    rows = [_split(line, separator) for line in lines]
    while rows and not any(row[0] for row in rows) and min(map(len, rows)) > 1:
        margin = min(next((i for i, cell in enumerate(row) if cell), 1) for row in rows)
        rows = [row[margin:] for row in rows]
    return _without_labels(rows, notes)


def _note_empty_rows(lines: list[str], notes: list[str]) -> None:
    """Between rows of numbers, one may stand for zeros, or part two matrices."""
    contents = [line.strip(_EMPTY) for line in lines]
    filled = [place for place, line in enumerate(contents) if line and not is_word(line)]
    if filled and (count := contents[filled[0] : filled[-1]].count("")):
        notes.append(_("Left out empty rows between the numbers: %(count)s.", count=counted(count)))


def _is_rule(line: str) -> bool:
    return not line.strip("|:+=- \t") and line.count("-") + line.count("=") > ("|" not in line) * 2


def _one_line(line: str) -> list[str] | None:
    """A line's own rows, if its semicolons end rows as in MATLAB instead of parting cells."""
    parts = [part.strip() for part in line.strip(" ;").split(";")]
    if len(parts) == 1:
        words = line.strip().split(" ")
        if len(words) > 1 and all(re.fullmatch(r"-?[0-9]+,[0-9]+", word) for word in words):
            raise _ambiguous(line)
        return None
    if "\t" in line or not all(readings(part.strip('"')) for part in parts):
        return parts if any(re.search(r"[\s,]", part) for part in parts) else None
    if all("," in part for part in parts) and '"' not in line:
        raise _ambiguous(line)
    return None


def _ambiguous(line: str) -> InvalidInput:
    return InvalidInput(
        _(
            "Row 1: %(text)s could be one row with decimal commas, or several rows; "
            "use decimal points, or put each row on its own line.",
            text=quoted(line.strip()),
        )
    )


def _is_column(lines: list[str], numeric: list[str], notes: list[str]) -> bool:
    """Whether lines such as 1,5 are one number each. They may as well be two columns of CSV."""
    cells = [line.strip(" \t;|") for line in numeric]
    paired = [cell for cell in cells if "," in cell]
    if not paired or not all(map(_ONE_NUMBER.fullmatch, cells)):
        return False
    if any(re.fullmatch(r"[^,]*,[^ ,][^,]*", line) for line in set(lines) - set(numeric)):
        return False  # A header names two columns.
    # No table has rows of two lengths, or a cell such as 05 or -0.
    if len(paired) < len(cells) or any(re.search("^-0,|,0[0-9]", cell) for cell in paired):
        notes.append(_("Read the commas as decimal marks."))
        return True
    # This is how people type a 2×2 kernel, or a row of one.
    if len(cells) <= 2 and not all(cell.startswith("0,") for cell in cells):
        notes.append(_("Read the commas as parting two columns. For decimals, write points."))
        return False
    raise InvalidInput(
        _(
            "%(text)s could be one number or two; "
            "write decimals with a point, or put a space after each comma.",
            text=quoted(cells[0]),
        )
    )


def _separator(lines: list[str]) -> str:
    """A space stands for any run of white space."""
    inner = [re.sub(r'"[^"]*"', "0", line).strip(" \t;|") for line in lines]
    for mark in "|\t;":
        if any(mark in line for line in inner):
            return mark
    inner = [line.rstrip(",") for line in inner]
    if not any("," in line for line in inner):
        return " "
    has_gaps = any(" " in line for line in inner)
    words = (word for line in inner for word in line.split())
    return " " if has_gaps and all(map(_DECIMAL_COMMAS.fullmatch, words)) else ","


def _split(line: str, separator: str) -> list[str]:
    if separator != "\t":
        line = line.strip()
    if separator == " ":
        cells = re.findall(r"[^ \t]+", line.strip("|").rstrip(";, "))
    elif separator == "|":
        cells = line.removeprefix("|").split("|")
    else:
        line = line.strip("|").rstrip("; ")
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InvalidInput(_("%(text)s is not a row of numbers.", text=quoted(line))) from error
        if separator == ",":
            refuse_split_numbers(line)
    cells = [re.sub(r"^\*\*(.*)\*\*$", r"\1", cell.strip()).strip("\"'`$ ") for cell in cells]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells or [""]


def refuse_split_numbers(row: str) -> None:
    """Nobody writes a cell as 05 or 000, so such a comma lies within a number."""
    if found := re.search(r"(?<![0-9])[0-9]+,0[0-9]+", re.sub(r'"[^"]*"', "", row)):
        raise InvalidInput(
            _(
                "%(text)s could be one number or two; use decimal points, with no thousands marks.",
                text=quoted(found[0]),
            )
        )


def _without_labels(rows: Rows, notes: list[str]) -> Rows:
    start, end = 0, len(rows)
    width = len(rows[len(rows) // 2]) if rows else 0
    if len(rows) == 2:
        width = len(rows[0 if is_word(rows[1][0]) else 1])
    is_labelled = _has_row_labels(rows)
    while start < end and _is_text(rows[start], width, is_labelled):
        start += 1
    while start < end and _is_text(rows[end - 1], width, is_labelled):
        end -= 1
    if start == end:
        return rows  # With nothing else there, the first word is the fault to report.
    left_out = [" ".join(row).strip() for row in rows[:start] + rows[end:]]
    notes += [_("Left out the line %(text)s.", text=quoted(line)) for line in left_out[:5]]
    if len(left_out) > 5:
        notes.append(_("Left out %(count)s more lines of text.", count=counted(len(left_out) - 5)))
    corner = rows[start - 1][0] if start else None
    rows = rows[start:end]
    if is_labelled and all(is_word(row[0]) and len(row) > 1 for row in rows):
        notes.append(_("Left out the first column, which holds labels."))
        return [row[1:] for row in rows]
    # pandas numbers its rows and columns, and leaves the corner between them empty.
    header = [cell for cell in rows[0] if cell]
    if len(rows) > 1 and _counts(header) and len(header) == len(rows[1]) - 1:
        if rows[0][-len(header) :] == header and _counts([row[0] for row in rows[1:]]):
            notes.append(_("Left out the first row and column, which number the others."))
            return [row[1:] for row in rows[1:]]
    elif corner == "" and len(rows[0]) > 1 and _counts([row[0] for row in rows]):
        notes.append(_("Left out the first column, which numbers the rows."))
        return [row[1:] for row in rows]
    return rows


def _has_row_labels(rows: Rows) -> bool:
    with_numbers = [row for row in rows if any(map(readings, row))]
    return len(with_numbers) > 1 and all(is_word(row[0]) for row in with_numbers)


def _is_text(row: list[str], width: int, is_labelled: bool) -> bool:
    """A title such as "Kernel 1" holds a number, but is not shaped like the rows."""
    if not any(map(readings, row)):
        return any(map(is_word, row))
    is_long_word = is_word(row[0]) and (len(row[0]) > 2 or not row[0].isascii())
    is_unlike_rows = len(row) != width or 2 * sum(map(is_word, row)) > len(row)
    is_comment = row[0] == "#" and any(map(is_word, row))
    return is_comment or (is_long_word and is_unlike_rows and not is_labelled)


def _counts(cells: list[str]) -> bool:
    return bool(cells) and cells == [str(i) for i in range(len(cells))]
