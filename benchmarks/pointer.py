"""The time from a pointer event to the maps that include it, in Chromium over loopback."""

import time

import numpy as np

from benchmarks.devtools import Tab, new_tab
from benchmarks.harness import THREE, serving, within

DIGITS = 8
RATES = (60, 125)
"""Events a second: a touch screen's, and a common mouse's."""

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


def draw_steadily(tab: Tab, rate: int) -> None:
    """Like a real mouse, this sends each move on time, without waiting for the page."""
    tab.evaluate("document.querySelector('[data-testid=clear]').click()")
    box = tab.evaluate(
        "document.querySelector('[data-testid=pad]').getBoundingClientRect().toJSON()"
    )
    points = within(box, [*THREE, THREE[-1]])
    kinds = ["mousePressed", *["mouseMoved"] * (len(THREE) - 1), "mouseReleased"]
    start = time.perf_counter() + 0.1
    for count, (kind, (x, y)) in enumerate(zip(kinds, points, strict=True)):
        time.sleep(max(0, start + count / rate - time.perf_counter()))
        buttons = int(kind != "mouseReleased")
        tab.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=buttons)
    time.sleep(0.3)


def main() -> None:
    with serving() as server, new_tab(1280, 720) as tab:
        for rate in RATES:
            tab.call("Page.navigate", url=server.url)
            tab.wait_for("[data-testid=prediction]:not(:empty)")
            tab.evaluate(f"({PROBE})()")
            for _ in range(DIGITS):
                draw_steadily(tab, rate)
            delays = np.array(tab.evaluate(f"({COLLECT})()"))
            assert len(delays) == DIGITS * len(THREE)
            for goal, column in zip(("painted maps", "the next frame"), delays.T, strict=True):
                median, late = np.percentile(column, (50, 95))
                print(f"{rate:3} Hz, to {goal:15}median {median:4.1f} ms, 95th {late:4.1f} ms")


if __name__ == "__main__":
    main()
