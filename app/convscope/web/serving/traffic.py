"""Middleware for the bytes that come in and go out."""

import asyncio
from functools import cached_property
from typing import Any

from isal import isal_zlib
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import DEFAULT_EXCLUDED_CONTENT_TYPES, GZipMiddleware, GZipResponder
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from convscope import limits
from convscope.web.serving.pool import LIGHT_BYTES, Pool, busy


class AdmissionControl:
    """Turns a large request away as it arrives, if the pool or the room for bodies is full."""

    def __init__(self, app: ASGIApp, pool: Pool) -> None:
        self._app = app
        self._pool = pool
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        own, is_partial = 0, True

        async def counted() -> Message:
            nonlocal own, is_partial
            message = await (_unless_stalled(receive) if is_partial else receive())
            size, is_partial = len(message.get("body", b"")), message.get("more_body", False)
            own += size
            self._held += size
            if size and own > LIGHT_BYTES:
                turns_large = own - size <= LIGHT_BYTES
                if self._held > limits.HELD_BYTES or (turns_large and self._pool.is_full):
                    raise busy()
            return message

        try:
            await self._app(scope, counted, send)
        finally:
            self._held -= own


async def _unless_stalled(receive: Receive) -> Message:
    """A phone that leaves the Wi-Fi in mid-upload never closes its connection."""
    try:
        async with asyncio.timeout(limits.STALL_SECONDS):
            return await receive()
    except TimeoutError as error:
        detail = f"The request's body stopped arriving for {limits.STALL_SECONDS} seconds."
        raise HTTPException(408, detail, {"Connection": "close"}) from error


class Compression:
    """Gzip: thorough for what is fetched once, and quick for the answers to inputs."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._thorough = GZipMiddleware(app, minimum_size=250, compresslevel=6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_input = scope.get("method") == "POST"
        if is_input and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            plain: tuple[str, ...] = DEFAULT_EXCLUDED_CONTENT_TYPES
            if scope["path"].endswith("/activations"):
                plain += ("application/json",)  # Packing it would cost a sixth of the requests.
            least = self._thorough.minimum_size
            await _QuickGzip(self._app, least, exclude_content_types=plain)(scope, receive, send)
        else:
            await self._thorough(scope, receive, send)


class _QuickGzip(GZipResponder):
    """ISA-L packs as tightly as zlib's quickest level, in a third of the time."""

    @cached_property
    def compressor(self) -> Any:
        return isal_zlib.compressobj(1, wbits=16 + isal_zlib.MAX_WBITS)
