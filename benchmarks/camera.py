"""Frames a second in Explore with a recorded video as the camera, and memory meanwhile."""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import RETURNING, launch_chromium, serving
from benchmarks.page import memory_of
from benchmarks.turning import processor_seconds
from convscope.zoo import imagenet
from tests.support.camera import camera_flags, digit_frames, photo_frames, record

WARM_UP = 20
"""Frames that are not timed."""
PARTS = 5

# A timer that is due every 10 ms shows how long the page is ever too busy to answer.
PROBE = """() => {
  window.painted = 0;
  addEventListener("painted", () => painted++);
  window.watch = async (seconds) => {
    const [before, start, waits] = [painted, performance.now(), []];
    for (let last = start; last < start + 1000 * seconds; last += waits.at(-1)) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      waits.push(performance.now() - last);
    }
    const late = waits.sort((a, b) => a - b)[Math.floor(0.99 * waits.length)] - 10;
    return [painted - before, (performance.now() - start) / 1000, late];
  };
}"""


def measure(page: Page, view: str, seconds: float) -> None:
    page.evaluate(PROBE)
    page.get_by_test_id("camera").click()
    page.wait_for_selector("#camera[data-mode=live]")
    page.locator(f"[name=view][value='{view}']").check()
    page.wait_for_function(f"() => painted >= {WARM_UP}", timeout=120_000)
    print(f"At the start: {memory_of(page)}")
    for part in range(1, PARTS + 1):
        before = processor_seconds()
        frames, elapsed, late = page.evaluate("(seconds) => watch(seconds)", seconds / PARTS)
        cost = 1000 * (processor_seconds() - before) / frames
        print(
            f"Up to {part * seconds / PARTS:.0f} s: {frames / elapsed:.1f} frames a second, "
            f"{cost:.0f} ms of CPU each, 99% of timers within {late:.0f} ms, {memory_of(page)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--model", choices=["mobilenet", "lenet"], default="mobilenet")
    parser.add_argument("--view", choices=["flat", "diagram", "3d"], default="flat")
    options = parser.parse_args()
    if options.model == "mobilenet":
        imagenet.MODELS["mobilenet"].pull()
    frames = photo_frames("cat", 30) if options.model == "mobilenet" else digit_frames(count=30)
    with tempfile.TemporaryDirectory() as folder, serving() as server, sync_playwright() as driver:
        flags = camera_flags(record(Path(folder) / "camera.y4m", frames))
        software = ("--disable-gpu", "--enable-unsafe-swiftshader", "--js-flags=--expose-gc")
        with launch_chromium(driver, *flags, *software) as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            page.add_init_script(RETURNING)
            page.goto(f"{server.url}?model={options.model}")
            page.wait_for_selector("#prediction:not(:empty)", timeout=120_000)
            measure(page, options.view, options.seconds)


if __name__ == "__main__":
    main()
