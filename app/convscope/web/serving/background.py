"""An app on a thread of the caller's own process."""

import asyncio
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import uvicorn
from fastapi import FastAPI

from convscope.errors import ConvscopeError, InvalidInput, quoted
from convscope.web.serving.server import OPTIONS, usable_port

HOST = "127.0.0.1"
Result = TypeVar("Result")


class Background:
    """It leaves the process's logging, event loop and torch settings as they are.

    It listens on no port until its `url` is asked for.
    """

    def __init__(self, app: FastAPI, port: int = 0) -> None:
        if not isinstance(port, int) or not 0 <= port < 2**16:
            raise InvalidInput(f"port must be a number from 0 to 65535, not {quoted(port)}.")
        self.app = app
        self.known_url: str | None = None
        self._port = port and usable_port(HOST, port)
        self._server: uvicorn.Server | None = None
        self._serving: asyncio.Task[None] | None = None
        self._stopping = asyncio.Event()
        loop = Future[asyncio.AbstractEventLoop]()
        self._thread = threading.Thread(
            target=asyncio.run, args=[self._live(loop)], name="convscope", daemon=True
        )
        self._thread.start()
        self._loop = loop.result()

    @property
    def url(self) -> str:
        self.known_url = self.known_url or self.run(self._listen())
        return self.known_url

    def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        """On the app's own thread, while the caller waits."""
        if self._stopping.is_set():
            work.close()
            raise ConvscopeError("This view has been closed; make another.")
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def wait(self) -> None:
        while self._thread.is_alive():
            time.sleep(0.2)  # On Windows, Ctrl+C cannot interrupt a join.

    def stop(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    async def _live(self, loop: Future[asyncio.AbstractEventLoop]) -> None:
        loop.set_result(asyncio.get_running_loop())
        async with self.app.router.lifespan_context(self.app):
            await self._stopping.wait()
            if self._server and self._serving:
                self._server.should_exit = True
                await self._serving

    async def _listen(self) -> str:
        port = usable_port(HOST, self._port)
        config = uvicorn.Config(self.app, HOST, port, log_config=None, lifespan="off", **OPTIONS)
        self._server = server = uvicorn.Server(config)
        self._serving = asyncio.create_task(_serve(server))
        while not server.started:
            if self._serving.done():
                raise ConvscopeError(f"The server did not start on port {port}.")
            await asyncio.sleep(0.01)
        return f"http://{HOST}:{port}/"


async def _serve(server: uvicorn.Server) -> None:
    with suppress(SystemExit):  # That is how uvicorn gives up on a port.
        await server.serve()
