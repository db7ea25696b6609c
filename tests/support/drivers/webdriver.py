"""What the tests ask of Firefox and of WebKit alike, in the terms of WebDriver."""

import os
import shutil
import time
from abc import ABC, abstractmethod

import pytest


class Browser(ABC):
    @abstractmethod
    def _navigate(self, url): ...

    @abstractmethod
    def _execute(self, script): ...

    @abstractmethod
    def _act(self, sources): ...

    def open(self, url):
        self._navigate("about:blank")
        self._navigate(url)

    def value(self, expression):
        """Once the page has settled."""
        return self._execute(f"return settled().then(() => {expression})")

    def each(self, selector, member):
        return self.value(
            f"[...document.querySelectorAll(`{selector}`)].map((one) => one.{member})"
        )

    def text(self, selector):
        return self.each(selector, "textContent")[0]

    def box(self, selector):
        return self.each(selector, "getBoundingClientRect().toJSON()")[0]

    def click(self, selector):
        box = self.box(selector)
        self.drag([(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)])

    def drag(self, points):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform("pointer", [first, down, *rest, up])

    def _perform(self, device, actions):
        self._act([{"type": device, "id": device, "actions": actions}])


def program_for(browser, *names):
    """The first of these that is on PATH. Without one, the browser's tests cannot run."""
    for name in filter(None, names):
        if program := shutil.which(name):
            return program
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"THE {browser.upper()} TESTS DID NOT RUN: {names[-1]} is not on PATH")


def wait_until(is_so, complaint):
    """For what happens outside the page, where `settled()` cannot see it."""
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.05)
