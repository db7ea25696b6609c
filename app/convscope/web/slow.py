"""Answering with the result of a job, which runs a piece at a time and stops if the caller goes."""

from collections.abc import AsyncIterator
from functools import partial

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from convscope.errors import ConvscopeError
from convscope.jobs import Done, Job, advance
from convscope.web import formats
from convscope.web.languages import catalogue_for
from convscope.web.parameters import pool_of
from convscope.wording import translated

LINES = "application/x-ndjson"


def answer_at_once(result: object, progress: bool) -> Response:
    """In the form that `answer_slowly` would give it."""
    if progress:
        return Response(formats.as_line({"result": result}), media_type=LINES)
    return formats.as_json(result)


async def answer_slowly(request: Request, job: Job[object], progress: bool) -> Response:
    """With `progress`, a line of JSON follows each piece."""
    pool, gettext = pool_of(request), catalogue_for(request).gettext
    # Whatever the first piece refuses still gets its status.
    state = await pool.run(partial(advance, job))
    go_on = partial(pool.run, partial(advance, job), is_admitted=True)

    async def lines(state: float | Done[object]) -> AsyncIterator[bytes]:
        try:
            while not isinstance(state, Done):
                yield formats.as_line({"progress": round(state, 3)})
                state = await go_on()
            yield formats.as_line({"result": state.result})
        except ConvscopeError as error:
            yield formats.as_line({"detail": translated(error.args[0], gettext)})

    if progress:
        # Without that header, nginx would hold the lines back.
        return StreamingResponse(lines(state), 200, {"X-Accel-Buffering": "no"}, LINES)
    while not isinstance(state, Done):
        if await request.is_disconnected():
            raise ClientDisconnect
        state = await go_on()
    return formats.as_json(state.result)
