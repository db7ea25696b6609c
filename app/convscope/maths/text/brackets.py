"""Nested cells from brackets, as Python, NumPy, PyTorch, MATLAB and others write them."""

import re

from convscope.errors import InvalidInput
from convscope.maths.text.cells import Nested
from convscope.maths.text.tables import refuse_split_numbers
from convscope.wording import _

CLOSERS = {"[": "]", "(": ")", "{": "}"}
DEEPEST = 8
WRAPPED = 55
"""NumPy breaks a row before column 75, so a line shorter than this was ended on purpose."""


def read_brackets(text: str) -> tuple[Nested, str]:
    """The groups at the start of `text`, and what follows them."""
    stack: list[Nested] = [[]]
    expected: list[str] = []
    position = 0
    for bracket in re.finditer(r"[\[\](){}]", text):
        between, mark = text[position : bracket.start()], bracket[0]
        is_bare = not between.strip(" \t\n,;")
        if not expected and not (is_bare and mark in CLOSERS):
            break
        position = bracket.end()
        if mark not in CLOSERS and not stack[-1]:
            stack[-1] = _innermost(between, is_outermost=len(expected) == 1 and not stack[0])
        elif not is_bare:
            stack[-1].append(between.strip(" \t\n,;"))
        if mark in CLOSERS:
            if len(expected) == DEEPEST:
                raise InvalidInput(_("The brackets are nested too deeply."))
            stack.append([])
            expected.append(CLOSERS[mark])
        elif (closer := expected.pop()) != mark:
            line = text.count("\n", 0, position) + 1
            raise InvalidInput(
                _(
                    "Line %(line)s of the matrix has %(found)s where %(wanted)s should be.",
                    line=line,
                    found=mark,
                    wanted=closer,
                )
            )
        else:
            group = stack.pop()
            # The round brackets of `array([1, 2])` make no axis.
            is_call = mark == ")" and len(group) == 1 and isinstance(group[0], list)
            stack[-1].append(group[0] if is_call else group)
    if expected:
        raise InvalidInput(
            _("A closing %(mark)s is missing; the text may be cut short.", mark=expected[-1])
        )
    return stack[0], text[position:]


def _innermost(text: str, is_outermost: bool) -> Nested:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if ";" in text:
        return [_cells(row) for row in re.split("[;\n]", text) if row.strip()]
    if len(lines) < 2 or not is_outermost or all(line.endswith(",") for line in lines[:-1]):
        return _cells(text)
    rows = [_cells(line) for line in lines]
    if min(map(len, lines[:-1])) < WRAPPED or "," in text:
        return rows
    if len(rows[-1]) < len(rows[0]):
        return _cells(text)
    raise InvalidInput(
        _(
            "This could be %(count)s rows, or one long row that was wrapped; "
            "end each row with a semicolon, or put all on one line.",
            count=len(rows),
        )
    )


def _cells(row: str) -> list[str]:
    row = row.strip().removesuffix(",")
    if "," not in row:
        return row.split()
    refuse_split_numbers(row)
    return [re.sub(r"""^(["'])(.*)\1$""", r"\2", cell.strip()) for cell in row.split(",")]
