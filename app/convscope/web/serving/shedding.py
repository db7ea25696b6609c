"""Keeping several workers evenly loaded."""

import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

CROWD = 4
PAUSE_SECONDS = 0.1


class Shedding:
    """A worker with a crowd of requests in hand asks one of their clients to connect anew.

    A connection stays with the worker that accepted it, so one can end up with most of a class.
    The new connection goes to whichever is free first.
    """

    def __init__(self, app: ASGIApp, pause: float = PAUSE_SECONDS) -> None:
        self._app = app
        self._pause = pause
        self._in_hand = 0
        self._next = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def perhaps_last(message: Message) -> None:
            is_due = self._in_hand >= CROWD and time.monotonic() >= self._next
            if is_due and message["type"] == "http.response.start":
                self._next = time.monotonic() + self._pause
                message["headers"] = [*message["headers"], (b"connection", b"close")]
            await send(message)

        self._in_hand += 1
        try:
            await self._app(scope, receive, perhaps_last)
        finally:
            self._in_hand -= 1
