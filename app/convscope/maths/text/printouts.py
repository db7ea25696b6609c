"""Taking off what a console puts around a matrix: prompts, type names and row numbers."""

import re

from convscope.errors import InvalidInput
from convscope.wording import _

_FRAMING = re.compile(
    "|".join(
        [
            r"^```.*|^sep=.$",
            r"^(?:>>>? |julia> |(?:In|Out) ?\[[0-9]+\](?::=?|=))",
            r"^(?:##|#>)(?= +\[)",  # R's output in a report.
            r"^ *[0-9]+(?:[*x][0-9]+|-element) [A-Za-z][^\n]{0,60}(?::|matrix|array)$",
            r"^\[[0-9]+ rows x [0-9]+ columns\]$",
        ]
    ),
    re.MULTILINE,
)
_TENSORFLOW = re.compile(r"<tf\.(?:Tensor|Variable)[^<>]{0,200}?numpy=\s*([^<>]*)>")
_PADDLE = re.compile(r"(?<=Tensor\()shape=\[[0-9, ]*\],[^\[\]]{0,200}?(?=\[)")

_MATLAB_COLUMNS = re.compile(r"^ *Columns? ([0-9]{1,6})(?: (?:through|and) [0-9]+)?:? *$", re.M)
_R_COLUMNS = re.compile(r"^ *\[,([0-9]{1,6})\](?: +\[,[0-9]+\])*+ *$", re.MULTILINE)
_R_ROW = re.compile(r"^ *\[[0-9]+,\](?= +[^\s\[])", re.MULTILINE)
_R_VECTOR = re.compile(r"^ *\[[0-9]+\](?= +[-0-9N])", re.MULTILINE)


def plain(text: str) -> str:
    text = _FRAMING.sub("", _TENSORFLOW.sub(r"\1", _PADDLE.sub("", text)))
    if text.lstrip().startswith("[1]") and _R_VECTOR.match(text.lstrip()):
        return " ".join(_R_VECTOR.sub("", text).split())
    return _side_by_side(_side_by_side(_R_ROW.sub("", text), _R_COLUMNS), _MATLAB_COLUMNS)


def _side_by_side(text: str, heading: re.Pattern[str]) -> str:
    """A matrix too wide for its console is printed in blocks, each under its column numbers."""
    before, *parts = heading.split(text)
    if not parts:
        return text
    rows: list[list[str]] = []
    for first, block in zip(parts[::2], parts[1::2], strict=True):
        more = [line.split() for line in block.split("\n") if line.strip()]
        rows = rows or [[] for _row in more]
        if not more or len(more) != len(rows) or int(first) != len(rows[0]) + 1:
            raise InvalidInput(
                _(
                    "The block from column %(column)s does not fit the columns before it; "
                    "copy one whole matrix.",
                    column=first,
                )
            )
        for row, cells in zip(rows, more, strict=True):
            row += cells
    return before + "\n".join(map(" ".join, rows))
