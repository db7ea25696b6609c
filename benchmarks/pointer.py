"""The time from a pointer event to the maps that include it, in Chromium over loopback."""

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.harness import THREE, draw, launch_chromium, serving

DIGITS = 8

# The stroke gains one point per event, so a painted stroke's length says which events it covers.
# An event that newer input overtakes counts until the painting that does include it.
PROBE = """() => {
  window.delays = [];
  let events = [];
  let covered = 0;
  addEventListener("pointerdown", (event) => { events = [event.timeStamp]; covered = 0; }, true);
  addEventListener("pointermove", (event) => {
    if (event.buttons) events.push(...event.getCoalescedEvents().map((each) => each.timeStamp));
  }, true);
  addEventListener("painted", ({ detail }) => {
    const painted = performance.now();
    const fresh = events.slice(covered, detail.scene.strokes[0]?.points.length ?? 0);
    covered += fresh.length;
    requestAnimationFrame(() => {
      const framed = performance.now();
      delays.push(...fresh.map((time) => [painted - time, framed - time]));
    });
  });
}"""


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url)
        page.wait_for_selector("[data-testid=prediction]:not(:empty)")
        page.evaluate(PROBE)
        for _ in range(DIGITS):
            page.get_by_test_id("clear").click()
            draw(page, THREE, pause=0.008)
            page.wait_for_timeout(100)
        delays = np.array(page.evaluate("delays"))
    assert len(delays) == DIGITS * len(THREE), "some pointer events were never painted"
    print(f"{len(delays)} pointer events")
    for name, column in zip(("to painted maps", "to the next frame"), delays.T, strict=True):
        median, late = np.percentile(column, (50, 95))
        print(f"{name:20}median {median:5.1f} ms, 95th percentile {late:5.1f} ms")


if __name__ == "__main__":
    main()
