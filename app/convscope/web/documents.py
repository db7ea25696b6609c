"""A request's bytes as JSON, within the limits on its size and depth."""

import json
import re
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, cause_of, refusal_for
from convscope.pictures.fit import Fit
from convscope.wording import _, counted
from convscope.zoo.inputs import FORMS, NetworkInput

Document = TypeVar("Document", bound=BaseModel)

# An unclosed text matches too; otherwise each quotation mark within it would start a new search.
_TEXT = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NO_BRACKET = bytes(set(range(256)) - set(b"[]{}"))
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def as_input(body: bytes, fit: Fit | None, parameters: Iterable[str]) -> NetworkInput:
    """With the `fit` of the address, whose `parameters` do not belong in the JSON."""
    unreadable = "The body is labelled as JSON but cannot be read as such; label a picture image/*."
    document = _load(body, limits.JSON_VALUES, unreadable)
    if not isinstance(document, dict):
        raise InvalidInput(f"The JSON must be an object with one of {', '.join(FORMS)}.")
    for name in parameters:
        if name in document and name != "fit":
            raise InvalidInput(f"{name} belongs in the address, as ?{name}=, not the JSON.")
    given = NetworkInput.parse(document)
    given.fit = agreed(given.fit, fit)
    return given


def as_document(body: bytes, schema: type[Document], most_values: int) -> Document:
    unreadable = "The body cannot be read as JSON; send a picture within it, as base64."
    document = _load(body, most_values, unreadable) if body.strip() else None
    if not isinstance(document, dict):
        raise InvalidInput("The body must be a JSON object; see /docs for its fields.")
    try:
        return schema.model_validate(document)
    except ValidationError as error:
        raise refusal_for(cause_of(error)) from error


def agreed(in_body: Fit | None, in_query: Fit | None) -> Fit | None:
    if in_body and in_query and in_body != in_query:
        raise InvalidInput(f"fit is {in_body} in the body but {in_query} in the query; give one.")
    return in_body or in_query


def marks_in(body: bytes) -> int:
    """About as many as it has values."""
    return sum(map(body.count, (b",", b"[", b"{")))


def _load(body: bytes, most_values: int, unreadable: str) -> Any:
    # Counted before parsing, because a parsed value takes many times the bytes of its text.
    if marks_in(body) > most_values or body.count(b'"') > 4 * most_values:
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
