"""Links that open a view already set up. docs/reference/formats.md gives their format."""

import base64
import json
import zlib
from collections.abc import Sequence
from urllib.parse import urlencode

import numpy as np

VERSION = 1


def link(address: str, **fields: object) -> str:
    return f"{address}#{urlencode(fields | {'v': VERSION}, safe=',')}"


def packed_strokes(lines: Sequence[Sequence[Sequence[float]]], width: int) -> str:
    rows = [
        [width, 0, *np.diff(np.rint(np.multiply(line, 10)), axis=0, prepend=0).ravel().tolist()]
        for line in lines
    ]
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(rows).encode())).decode().rstrip("=")
