"""Pendigits: digits recorded as pen strokes, in UNIPEN text."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from convscope.errors import InvalidInput, quoted
from convscope.pictures.strokes import PAD, PEN, Stroke

CREDIT = (
    "E. Alpaydin and F. Alimoglu, UCI Machine Learning Repository, doi:10.24432/C5MG6K; CC BY 4.0"
)
TABLET = 500
"""The side of the tablet, on which y points up."""

_SEGMENT = re.compile(r'\.SEGMENT\s+DIGIT\s.*"(\d)"')
_COMMENT = re.compile(r"\.COMMENT\s+\d+\s+(\d{1,9})\b.*")
_POINT = re.compile(r"(-?\d{1,4})\s+(-?\d{1,4})")


@dataclass
class PenDigit:
    label: int
    line: int
    """Where it starts in its file."""

    writer: int | None = None
    paths: list[list[tuple[float, float]]] = field(default_factory=list)
    """On the pad: the whole tablet is scaled onto it."""

    def strokes(self, width: float = PEN) -> list[Stroke]:
        return [Stroke(points=path, width=width) for path in self.paths]


def read(path: Path) -> list[PenDigit]:
    digits: list[PenDigit] = []
    pen_is_down = False
    for number, raw in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        line = raw.strip()
        if segment := _SEGMENT.fullmatch(line):
            if pen_is_down:
                raise _malformed(path, number, "a digit starts before the last one's .PEN_UP")
            digits.append(PenDigit(int(segment[1]), number))
        elif not line or not (digits or line.startswith((".SEGMENT", ".PEN"))):
            continue  # The header.
        elif not digits:
            raise _malformed(path, number, f"{quoted(line)} is out of place")
        elif (comment := _COMMENT.fullmatch(line)) and digits[-1].writer is None:
            digits[-1].writer = int(comment[1])
        elif line == ".PEN_DOWN":
            digits[-1].paths.append([])
            pen_is_down = True
        elif line == ".PEN_UP":
            pen_is_down = False
        elif pen_is_down and (point := _POINT.fullmatch(line)):
            x, y = int(point[1]), TABLET - int(point[2])
            digits[-1].paths[-1].append((x * PAD / TABLET, y * PAD / TABLET))
        elif not line.startswith((".DT", ".COMMENT")):
            raise _malformed(path, number, f"{quoted(line)} is out of place")
    if not digits:
        raise InvalidInput(
            f"{path} holds no pen strokes; pass pendigits-orig.tra, uncompressed, as UTF-8 text."
        )
    if pen_is_down:
        raise _malformed(path, digits[-1].line, "the file ends in the middle of this digit")
    for digit in digits:
        if digit.writer is None or not any(digit.paths):
            raise _malformed(path, digit.line, "this digit lacks its writer or its strokes")
    return digits


def writers(digits: list[PenDigit]) -> list[int]:
    return sorted({digit.writer for digit in digits if digit.writer is not None})


def split(digits: list[PenDigit], left_out: list[int]) -> tuple[list[PenDigit], list[PenDigit]]:
    """The digits of all other writers, and those of the writers `left_out`."""
    return (
        [digit for digit in digits if digit.writer not in left_out],
        [digit for digit in digits if digit.writer in left_out],
    )


def _malformed(path: Path, line: int, reason: str) -> InvalidInput:
    return InvalidInput(f"{path}, line {line}: {reason}.")
