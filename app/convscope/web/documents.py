"""A request's bytes as JSON, within the limits on its size and depth."""

import json
import re
from typing import Any

import numpy as np

from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.wording import _, counted

# An unclosed text matches too; otherwise each quotation mark within it would start a new search.
_TEXT = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NO_BRACKET = bytes(set(range(256)) - set(b"[]{}"))
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def load(body: bytes, most_values: int, unreadable: str) -> Any:
    # Counted before parsing, because a parsed value takes many times the bytes of its text.
    if sum(map(body.count, (b",", b"[", b"{"))) > most_values or body.count(b'"') > 4 * most_values:
        raise TooLarge(
            _(
                "JSON may hold %(most)s values at most; send a picture file.",
                most=counted(most_values),
            )
        )
    try:
        if _depth(body) > limits.JSON_DEPTH:
            raise RecursionError
        return json.loads(body)
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"The JSON is malformed at line {error.lineno}, column {error.colno}: "
            f"{error.msg.removesuffix(' at')}."
        ) from error
    except RecursionError as error:
        raise TooLarge(f"JSON may be nested {limits.JSON_DEPTH} levels deep at most.") from error
    except ValueError as error:
        raise InvalidInput(unreadable) from error


def _depth(body: bytes) -> int:
    steps = _TEXT.sub(b"", body).translate(_STEPS, _NO_BRACKET)
    return int(np.frombuffer(steps, np.int8).cumsum(dtype=np.int32).max(initial=0))
