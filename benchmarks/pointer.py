"""The bytes until the first maps, and the time from a pointer event to the maps that include it."""

import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.devtools import Tab, new_tab
from benchmarks.harness import ROOT, THREE, launch_chromium, serving, within
from benchmarks.wire import Reply, Wire, visit
from convscope.zoo.architectures import ARCHITECTURES

ROUNDS = 3
DIGITS = 3
RATE = 125
"""Events a second, as from a common mouse."""
DELAYS_MS = (0, 150)

# The baseline draws the ink and nothing else, so its times are those of the browser itself.
BARE_CANVAS = (ROOT / "benchmarks/bare-canvas.html").as_uri()

# The stroke gains one point per event, so a painted stroke's length says which events it covers.
# An event that newer input overtakes counts until the painting that does include it.
PROBE = """() => {
  window.delays = [];
  window.events = [];
  const pad = document.querySelector("[data-testid=pad]");
  pad.addEventListener("pointerdown", (event) => events.push([event.timeStamp]));
  pad.addEventListener("pointermove", (event) => {
    if (event.buttons) events.at(-1).push(...event.getCoalescedEvents().map((e) => e.timeStamp));
  });
  addEventListener("painted", ({ detail }) => {
    const painting = [events.length - 1, detail.scene.strokes[0]?.points.length ?? 0];
    const painted = performance.now();
    requestAnimationFrame(() => delays.push([...painting, painted, performance.now()]));
  });
}"""

COLLECT = """() => events.flatMap((times, digit) => times.map((time, index) => {
  const [, , painted, framed] = delays.find(([d, covered]) => d === digit && covered > index);
  return [painted - time, framed - time];
}))"""


def draw_steadily(tab: Tab) -> None:
    """Like a real mouse, this sends each move on time, without waiting for the page."""
    tab.evaluate("document.querySelector('[data-testid=clear]').click()")
    box = tab.evaluate(
        "document.querySelector('[data-testid=pad]').getBoundingClientRect().toJSON()"
    )
    points = within(box, [*THREE, THREE[-1]])
    kinds = ["mousePressed", *["mouseMoved"] * (len(THREE) - 1), "mouseReleased"]
    start = time.perf_counter() + 0.1
    for count, (kind, (x, y)) in enumerate(zip(kinds, points, strict=True)):
        time.sleep(max(0, start + count / RATE - time.perf_counter()))
        buttons = int(kind != "mouseReleased")
        tab.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=buttons)
    time.sleep(0.7)


def measure(tab: Tab, url: str, delay: int) -> np.ndarray:
    """For each event, the milliseconds to its maps and to the frame after them."""
    tab.call("Page.navigate", url="about:blank")
    tab.call("Page.navigate", url=url)
    tab.wait_for("[data-testid=prediction]:not(:empty)")
    time.sleep(2)
    if delay:  # Watching the network has a cost of its own.
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        tab.call("Network.enable")
        tab.call("Network.emulateNetworkConditions", latency=delay, **unlimited)
    tab.evaluate(f"({PROBE})()")
    for _ in range(DIGITS):
        draw_steadily(tab)
    tab.call("Network.disable")
    times = np.array(tab.evaluate(f"({COLLECT})()"))
    assert len(times) == DIGITS * len(THREE)
    return times


def pointer_to_maps(url: str) -> None:
    with new_tab(1280, 720, "--disable-gpu") as tab:
        for delay in DELAYS_MS:
            rounds = [
                [measure(tab, one, delay) for one in (url, BARE_CANVAS)] for _ in range(ROUNDS)
            ]
            ours, bare = (np.concatenate(times).T for times in zip(*rounds, strict=True))
            for goal, own, plain in zip(
                ("painted maps", "the next frame"), ours, bare, strict=True
            ):
                print(
                    f"{delay:3} ms of delay, to {goal:15}{_percentiles(own)}; "
                    f"a bare canvas: {_percentiles(plain)}"
                )


def _percentiles(times: np.ndarray) -> str:
    return f"median {np.median(times):5.1f} ms, 95th {np.percentile(times, 95):5.1f}"


def bytes_of_visits(url: str) -> None:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        for model in ARCHITECTURES:
            for language in ("en", "zh-CN"):
                with browser.new_page(locale=language) as page:
                    wire = Wire(page)
                    first, again = (visit(page, wire, f"{url}?model={model}") for _ in range(2))
                early = [reply for reply in first if reply.is_early]
                print(
                    f"{model}, {language}: {_kilobytes(early)} until the first maps, "
                    f"{_kilobytes(first)} in all, {_kilobytes(again)} on the next visit"
                )


def _kilobytes(replies: list[Reply]) -> str:
    return f"{sum(reply.size for reply in replies) / 1e3:.1f} KB"


if __name__ == "__main__":
    with serving() as server:
        bytes_of_visits(server.url)
        pointer_to_maps(server.url)
