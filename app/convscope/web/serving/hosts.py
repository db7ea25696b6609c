"""Keeping a private model from web pages that point their own name at this computer.

That trick, DNS rebinding, makes a browser send the page's name as the `Host`. The port there proves
nothing, since an SSH tunnel or a forwarded port leads here from any other.
"""

import ipaddress
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from convscope.errors import quoted
from convscope.web import problems


class HostCheck:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http":
            request = Request(scope)
            host = request.headers.get("host", "localhost")
            if not self._allows(host):
                detail = (
                    f"This server holds a private model, and is not known as {quoted(host)}; "
                    "use localhost, or add that name to CONVSCOPE_HOSTS."
                )
                answer = await problems.answer(request, HTTPException(403, detail))
        await answer(scope, receive, send)

    def _allows(self, host: str) -> bool:
        with suppress(ValueError):
            name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
            if name in self._hosts:
                return True
            return f".{name}".endswith(".localhost") or ipaddress.ip_address(name).is_loopback
        return False
