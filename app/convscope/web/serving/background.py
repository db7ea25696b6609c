"""A server on a thread of the caller's own process."""

import threading
import time

import uvicorn
from fastapi import FastAPI

from convscope.errors import ConvscopeError
from convscope.web.serving.server import OPTIONS, usable_port

HOST = "127.0.0.1"


class Background:
    """It leaves the process's logging, event loop and torch settings as they are."""

    def __init__(self, app: FastAPI, port: int = 0) -> None:
        port = usable_port(HOST, port)
        self.url = f"http://{HOST}:{port}/"
        config = uvicorn.Config(app, HOST, port, log_config=None, loop="asyncio", **OPTIONS)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, name="convscope", daemon=True)
        self._thread.start()
        while not self._server.started:
            if not self._thread.is_alive():
                raise ConvscopeError(f"The server did not start on port {port}.")
            time.sleep(0.01)

    def wait(self) -> None:
        while self._thread.is_alive():
            time.sleep(0.2)  # On Windows, Ctrl+C cannot interrupt a join.

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()
