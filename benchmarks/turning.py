"""Frames a second while LeNet's 3D view is dragged round, without a graphics card."""

import math
import time

import psutil

from benchmarks.devtools import Tab, new_tab
from benchmarks.harness import serving

SIZE = (1440, 860)
SECONDS = 6
RATE = 60
"""Moves of the mouse a second."""
SOFTWARE = ("--disable-gpu", "--enable-unsafe-swiftshader")

# Each new picture is cleared once. Only one in full detail is copied from the antialiased buffer.
PROBE = """() => {
  window.drawn = [];
  const start = performance.now();
  const now = performance.now.bind(performance);
  const { clear, blitFramebuffer } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    clear(...given) {
      drawn.push({ time: now(), width: this.drawingBufferWidth, isFull: false });
      clear.apply(this, given);
    },
    blitFramebuffer(...given) {
      if (drawn.length) drawn.at(-1).isFull = true;
      blitFramebuffer.apply(this, given);
    },
  });
  // To a page whose clock runs this slowly, every frame is quick, so it drops no detail.
  window.slowTheClock = () => { performance.now = () => start + (now() - start) / 1000; };
}"""


def drag(tab: Tab) -> None:
    """To and fro. Like a real mouse, this sends each move on time, without waiting for the page."""
    box = tab.evaluate("document.querySelector('#space').getBoundingClientRect().toJSON()")
    kinds = ["mousePressed", *["mouseMoved"] * (SECONDS * RATE), "mouseReleased"]
    y = box["y"] + box["height"] / 2
    start = time.perf_counter()
    for count, kind in enumerate(kinds):
        time.sleep(max(0, start + count / RATE - time.perf_counter()))
        x = box["x"] + box["width"] / 2 + 90 * math.sin(3 * count / RATE)
        buttons = int(kind != "mouseReleased")
        tab.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", buttons=buttons)


def processor_seconds() -> float:
    """Of the browser and the idle server. A busy machine changes this far less than the clock."""
    return sum(sum(one.cpu_times()[:2]) for one in psutil.Process().children(recursive=True))


def measure(tab: Tab, title: str) -> float:
    tab.evaluate("settled().then(() => { drawn.length = 0 })")
    before = processor_seconds()
    drag(tab)
    frames = tab.evaluate("drawn")
    cost = 1000 * (processor_seconds() - before) / len(frames)
    rate: float = 1000 * (len(frames) - 1) / (frames[-1]["time"] - frames[0]["time"])
    kinds = [f"{'full' if one['isFull'] else 'flat'} at {one['width']} px" for one in frames]
    counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds))
    print(f"{title}: {rate:.1f} frames a second, {cost:.0f} ms of CPU each ({counts})")
    return rate


def main() -> None:
    with serving() as server, new_tab(*SIZE, *SOFTWARE) as tab:
        tab.call("Page.navigate", url=f"{server.url}?model=lenet#view=3d&v=1")
        tab.wait_for("#space .answer")
        tab.evaluate(f"({PROBE})()")
        reduced = measure(tab, "As the page chooses")
        tab.evaluate("slowTheClock()")
        # One frame at rest shows the page that full detail is quick now.
        tab.evaluate("document.querySelector('[data-key=\"+\"]').click(); settled()")
        tab.evaluate("document.querySelector('[data-key=\"-\"]').click(); settled()")
        full = measure(tab, "Held at full detail")
    print(f"Dropping detail is {reduced / full:.1f} times as fast")


if __name__ == "__main__":
    main()
