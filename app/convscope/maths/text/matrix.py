"""A matrix from pasted text: which notation it is in, and what surrounds it."""

import re
from dataclasses import dataclass

import numpy as np

from convscope import limits
from convscope.arrays import Doubles
from convscope.errors import InvalidInput, TooLarge, quoted
from convscope.maths.arguments import without_overflow
from convscope.maths.text import printouts
from convscope.maths.text.brackets import read_brackets
from convscope.maths.text.cells import LONGEST, Nested, is_word, readings, to_array
from convscope.maths.text.latex import read_latex
from convscope.maths.text.tables import read_table
from convscope.wording import _, counted

# Not NFKC, which would make 102 of 10², and 11/2 of 1½.
_PLAIN = str.maketrans(
    {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}  # Full-width forms.
    | dict.fromkeys("\uff0c\u3001", ", ")  # These commas are never decimal marks.
    | dict.fromkeys("−–—\u2010\u2011\u2012\ufe63", "-")
    | dict.fromkeys("\u2009\u202f", "\xa0")
    | dict.fromkeys("\u3000\u2002\u2003⎡⎢⎣⎤⎥⎦⎛⎜⎝⎞⎟⎠", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\u202a\u202c", "")
    | dict(zip("。【】\u3014\u3015\u2044“”’×·", '.[][]/""\'**', strict=True))
)

_CONSTRUCTOR = re.compile(
    r"\b(?:(?:np|numpy|jnp|torch|tf|nn)\.)?"
    r"(?:(?:as)?array|Array|[mM]atrix|as_tensor|tensor|(?:Float|Double|Long)?Tensor|Parameter|constant"
    r"|float32|float64) ?(?=\(\s*[\[(a-zA-Z])"
)
_KEYWORD = re.compile(
    r",\s*(?:(?:dtype|device|requires_grad|grad_fn|shape|size|weak_type)"
    r" ?= ?(?:\([0-9, ]*\)|[^\s,()]+)"
    r"|(?:np\.)?(?:float|u?int)[0-9]*(?=\)))"
)
_SCALAR = re.compile(r"\b(?:(?:np|numpy)\.(?:float|u?int)[0-9]+|tensor)\(([^()\[\],]*)\)")
_NAME = r"(?:\\?[^\W0-9][^=\n]{0,60}=)?"
_NUMBER = r"[+-]?[0-9.][0-9./eE+-]{0,40}"
_FACTOR = rf"(?:\(? ?({_NUMBER}) ?\)? {{0,9}}\*?)?"
# A lone number in round brackets opens nothing: it is how accounts write a negative.
_BRACKET = rf"(?=[\[({{])(?!\({_NUMBER}\))"
_OPENING = re.compile(rf"^[ \t]*+{_NAME}\s{{0,80}}+{_FACTOR}[ \t]*+{_BRACKET}", re.MULTILINE)
# After a sentence, only rows within brackets are a matrix: "Table [1]" is a title.
_IN_A_SENTENCE = re.compile(r"(?<=[ :*])(?=\(?\[\s{0,80}+\[|\[[-0-9., ]{1,400}+;)")


@dataclass(frozen=True)
class Parsed:
    matrix: Doubles
    notes: list[str]
    """What was left out of the text, or done to its numbers."""


def parse(text: str) -> Parsed:
    """Read a matrix from a spreadsheet, CSV, Python, NumPy, PyTorch, MATLAB, LaTeX or Markdown.

    What is mistyped or ambiguous raises `InvalidInput`, which names the cause.
    """
    if len(text) > limits.TEXT:
        raise TooLarge(
            _("A matrix may be %(most)s characters long at most.", most=counted(limits.TEXT))
        )
    if "\0" in text:
        raise InvalidInput(
            _("This is not plain text; save it as CSV, or copy and paste its cells.")
        )
    lines = text.translate(_PLAIN).splitlines()
    if len(lines) > limits.LINES:
        raise TooLarge(
            _("A matrix may be %(most)s lines long at most.", most=counted(limits.LINES))
        )
    text = printouts.plain("\n".join(lines))
    text = re.sub(r"(?<=[0-9]) ?/ ?(?=[0-9])", "/", text)
    # A space that does not break can only be within a number if three digits follow.
    text = re.sub(r"(?<![0-9])\xa0|\xa0(?![0-9]{3}(?![0-9]))", " ", text)
    notes: list[str] = []
    cells, factors = _latex(text, notes) or _code(text, notes) or _table(text, notes)
    matrix = to_array(cells)
    for operator, number in factors:
        factor = to_array([number])[0]
        with np.errstate(all="ignore"):
            matrix = without_overflow(matrix / factor if operator == "/" else matrix * factor) + 0.0
        notes.append(
            _("Divided every number by %(number)s.", number=number)
            if operator == "/"
            else _("Multiplied every number by %(number)s.", number=number)
        )
    return Parsed(matrix, notes)


Reading = tuple[Nested, list[tuple[str, str]]]
"""Cells, and the operators and numbers that scale them all."""


def _latex(text: str, notes: list[str]) -> Reading | None:
    if not (found := read_latex(text)):
        return None
    before, cells, after = found
    return cells, _before(before, notes) + _after(after, notes)


def _code(text: str, notes: list[str]) -> Reading | None:
    text = re.sub(r"(?m)(?:#|//|(?<![0-9])(?<![0-9] )%).*", "", text)
    text = _CONSTRUCTOR.sub("", _SCALAR.sub(r"\1", _KEYWORD.sub("", text)))
    opening = _OPENING.search(text) or _IN_A_SENTENCE.search(text)
    if not opening:
        return None
    body = text[opening.end() :]
    first = body.lstrip("[({ \t\n")[:LONGEST].split(",")[0].strip("\"'")
    if is_word(first) and not body.startswith("[["):
        return None  # A title in brackets.
    cells, after = read_brackets(body)
    return cells, _before(text[: opening.end()], notes) + _after(after, notes)


def _table(text: str, notes: list[str]) -> Reading:
    if call := re.search(r"\b(?:np|numpy|jnp|torch|tf)\.[\w.]{1,40}\(", text):
        raise InvalidInput(
            _(
                "%(text)s is part of a calculation, and nothing is run as code; "
                "paste the numbers that it prints.",
                text=quoted(call[0]),
            )
        )
    # MATLAB prints a common factor on a line of its own.
    if scale := re.search(rf"(?m)^ *+({_NUMBER}) ?\* *$", text):
        factors = _before(text[: scale.end()], notes)
        return read_table(text[scale.end() :], notes), factors
    return read_table(text, notes), []


def _before(text: str, notes: list[str]) -> list[tuple[str, str]]:
    *titles, last = text.strip().split("\n")
    if found := re.fullmatch(rf"\s*{_NAME}\s*{_FACTOR}", last[: 4 * LONGEST]):
        _leave_out(titles, notes)
        return [("*", found[1])] if found[1] else []
    if found := re.search(rf"(?<=[ :])\(?({_NUMBER})\)? *(\*?)$", last):
        # A sentence ends in a number, which is a factor, or else the end of a title: "Kernel 2".
        if found[2] or "/" in found[1]:
            _leave_out([*titles, last[: found.start()]], notes)
            return [("*", found[1])]
        if not text.rstrip(" \t").endswith("\n") and not found[1].endswith("."):
            raise InvalidInput(
                _(
                    "%(text)s could be a factor or part of a title; write * after a factor, "
                    "or put the title on its own line.",
                    text=quoted(found[1]),
                )
            )
    if "=" in last or last.endswith(("-", "+", "*", "/")):
        raise _not_understood(last)
    _leave_out([*titles, last], notes)
    return []


def _after(text: str, notes: list[str]) -> list[tuple[str, str]]:
    first, *rest = text.split("\n")
    if re.fullmatch(r"[,.]? +[^\W0-9_]{2}[^0-9=]*", first):  # The rest of a sentence.
        first, rest = "", [first.lstrip(",."), *rest]
    found = re.fullmatch(rf"(?:([*/]) *\(?({_NUMBER})\)?)?", first.strip(" \t;,."))
    if not found:
        raise _not_understood(first)
    _leave_out(rest, notes)
    return [(found[1], found[2])] if found[1] else []


def _leave_out(lines: list[str], notes: list[str]) -> None:
    lines = [line.strip() for line in lines if line.strip(" \t;,.")]
    for line in lines:
        if not is_word(line) or readings(line) or re.search(r"[\[\]*+]|[*/-]=", line):
            raise _not_understood(line)
    notes += [_("Left out the line %(text)s.", text=quoted(line)) for line in lines[:5]]


def _not_understood(text: str) -> InvalidInput:
    return InvalidInput(
        _(
            "%(text)s lies outside the matrix, and nothing is run as code; paste one matrix alone.",
            text=quoted(text.strip()),
        )
    )
