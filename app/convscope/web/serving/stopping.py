"""What becomes of a request that is still in progress when the server has to stop."""

import asyncio

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from convscope.web import problems
from convscope.web.serving.pool import stopping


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
                refusal = await problems.answer(Request(scope), stopping())
                await refusal(scope, receive, send)
