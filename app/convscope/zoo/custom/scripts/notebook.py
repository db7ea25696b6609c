"""A script's text, or a notebook's cells as one script."""

import ast
import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from convscope.errors import InvalidInput

# A notebook has `%matplotlib` and `!pip`, and keeps them when it is saved as a script.
_MAGIC = re.compile(rb"^([ \t]*)(?:\w+ *= *)?[%!](?=%?[a-zA-Z]).*", re.MULTILINE)
# Any other magic with two signs makes its cell no Python, or no part of the notebook's own code.
_OTHER_CELL = re.compile(rb"\s*%%(?!time\b|capture\b)")


@dataclass(frozen=True)
class Code:
    tree: ast.Module
    cells: tuple[int, ...] = ()
    """Of a notebook: the line on which each cell starts."""

    def place(self, line: int) -> str:
        cell = bisect_right(self.cells, line)
        return f"line {line - self.cells[cell - 1] + 1} in cell {cell}" if cell else f"line {line}"


def read_code(path: Path) -> Code:
    if path.suffix != ".ipynb":
        return Code(_parsed(path.read_bytes(), path))
    body, starts = [], [1]
    for number, text in enumerate(_cells(path), 1):
        try:
            tree = _parsed(b"" if _OTHER_CELL.match(text) else text, path)
            body += ast.increment_lineno(tree, starts[-1] - 1).body
        except SyntaxError as error:
            print(f"convscope: left out cell {number} of {path}, which is no Python ({error.msg}).")
        starts.append(starts[-1] + text.count(b"\n") + 1)
    return Code(ast.Module(body, []), tuple(starts))


def _parsed(text: bytes, path: Path) -> ast.Module:
    try:
        return ast.parse(text, str(path))
    except SyntaxError:
        return ast.parse(_MAGIC.sub(rb"\1pass", text), str(path))


def _cells(path: Path) -> list[bytes]:
    """A cell of prose counts as an empty one."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(one["source"]).encode() * (one["cell_type"] == "code") for one in cells]
    except (ValueError, KeyError, TypeError) as error:
        raise InvalidInput(f"{path} is no notebook, or is damaged; save it again.") from error
