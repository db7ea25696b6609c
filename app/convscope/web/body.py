"""Reading a request's body within its limits: JSON, a multipart file, or a picture's raw bytes."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar, get_args

from fastapi import Request
from pydantic import BaseModel, ValidationError
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from convscope import limits
from convscope.errors import InvalidInput, NotAPicture, TooLarge, cause_of, explain, quoted
from convscope.pictures.fit import Fit, Fitted
from convscope.web import documents
from convscope.web.parameters import InputQuery
from convscope.wording import _
from convscope.zoo.inputs import FORMS, NetworkInput
from convscope.zoo.model import Model

LIGHT_BYTES = 64 * 1024
"""JSON of this size is parsed in a millisecond or two."""

Document = TypeVar("Document", bound=BaseModel)
Content = TypeVar("Content", covariant=True)


@dataclass(frozen=True)
class Upload:
    data: bytes
    fit: Fit | None

    def fitted(self, model: Model) -> Fitted:
        return model.intake.from_file(self.data, self.fit)

    def is_slow(self, model: Model) -> bool:
        return True


class Body(Generic[Content]):
    """Parsed on first use. A large one waits for the pool as bytes, which take far less room."""

    def __init__(self, parse: Callable[[], Content], size: int) -> None:
        self._parse = parse
        self.is_large = size > LIGHT_BYTES

    @cached_property
    def content(self) -> Content:
        return self._parse()


async def read_input(request: Request, query: InputQuery) -> Body[NetworkInput | Upload]:
    """The request's input, with the `fit` of its query string applied."""
    content_type = request.headers.get("content-type", "").lower()
    if content_type.startswith("multipart/form-data"):
        upload = await _read_form(request, query.fit)
        return Body(lambda: upload, len(upload.data))
    data = b"".join([chunk async for chunk in _limited(request)])
    if not data:
        raise InvalidInput(
            f"The request is empty; send a picture file, or JSON with one of {', '.join(FORMS)}."
        )
    if not _is_json(content_type, data):
        return Body(lambda: Upload(data, query.fit), len(data))
    return Body(lambda: _parse(data, query), len(data))


async def read_document(
    request: Request, schema: type[Document], most_bytes: int, most_values: int
) -> Body[Document]:
    """For a route that takes JSON alone, however the request labels it."""
    data = b"".join([chunk async for chunk in _limited(request, most_bytes)])

    def parse() -> Document:
        unreadable = "The body cannot be read as JSON; send a picture within it, as base64."
        document = documents.load(data, most_values, unreadable) if data.strip() else None
        if not isinstance(document, dict):
            raise InvalidInput("The body must be a JSON object; see /docs for its fields.")
        try:
            return schema.model_validate(document)
        except ValidationError as error:
            raise InvalidInput(explain(cause_of(error))) from error

    return Body(parse, len(data))


async def _limited(request: Request, most: int = limits.BODY_BYTES) -> AsyncGenerator[bytes, None]:
    """FastAPI's own limit would answer in plain text, and without naming the limit."""
    declared = int(request.headers.get("content-length", 0))
    received = 0
    if declared <= most:
        async for chunk in request.stream():
            received += len(chunk)
            if received > most:
                break
            yield chunk
        else:
            return
    raise TooLarge(_("A request may be %(most)s MB at most; send a smaller file.", most=most >> 20))


async def _read_form(request: Request, fit: Fit | None) -> Upload:
    parser = MultiPartParser(request.headers, _limited(request), max_files=1, max_fields=4)
    parser.spool_max_size = limits.BODY_BYTES  # An upload never touches the disk.
    try:
        form = await parser.parse()
    except (MultiPartException, FormParserError) as error:
        raise InvalidInput(
            "The multipart form cannot be read; send one picture, in the field 'file'."
        ) from error
    try:
        if unknown := sorted(set(form) - {"file", "fit"}):
            raise InvalidInput(
                f"There is no form field {quoted(unknown[0])}; the picture is 'file'."
            )
        if not isinstance(file := form.get("file"), UploadFile):
            raise InvalidInput(
                "The form has no file in its field 'file'; with curl, use file=@NAME."
            )
        if "fit" in form:
            named: list[Fit] = [known for known in get_args(Fit) if known == form["fit"]]
            if not named:
                raise InvalidInput(f"fit: use one of {', '.join(get_args(Fit))}.")
            fit = _agreed(named[0], fit)
        return Upload(await file.read(), fit)
    finally:
        await form.close()


def _is_json(content_type: str, body: bytes) -> bool:
    """`curl -d` labels all that it sends as a form, so the content has a say too."""
    start = body[:256].lstrip(b"\xef\xbb\xbf \t\r\n")
    if "json" in content_type or start.startswith(b"{"):
        return True
    if "urlencoded" not in content_type or b"\0" in body[:4096]:  # Every picture has a zero early.
        return False
    if start.isascii() and b"{" in start:  # Such as JSON that Windows left in single quotes.
        return True
    raise NotAPicture(
        "The body is neither JSON nor a picture; send JSON, or a picture file unchanged "
        "(with curl, --data-binary @FILE)."
    )


def _agreed(in_body: Fit | None, in_query: Fit | None) -> Fit | None:
    if in_body and in_query and in_body != in_query:
        raise InvalidInput(f"fit is {in_body} in the body but {in_query} in the query; give one.")
    return in_body or in_query


def _parse(data: bytes, query: InputQuery) -> NetworkInput:
    unreadable = "The body is labelled as JSON but cannot be read as such; label a picture image/*."
    document = documents.load(data, limits.JSON_VALUES, unreadable)
    if not isinstance(document, dict):
        raise InvalidInput(f"The JSON must be an object with one of {', '.join(FORMS)}.")
    for name in type(query).model_fields:
        if name in document and name != "fit":
            raise InvalidInput(f"{name} belongs in the address, as ?{name}=, not the JSON.")
    given = NetworkInput.parse(document)
    given.fit = _agreed(given.fit, query.fit)
    return given
