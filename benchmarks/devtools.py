"""A Chromium tab driven by the bare DevTools protocol.

Playwright logs every request and checks every mouse move for a drag, which on a small machine
costs more than the frame being timed.
"""

import itertools
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from playwright.sync_api import sync_playwright
from websockets.sync.client import ClientConnection, connect

from benchmarks.harness import find_chromium

FLAGS = (
    "--headless",
    "--remote-debugging-port=0",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-quic",
    "--disable-sync",
)


class Tab:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._numbers = itertools.count()

    def send(self, method: str, **parameters: object) -> int:
        """Send a command without waiting for it."""
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        return number

    def call(self, method: str, **parameters: object) -> Any:
        number = self.send(method, **parameters)
        while (reply := json.loads(self._socket.recv(60))).get("id") != number:
            pass
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply["result"]
        return reply["result"].get("value")

    def wait_for(self, selector: str) -> None:
        deadline = time.monotonic() + 60
        while not self.evaluate(f"!!document.querySelector({json.dumps(selector)})"):
            assert time.monotonic() < deadline, f"{selector} never appeared"
            time.sleep(0.1)


@contextmanager
def new_tab(width: int, height: int, *flags: str) -> Iterator[Tab]:
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses root.
    command = [find_chromium(own) or own, *FLAGS, *flags, *["--no-sandbox"] * is_root]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [*command, f"--user-data-dir={profile}", "about:blank"],
            stderr=subprocess.PIPE,
            text=True,
        ) as browser,
    ):
        try:
            assert browser.stderr
            address = next(line.split()[-1] for line in browser.stderr if "ws://" in line)
            listing = httpx.URL(address).copy_with(scheme="http", path="/json/new")
            target = httpx.put(listing, trust_env=False, timeout=60).json()
            with connect(target["webSocketDebuggerUrl"], proxy=None, max_queue=None) as socket:
                tab = Tab(socket)
                size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
                tab.call("Emulation.setDeviceMetricsOverride", **size)
                yield tab
        finally:
            browser.terminate()
