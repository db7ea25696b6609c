"""Every error as RFC 9457 problem details, but for a page that a browser did not find."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from convscope.errors import (
    Busy,
    ConvscopeError,
    InvalidLayer,
    NotAPicture,
    NotFound,
    TooLarge,
    explain,
    quoted,
)
from convscope.web.languages import catalogue_for
from convscope.web.pages.contents import Page
from convscope.web.pages.rendering import render
from convscope.web.schemas.network import Problem
from convscope.wording import _, translated

MEDIA_TYPE = "application/problem+json"

_STATUS = {NotFound: 404, TooLarge: 413, NotAPicture: 415, Busy: 503}


def install(app: FastAPI) -> None:
    for kind in (
        ConvscopeError,
        RequestValidationError,
        HTTPException,
        ClientDisconnect,
        Exception,
    ):
        app.add_exception_handler(kind, answer)


async def answer(request: Request, error: Exception) -> Response:
    status, sentence, headers = _diagnosis(request, error)
    if status == HTTPStatus.NOT_FOUND and _wants_page(request):
        return render(request, Page("lost"), status)
    detail = translated(sentence, catalogue_for(request).gettext)
    problem = Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=detail.encode(errors="replace").decode(),  # A path in it may not be UTF-8.
        layer=error.index if isinstance(error, InvalidLayer) else None,
    )
    headers = {**(headers or {}), "Vary": "Accept-Language"}
    return Response(problem.model_dump_json(exclude_none=True), status, headers, MEDIA_TYPE)


def _wants_page(request: Request) -> bool:
    is_api = request.scope["path"].startswith("/api/v")
    return not is_api and "text/html" in request.headers.get("accept", "")


def _diagnosis(request: Request, error: Exception) -> tuple[int, str, Mapping[str, str] | None]:
    """The reply's status, sentence and headers."""
    match error:
        case ConvscopeError():
            headers = {"Retry-After": "1"} if isinstance(error, Busy) else None
            return _STATUS.get(type(error), 422), error.args[0], headers
        case RequestValidationError():
            first = error.errors()[0]
            return 422, explain(first | {"loc": first["loc"][1:]}), None
        case HTTPException(status_code=404):
            path = quoted(request.url.path)
            return 404, _("There is nothing at %(path)s; see /docs.", path=path), None
        case HTTPException(status_code=405):
            detail = _("This address does not take %(method)s; see /docs.", method=request.method)
            return 405, detail, error.headers
        case HTTPException():
            return error.status_code, error.detail, error.headers
        case ClientDisconnect():
            return 400, _("The request was cut short."), None
    return 500, _("The server failed on this request; its log says why."), None
