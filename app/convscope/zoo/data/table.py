"""A CSV file of pictures' names and their labels. A name is only ever matched with the listing."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from itertools import dropwhile
from pathlib import Path

from convscope.errors import InvalidInput, listed, quoted
from convscope.wording import _
from convscope.zoo.data.base import Skipped
from convscope.zoo.data.labels import Labels
from convscope.zoo.data.listing import SUFFIXES, Listing, printable
from convscope.zoo.text import read_text

_LABEL = re.compile(
    r"(labels?|class(es)?|category|targets?|tags)([\s_-]?(id|name|index))?|y", re.IGNORECASE
)
_FILE = re.compile("file|image|img|path|^id$", re.IGNORECASE)
_WHOLE = re.compile(r"([0-9]+)\.0")


def from_table(listing: Listing, table: str, is_multi_label: bool) -> Labels | None:
    """None if it names no picture."""
    rows, pictures = _rows_in(listing, table), _Pictures(listing, table)
    if (place := _place_of_files(table, rows, pictures)) is None:
        return None
    first = rows[0][place]
    is_data = pictures.called(first) or first.isdigit() or first.lower().endswith(SUFFIXES)
    header, body = (None, rows) if is_data else (rows[0], rows[1:])
    groups, of_rows, is_hot = _labels_in(table, header, body, place, is_multi_label)
    of_files, skipped = defaultdict[str, set[str]](set), []
    for row, labels in zip(body, of_rows, strict=True):
        if not (file := pictures.only(row[place])):
            skipped.append(Skipped(row[place], _("The table’s folder holds no such picture.")))
        elif labels is None:
            skipped.append(Skipped(row[place], _("The table gives it no label.")))
        else:
            of_files[file] |= labels
    note = _("The labels are those of %(table)s.", table=printable(table))
    own = [tuple(sorted(labels)) for labels in of_files.values()]
    if is_hot:
        note = _(
            "The classes are the columns %(columns)s of %(table)s, and a 1 there is a label.",
            columns=listed(map(quoted, groups), 4),
            table=printable(table),
        )
    return Labels(
        f"labels in {table}", groups, [*of_files], own, skipped, note,
        is_sorted=not all(one.isdecimal() for one in groups),
        is_multi_label=is_hot and any(len(labels) != 1 for labels in own),
    )  # fmt: skip


def _place_of_files(table: str, rows: list[list[str]], pictures: "_Pictures") -> int | None:
    """The column that names the most pictures. Pandas saves its row numbers under no name."""
    ranks = [
        (sum(bool(pictures.called(c)) for c in cells), rows[-1][i].lower().endswith(SUFFIXES))
        for i, cells in enumerate(_distinct(rows))
    ]
    ranks = [(0, False) if rows[0][i] in ("", "Unnamed: 0") else one for i, one in enumerate(ranks)]
    best = [i for i, rank in enumerate(ranks) if rank == max(ranks) and rank[0]]
    named = [i for i in best if _FILE.search(rows[0][i])] or best
    if len({tuple(row[i] for row in rows[1:]) for i in named}) > 1 and not ranks[named[0]][1]:
        raise InvalidInput(
            f"It is not clear which column of {table} names the pictures; call that one file."
        )
    return named[0] if named else None


class _Pictures:
    """By the end of their path, with or without their suffix."""

    def __init__(self, listing: Listing, table: str) -> None:
        self._table, self._found = table, defaultdict[str, list[str]](list)
        self._root = _plain(f"{listing.root}/")
        self._folder = _plain(f"{listing.root.name}/")
        for file in listing.files:
            parts = _plain(printable(file)).split("/")
            for tail in ("/".join(parts[start:]) for start in range(len(parts))):
                self._found[tail].append(file)
                self._found[tail.rpartition(".")[0]].append(file)

    def called(self, cell: str) -> list[str]:
        name = _plain(cell).removeprefix(self._root).removeprefix("./")
        # The path may start above the folder, as on the computer where the table was made.
        return self._found.get(name) or self._found.get(name.rpartition(self._folder)[2], [])

    def only(self, cell: str) -> str | None:
        """Of several, that which has just this path, or lies in the table's own folder."""
        found, own = (
            self.called(cell),
            re.sub("(?<=.)[_-]?labels?$", "", Path(self._table).stem.lower()),
        )
        exact = [file for file in found if _plain(printable(file)) == _plain(cell)]
        found = exact or [file for file in found if file.casefold().startswith(own)] or found
        if len(found) > 1:
            raise InvalidInput(
                f"{self._table} names {quoted(cell)}, which may be "
                f"{listed(map(quoted, found), 3)}; give each picture's whole path there."
            )
        return found[0] if found else None


def _plain(path: str) -> str:
    return unicodedata.normalize("NFKC", path).replace("\\", "/")


def _rows_in(listing: Listing, table: str) -> list[list[str]]:
    """All as long as the longest, without a spreadsheet's empty rows and columns."""
    text = read_text(listing.root / table)
    separator = max(",;\t", key=lambda mark: sum(mark in line for line in text.splitlines()))
    try:
        read = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
        rows = [
            [_WHOLE.sub(r"\1", c) if _WHOLE.fullmatch(c) else c.strip() for c in r] for r in read
        ]
    except csv.Error as error:
        raise InvalidInput(f"{table} is no table that can be read: {error}.") from error
    # A title above the table has one cell.
    rows = [row for row in dropwhile(lambda row: sum(map(bool, row)) < 2, rows) if any(row)]
    filled = sorted({place for row in rows for place, cell in enumerate(row) if cell})
    return [[row[place] if place < len(row) else "" for place in filled] for row in rows]


def _distinct(rows: list[list[str]]) -> list[set[str]]:
    return [set(column) for column in zip(*rows, strict=True)]


def _labels_in(
    table: str, header: list[str] | None, body: list[list[str]], files: int, is_multi_label: bool
) -> tuple[list[str], list[set[str] | None], bool]:
    """All labels, and those of each row; and whether they have a column each, in place of one."""
    columns = _distinct(body)
    # Pandas saves its row numbers under no name.
    others = [i for i in range(len(columns)) if i != files and (not header or header[i])]
    named = [i for i in others if header and _LABEL.fullmatch(header[i])]
    named = [i for i in named if header and header[i].lower() in ("label", "labels")] or named
    if header and not named and len(others) > 1 and all(columns[i] <= {"0", "1"} for i in others):
        ones: list[set[str] | None] = [{header[i] for i in others if r[i] == "1"} for r in body]
        return [header[i] for i in others], ones, True
    if len(named or others) != 1:
        titles = (
            f" among {listed((quoted(header[i]) for i in others), 6)}" if header and others else ""
        )
        raise InvalidInput(
            f"It is not clear which column of {table} holds the labels{titles}; "
            "call that one label in the first row."
        )
    (place,) = named or others
    if not is_multi_label:
        found = [{row[place]} if row[place] else None for row in body]
    else:
        marks = "[,;|]" if any(re.search("[,;|]", cell) for cell in columns[place]) else r"\s"
        found = [{w.strip(" []'\"") for w in re.split(marks, r[place])} - {""} for r in body]
    return sorted({label for labels in found for label in labels or ()}), found, False
