"""How long a visitor waits for the page's own work, and whether its memory stays flat."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import RETURNING, ROOT, THREE, draw, launch_chromium, serving

GOAL = 95
"""The held-out accuracy, in per cent."""
FRAMES = (100, 1000, 3000, 5000)
STAGES = (0.1, 0.5, 0.9)
"""Shares of the longest run."""
SERVERS_JOBS = re.compile(r"/api/v1/models/.*/(shifts|attribution|accuracy)\b")
"""These are refused, so that the server cannot stand in for the page."""

# `jobs` has the seconds that each of the worker's jobs took. Its result tells its kind, so that
# checkouts may differ in how they ask.
PROBE = """
window.frameCount = 0;
addEventListener("painted", () => frameCount++);

window.jobs = [];
const ends = new WeakMap();
window.MessageChannel = class extends MessageChannel {
  constructor() {
    super();
    ends.set(this.port2, this.port1);
  }
};
const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (_message, [port]) {
  const start = performance.now();
  ends.get(port).addEventListener("message", ({ data: { result } }) => {
    const kind = result?.method ?? (result?.indices ? "shifts" : result?.total && "accuracy");
    if (kind) jobs.push([kind, (performance.now() - start) / 1000]);
  });
  postMessage.apply(this, arguments);
};

window.reaches = (selector, goal) => new Promise((resolve, reject) => {
  const text = (one) => document.querySelector(one).textContent.trim();
  const watcher = new MutationObserver(() => {
    if (parseFloat(text(selector).replaceAll(",", "")) >= goal) resolve();
    else if (text("#start") === "Train more") reject(new Error(`It ended at ${text(selector)}`));
    else return;
    watcher.disconnect();
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
});
"""
TIME_TO_GOAL = """async (goal) => {
  const start = performance.now();
  document.querySelector("#start").click();
  await reaches("#accuracy", goal);
  return (performance.now() - start) / 1000;
}"""


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_page(viewport={"width": 1440, "height": 860}, locale="en") as page:
        page.add_init_script(RETURNING)
        page.add_init_script(PROBE)
        page.route(SERVERS_JOBS, lambda route: route.abort())
        page.goto(url)
        page.wait_for_function("() => !!window.settled")
        page.evaluate("settled()")
        yield page


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()
    page.evaluate("settled()")


def write_three(page: Page, points: int = len(THREE)) -> None:
    page.get_by_test_id("clear").dispatch_event("click")
    draw(page, THREE[:points])
    page.evaluate("settled()")


def time_training(browser: Browser, url: str) -> float:
    with opened(browser, f"{url}train") as page:
        # The digits are downloaded at the first Start.
        page.click("#start")
        page.evaluate("reaches('#seen', 1)")
        press(page, "Reset")
        assert page.inner_text("#seen") == "0"
        return float(page.evaluate(TIME_TO_GOAL, GOAL))


def latest(page: Page, kind: str, count: int = 1) -> float:
    """The seconds of the last jobs of a kind. A job starts only once it has its downloads."""
    times: list[float] = [seconds for own, seconds in page.evaluate("jobs") if own == kind]
    assert len(times) >= count, f"The page's worker did not do {kind}"
    assert not page.locator("[data-state=halted]").count(), f"The page could not finish {kind}"
    return sum(times[-count:])


def time_jobs(browser: Browser, url: str) -> Iterator[tuple[str, float]]:
    """On resnet-mini. Each has run once before it is timed."""
    with opened(browser, f"{url}experiments?topic=move") as page:
        assert page.locator(".reader").last.get_attribute("data-model") == "resnet-mini"
        write_three(page)
        yield "Move it: every shift", latest(page, "shifts")
    with opened(browser, f"{url}experiments?model=resnet-mini&topic=why") as page:
        write_three(page)
        yield "Why: integrated gradients", latest(page, "integrated-gradients")
        yield "Why: occlusion, both maps", latest(page, "occlusion", 2)
    with opened(browser, f"{url}?model=resnet-mini#layer=conv1&show=filter&v=1") as page:
        press(page, "Switch off")
        yield "Accuracy after an edit", latest(page, "accuracy")


def compare(browser: Browser, urls: list[str], rounds: int) -> None:
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in urls])
    for _ in range(rounds):
        for place, url in enumerate(urls):
            times[f"Train: from Start to {GOAL}%"][place].append(time_training(browser, url))
            for title, seconds in time_jobs(browser, url):
                times[title][place].append(seconds)
    for title, (own, *others) in times.items():
        beside = "".join(
            f"; beside it {_seconds(one)}, {median(one) / median(own):.1f} times as long"
            for one in others
        )
        print(f"{title:28}{_seconds(own)}{beside}")


def _seconds(times: list[float]) -> str:
    return f"{median(times):6.3f} s ({min(times):.3f} to {max(times):.3f})"


def memory_of(page: Page) -> str:
    """What its renderer process alone holds, with the worker, once their garbage is gone."""
    for worker in page.workers:
        worker.evaluate("gc()")
    page.evaluate("gc()")
    processes = psutil.Process().children(recursive=True)
    renderers = [one for one in processes if "--type=renderer" in " ".join(one.cmdline())]
    return f"{max(one.memory_full_info().uss for one in renderers) / 1e6:.0f} MB"


def memory_while_drawing(browser: Browser, url: str) -> None:
    with opened(browser, f"{url}?model=lenet") as page:
        for goal in FRAMES:
            while (count := page.evaluate("frameCount")) < goal:
                write_three(page, goal - count)
            print(f"Explore, after {count:,} frames: {memory_of(page)}")


def memory_while_training(browser: Browser, url: str) -> None:
    with opened(browser, f"{url}train") as page:
        page.click("#choosing > summary")
        longest = page.locator("[name=length] option").last.get_attribute("value") or ""
        page.select_option("[name=length]", longest)
        page.click("#start")
        for goal in (round(share * int(longest)) for share in STAGES):
            page.evaluate("(goal) => reaches('#seen', goal)", goal)
            print(f"Train, after {goal:,} of {int(longest):,} examples: {memory_of(page)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, help="another built checkout, to take turns with")
    parser.add_argument("--rounds", type=int, default=3, help="0 measures only the memory")
    parser.add_argument("--short", action="store_true", help="leave out the longest training")
    options = parser.parse_args()
    checkouts = [ROOT, options.beside] if options.beside else [ROOT]
    for checkout in checkouts:
        if not (checkout / "static/built/worker.js").exists():
            parser.error(f"{checkout} is not a checkout whose pages are built")
    with ExitStack() as stack:
        # `python -m` looks in its own folder first, and so finds that checkout's package.
        urls = [stack.enter_context(serving(folder=one / "app")).url for one in checkouts]
        playwright = stack.enter_context(sync_playwright())
        browser = stack.enter_context(launch_chromium(playwright, "--js-flags=--expose-gc"))
        compare(browser, urls, options.rounds)
        memory_while_drawing(browser, urls[0])
        if not options.short:
            memory_while_training(browser, urls[0])


if __name__ == "__main__":
    main()
