"""Every error as RFC 9457 problem details."""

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
from convscope.web.schemas import Problem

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
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case InvalidLayer():
            return _problem(422, str(error), layer=error.index)
        case ConvscopeError():
            headers = {"Retry-After": "1"} if isinstance(error, Busy) else None
            return _problem(_STATUS.get(type(error), 422), str(error), headers)
        case RequestValidationError():
            first = error.errors()[0]
            return _problem(422, explain(first | {"loc": first["loc"][1:]}))
        case HTTPException(status_code=404):
            return _problem(404, f"There is nothing at {quoted(request.url.path)}; see /docs.")
        case HTTPException(status_code=405):
            detail = f"This address does not take {request.method}; see /docs."
            return _problem(405, detail, error.headers)
        case HTTPException():
            return _problem(error.status_code, error.detail, error.headers)
        case ClientDisconnect():
            return _problem(400, "The request was cut short.")
    return _problem(500, "The server failed on this request; its log says why.")


def _problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, layer: int | None = None
) -> Response:
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, layer=layer)
    return Response(problem.model_dump_json(exclude_none=True), status, headers, MEDIA_TYPE)
