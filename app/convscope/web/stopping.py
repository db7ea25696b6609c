"""What becomes of a request that is still in hand when the server has to stop."""

import asyncio

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from convscope.errors import Busy
from convscope.web import problems
from convscope.wording import _


class Stopping:
    """uvicorn cancels such a request, and would report that as a failure, with a traceback."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        has_begun = False

        async def noted(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._app(scope, receive, noted)
        except asyncio.CancelledError:
            if not has_begun:
                error = Busy(_("The server is stopping; try again in a moment."))
                refusal = await problems.answer(Request(scope), error)
                await refusal(scope, receive, send)
