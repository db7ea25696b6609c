"""Requests that come as messages, from `static/notebook/channel.ts`, and not through a port.

Each message gets one reply, at once, since Colab delivers nothing that another thread sends later.
So the page asks again until it has the last part. Bodies are in base64, since Colab has also
dropped the binary buffers of messages.
"""

import asyncio
from base64 import b64decode, b64encode
from typing import Any
from urllib.parse import unquote, urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message

PATIENCE_SECONDS = 0.25
"""The longest that a message keeps the kernel from other messages, and from the next cell."""
MOST_OPEN = 256
"""A tab that is closed never ends its requests."""


class Channel:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open: dict[str, _Exchange] = {}

    async def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        key = message["id"]
        if "head" in message:
            self._open[key] = _Exchange(self._app, **message["head"])
        if len(self._open) > MOST_OPEN:
            self._end(next(iter(self._open)))
        if message.get("is_abandoned"):
            self._end(key)
        if key not in self._open:
            return {"id": key, "body": "", "is_last": True}
        reply = await self._open[key].advance(message)
        if reply["is_last"]:
            self._end(key)
        return {"id": key, **reply}

    def _end(self, key: str) -> None:
        if exchange := self._open.pop(key, None):
            exchange.incoming.put_nowait({"type": "http.disconnect"})


class _Exchange:
    """One request and its response."""

    def __init__(self, app: ASGIApp, method: str, url: str, headers: dict[str, str]) -> None:
        address = urlsplit(url)
        scope = {
            "type": "http",
            "http_version": "1.1",
            "method": method,
            "path": unquote(address.path),
            "raw_path": address.path.encode(),
            "query_string": address.query.encode(),
            "headers": Headers(headers).raw,
        }
        self.incoming = asyncio.Queue[Message]()
        self._head: dict[str, Any] = {}
        self._body = bytearray()
        self._task = asyncio.ensure_future(app(scope, self.incoming.get, self._take))

    async def advance(self, message: dict[str, Any]) -> dict[str, Any]:
        is_whole = message.get("is_last", True)
        if "body" in message:
            body = b64decode(message["body"])
            self.incoming.put_nowait(
                {"type": "http.request", "body": body, "more_body": not is_whole}
            )
        await asyncio.wait([self._task], timeout=PATIENCE_SECONDS if is_whole else 0)
        text = b64encode(self._body).decode()
        self._body.clear()
        return {**self._head, "body": text, "is_last": self._task.done()}

    async def _take(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            media_type = Headers(raw=message["headers"]).get("content-type", "")
            self._head = {"status": message["status"], "type": media_type}
        self._body += message.get("body", b"")
