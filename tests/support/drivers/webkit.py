"""Drives WebKitGTK, which has Safari's engine. It cannot run headless, so Xvfb is its screen."""

import base64
import io
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import httpx
from PIL import Image

from benchmarks.harness import free_port
from tests.support.drivers.webdriver import Browser, wait_until

FORGET = """
localStorage.clear();
sessionStorage.clear();
return new Promise((onsuccess, onerror) =>
  Object.assign(indexedDB.deleteDatabase("convscope"), { onsuccess, onerror })).then(() => {});
"""
# In seconds.
PATIENCE = 120


class WebKit(Browser):
    def __init__(self, client):
        self._client = client
        self._session = "session"
        self._session += "/" + self._send("", capabilities={})["sessionId"]
        self._send("/timeouts", script=1000 * PATIENCE)

    def _send(self, path, method="POST", **parameters):
        reply = self._client.request(method, self._session + path, json=parameters or None)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def _navigate(self, url):
        self._send("/url", url=url)
        # That may return before the page's modules have run.
        state = "return document.readyState"
        wait_until(lambda: self._execute(state) == "complete", f"{url} did not load")

    def _execute(self, script):
        return self._send("/execute/sync", script=script, args=[])

    def _act(self, sources):
        self._send("/actions", actions=sources)

    def resize(self, width, height):
        """Gives the page this size. The window's own bar allows no less than 447 pixels across."""
        bar = self._execute("return outerHeight - innerHeight")
        self._send("/window/rect", width=width, height=height + bar)
        sizes = "return [innerWidth, innerHeight]"
        wait_until(lambda: self._execute(sizes) == [width, height], "The window kept its size")
        # The styles follow with the next frame.
        self._execute("return new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def screenshot(self):
        self.value("null")
        return decoded(self._send("/screenshot", "GET"))

    def forget(self, url):
        """Clears what a site has stored, from an address of it where no script stores it again."""
        self.open(url)
        self._execute(FORGET)

    def quit(self):
        self._send("", "DELETE")


def decoded(text):
    """A picture, from base64."""
    return Image.open(io.BytesIO(base64.b64decode(text)))


@contextmanager
def launched(driver, xvfb):
    port = free_port()
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
            )
            stack.callback(process.terminate)
            return process

        # Xvfb takes a free display, and prints its number.
        flags = ("-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp")
        screen = start(xvfb, *flags, stdout=subprocess.PIPE)
        display = {"DISPLAY": f":{int(screen.stdout.readline())}", "GDK_BACKEND": "x11"}
        start(driver, f"--port={port}", env=os.environ | display)
        wait_until(lambda: _is_listening(port), "WebKit's driver did not start")
        client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False
        )
        webkit = WebKit(stack.enter_context(client))
        stack.callback(webkit.quit)
        yield webkit


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
