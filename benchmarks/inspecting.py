"""How fast the Explore page answers a hover, a click and a key, and what it costs at rest."""

import time
from collections.abc import Callable

import numpy as np

from benchmarks.devtools import SOFTWARE, Tab, new_tab
from benchmarks.harness import serving

LAYERS = ("conv1", "pool1", "conv2", "fc1", "fc3", "softmax")
POINTS = 60
RATE = 60
"""Pointer events a second."""
SECONDS = 5

# A message posted from an animation frame arrives once that frame has been laid out and painted.
PROBE = """() => {
  window.times = { hover: [], click: [] };
  const painted = (list, start) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => list.push(performance.now() - start);
    requestAnimationFrame(() => port2.postMessage(0));
  };
  addEventListener("pointermove", () => painted(times.hover, performance.now()), true);
  let clicked = 0;
  for (const type of ["click", "keydown"]) {
    addEventListener(type, (event) => (clicked = event.timeStamp), true);
  }
  addEventListener("explained", () => painted(times.click, clicked));
}"""

SPOTS = """(name) => {
  const { block, canvas } = document.querySelector(`[data-layer=${name}]`);
  const { left, top } = canvas.getBoundingClientRect();
  return block.maps.flatMap(({ x, y, rows, columns, cell }) =>
    Array.from({ length: rows * columns }, (_, i) => [
      left + x + ((i % columns) + 0.5) * cell, top + y + (Math.floor(i / columns) + 0.5) * cell]));
}"""

REQUESTS = "performance.getEntriesByType('resource').length"


def open_link(tab: Tab, url: str) -> None:
    tab.call("Page.navigate", url="about:blank")
    tab.call("Page.navigate", url=f"{url}&v=1")
    tab.wait_for("#panel .ledger")
    tab.evaluate(f"({PROBE})(); performance.setResourceTimingBufferSize(10000)")
    time.sleep(1)


def mouse(tab: Tab, kind: str, x: float, y: float, is_down: bool = False) -> None:
    button = "left" if is_down or kind != "Moved" else "none"
    state = {"button": button, "buttons": int(is_down), "clickCount": int(kind != "Moved")}
    tab.send("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **state)


def steadily(count: int, rate: float, act: Callable[[int], None]) -> None:
    start = time.perf_counter()
    for i in range(count):
        time.sleep(max(0, start + i / rate - time.perf_counter()))
        act(i)
    time.sleep(0.3)


def taken(tab: Tab, kind: str) -> list[float]:
    times: list[float] = tab.evaluate(f"times.{kind}.splice(0)")
    return times


def spread(times: list[float]) -> str:
    return "median {:4.1f} ms, 95th {:4.1f} ms".format(*np.percentile(times, (50, 95)))


def point_and_click(tab: Tab, layer: str) -> None:
    spots = np.random.default_rng(0).permutation(tab.evaluate(f"({SPOTS})({layer!r})"))
    spots = np.resize(spots, (POINTS, 2)).tolist()
    before = tab.evaluate(REQUESTS)
    taken(tab, "hover")
    steadily(POINTS, RATE, lambda i: mouse(tab, "Moved", *spots[i]))
    hovers, requests = taken(tab, "hover"), tab.evaluate(REQUESTS) - before

    def click(i: int) -> None:
        x, y = spots[i]
        mouse(tab, "Moved", x, y)
        time.sleep(0.05)
        mouse(tab, "Pressed", x, y, is_down=True)
        time.sleep(0.05)
        mouse(tab, "Released", x, y)

    steadily(POINTS // 2, 3.3, click)
    clicks = taken(tab, "click")

    def step(i: int) -> None:
        key = ("ArrowRight", "ArrowLeft")[i % 2]
        for kind in ("keyDown", "keyUp"):
            tab.send("Input.dispatchKeyEvent", type=kind, key=key, code=key)

    steadily(POINTS // 2, 3.3, step)
    steps = taken(tab, "click")
    assert len(clicks) == POINTS // 2
    print(f"{layer}: hover {spread(hovers)}, {requests} requests")
    print(f"  working after a click {spread(clicks)}; after an arrow key {spread(steps)}")


def at_rest(tab: Tab) -> str:
    def counters() -> np.ndarray:
        found = {
            each["name"]: each["value"] for each in tab.call("Performance.getMetrics")["metrics"]
        }
        return np.array(
            [found[name] for name in ("ScriptDuration", "RecalcStyleCount", "ProcessTime")]
        )

    tab.call("Performance.enable")
    time.sleep(10)  # The browser collects garbage for a while after the last work.
    before = counters()
    time.sleep(SECONDS)
    script, styles, process = counters() - before
    return f"script {1000 * script:.1f} ms, {styles:.0f} restylings, CPU {process / SECONDS:.2%}"


def main() -> None:
    with serving() as server, new_tab(1280, 720, "--disable-gpu", SOFTWARE) as tab:
        open_link(tab, f"{server.url}#layer=conv1&unit=0,0,0")
        for layer in LAYERS:
            point_and_click(tab, layer)
        print(f"flat, at rest: {at_rest(tab)}")
        open_link(tab, f"{server.url}#view=3d&layer=conv2&unit=6,4,5")
        print(f"3D, at rest: {at_rest(tab)}")
        tab.call("Page.navigate", url="about:blank")
        print(f"an empty page, at rest: {at_rest(tab)}")


if __name__ == "__main__":
    main()
