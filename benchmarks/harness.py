"""A real server and a real browser, for the benchmarks and the browser tests."""

import math
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import playwright as playwright_package
from playwright.sync_api import Browser, FloatRect, Page, Playwright

from convscope.pictures.strokes import PAD

Points = Sequence[Sequence[float]]
ROOT = Path(__file__).resolve().parents[1]
(NODE,) = Path(playwright_package.__file__).parent.glob("driver/node*")
"""The Node.js that comes with Playwright."""
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def _bowl(y: float, start: float, count: int) -> list[tuple[float, float]]:
    angles = [start - 0.1 * i for i in range(count)]
    return [(round(128 + 44 * math.cos(a), 1), round(y - 34 * math.sin(a), 1)) for a in angles]


THREE = _bowl(106, 2.6, 43) + _bowl(174, 1.5, 43)
"""One stroke of 86 points: about a second and a half of drawing."""

RETURNING = 'try { localStorage.setItem("convscope 1 introduced", "true") } catch {}'
"""Run before a page, it makes the browser one that has seen the first visit's digit."""


class NoBrowser(RuntimeError):
    pass


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    prefix: str = ""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}{self.prefix}/"


@contextmanager
def serving(
    command: Sequence[str] = ("convscope", "serve"), port: int = 0, folder: Path = ROOT
) -> Iterator[Server]:
    """Run `python -m COMMAND --port N` in `folder`, on loopback, from when it is healthy."""
    port = port or free_port()
    arguments = [sys.executable, "-m", *command, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            server = Server(port, process.pid)
            deadline = time.monotonic() + 120
            while not is_healthy(server):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{' '.join(command)} did not start")
                time.sleep(0.1)
            yield server
        finally:
            process.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_healthy(server: Server) -> bool:
    """The address is plain HTTP, and loading certificates would cost more than the request."""
    try:
        return httpx.get(f"{server.url}healthz", trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def find_chromium(playwrights_own: str) -> str | None:
    """The Chromium in $CHROMIUM or on PATH; failing that None, once Playwright's is installed."""
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None and not Path(playwrights_own).exists():
        install = [sys.executable, "-m", "playwright", "install", "chromium"]
        if subprocess.run(install, check=False).returncode:
            raise NoBrowser("no Chromium is on PATH, and `playwright install chromium` failed")
    return path


def launch_chromium(playwright: Playwright, *flags: str) -> Browser:
    """The headless shell, if there is one, opens a page in half the time."""
    chromium = playwright.chromium
    shell = None if "CHROMIUM" in os.environ else shutil.which("chromium-headless-shell")
    return chromium.launch(
        executable_path=shell or find_chromium(chromium.executable_path), args=flags
    )


def on_screen(page: Page, points: Points) -> list[tuple[float, float]]:
    return within(page.get_by_test_id("pad").bounding_box(), points)


def within(box: FloatRect | None, points: Points) -> list[tuple[float, float]]:
    """Pad coordinates as positions in the viewport, given the pad's box there."""
    assert box
    scale = box["width"] / PAD
    return [(box["x"] + x * scale, box["y"] + y * scale) for x, y in points]


def draw(page: Page, points: Points, lift: bool = True) -> None:
    """One stroke with the mouse."""
    first, *rest = on_screen(page, points)
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
    if lift:
        page.mouse.up()
