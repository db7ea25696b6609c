"""Counting the bytes that a page receives."""

from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Page


@dataclass(frozen=True)
class Reply:
    url: str
    size: int
    """In bytes as they were sent, with the headers."""
    is_early: bool
    """Whether it was asked for before the first maps were painted."""


class Wire:
    """Every reply that a page receives, as Chromium counts it."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._urls: dict[str, tuple[str, bool]] = {}
        self._has_painted = False
        self._replies: list[Reply] = []
        self._session = page.context.new_cdp_session(page)
        self._session.on("Network.requestWillBeSent", self._sent)
        self._session.on("Network.loadingFinished", self._finished)
        self._session.on("Runtime.bindingCalled", self._painted)
        self._session.send("Network.enable")
        self._session.send("Runtime.enable")
        self._session.send("Runtime.addBinding", {"name": "firstPainted"})
        page.add_init_script("addEventListener('painted', () => firstPainted(''), { once: true })")

    def delay(self, milliseconds: int) -> None:
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        self._session.send(
            "Network.emulateNetworkConditions", unlimited | {"latency": milliseconds}
        )

    def take(self) -> list[Reply]:
        """Those since the last call, once the page has settled and its pictures have come."""
        self._page.evaluate("settled()")
        while self._urls:
            self._page.evaluate("settled()")
        replies, self._replies = self._replies, []
        return replies

    def _painted(self, event: dict[str, Any]) -> None:
        self._has_painted = True

    def _sent(self, event: dict[str, Any]) -> None:
        self._has_painted &= event["type"] != "Document"
        self._urls[event["requestId"]] = event["request"]["url"], not self._has_painted

    def _finished(self, event: dict[str, Any]) -> None:
        url, is_early = self._urls.pop(event["requestId"])
        self._replies.append(Reply(url, event["encodedDataLength"], is_early))


def visit(page: Page, wire: Wire, url: str) -> list[Reply]:
    page.goto(url)
    page.wait_for_selector("[data-testid=prediction]:not(:empty)")
    return wire.take()
