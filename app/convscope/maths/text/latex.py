"""The cells of a matrix in LaTeX, and the text around it."""

import re

from convscope.errors import InvalidInput
from convscope.maths.text.cells import Nested
from convscope.wording import _

_OPENING = re.compile(
    r"\\begin\{([pbBvV]?matrix|smallmatrix|array|tabular)\*?\}(?:\{[lcr| ]*\}|\[[lcr]\])?"
)
_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?)(?:[\[\]().]|\\[{}])|\\hline|\\(?:top|mid|bottom)rule"
    r"|\\phantom\{[^{}]*\}|(?<!\\)\\[,;:! ]|\\q?quad|\\(?:display|text)style|&(?==)"
)
_DELIMITER = re.compile(r"\\(?:begin|end)\{(?:equation|align)\*?\}|(?<!\\)\\[\[\]()]|\$")
_FONT = re.compile(
    r"\\(?:math(?:bf|rm|it|sf|cal|bb)|boldsymbol|bm|text(?:bf|it)?|(?:text)?color\{\w+\})"
    r" ?\{([^{}]*)\}"
)
_FRACTION = re.compile(
    r"(?:(?<![0-9.])([0-9.]{1,20}) *)?"
    r"\\[dt]?frac ?(?:\{([^{}]*)\}|([0-9])) ?(?:\{([^{}]*)\}|([0-9]))"
)


def read_latex(text: str) -> tuple[str, Nested, str] | None:
    """What comes before the matrix, its cells, and what follows. None if it is not LaTeX."""
    text = _FRACTION.sub(_fraction, _FONT.sub(r"\1", _LAYOUT.sub(" ", text)).replace("{,}", ","))
    text = re.sub(r"\\(?:times|cdot)\b", "*", text)
    before = after = ""
    if opening := _OPENING.search(text):
        body, closing, after = text[opening.end() :].partition(f"\\end{{{opening[1]}")
        if not closing:
            end = f"\\end{{{opening[1]}}}"
            raise InvalidInput(_("%(mark)s is missing; the text may be cut short.", mark=end))
        before, after = text[: opening.start()], after.partition("}")[2]
    elif re.search(r"[0-9]\s*&\s*[-+.0-9]", text):
        body = text if "\\\\" in text else text.replace("\n", "\\\\")
    else:
        return None
    rows = re.split(r"\\\\(?:\[[0-9.]+[a-z]{2}\])?", _DELIMITER.sub(" ", body))
    cells = [[cell.strip(" \t\n{}") for cell in row.split("&")] for row in rows if row.strip()]
    # Where the mathematics starts, a sentence has ended: in `Kernel 2 $\begin`, 2 is no factor.
    return _DELIMITER.sub("\n", before), cells, _DELIMITER.sub(" ", after)


def _fraction(found: re.Match[str]) -> str:
    """The spaces keep a digit beside it from becoming part of it."""
    whole, top, bottom = found[1] or "", found[2] or found[3], found[4] or found[5]
    are_whole = all(re.fullmatch("[0-9]{1,20}", part or "") for part in (whole, top, bottom))
    if are_whole and int(top) < int(bottom):  # A mixed number.
        return f"{int(whole) * int(bottom) + int(top)}/{bottom} "
    return f"{whole} {top}/{bottom} "
