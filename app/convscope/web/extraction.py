"""Finds the messages in the pages' scripts, for Babel, whose own reader misses nested templates."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO

_CALL = re.compile(r'\b_\(\s*("(?:[^"\\]|\\.)*")')


def typescript(
    file: BinaryIO, keywords: object, comment_tags: object, options: object
) -> Iterator[tuple[int, str, str, list[str]]]:
    text = file.read().decode()
    for call in _CALL.finditer(text):
        yield text.count("\n", 0, call.start()) + 1, "_", json.loads(call[1]), []
