"""Films the README's animation from the running product: a digit is drawn, and a unit explained."""

import io
from urllib.parse import parse_qsl, urlencode

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import ROOT, THREE, launch_chromium, on_screen, serving

POINTS_A_FRAME = 4


class Film:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._frames: list[Image.Image] = []
        self._lengths: list[int] = []

    def hold(self, milliseconds: int) -> None:
        """Adds the page as it is once it has answered."""
        self._page.wait_for_timeout(400)
        self._frames.append(Image.open(io.BytesIO(self._page.screenshot())).convert("RGB"))
        self._lengths.append(milliseconds)

    def save(self, name: str) -> None:
        # With one palette for all frames, the file holds only what changes between them.
        palette = self._frames[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1000)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self._frames
        )
        first.save(ROOT / name, save_all=True, append_images=rest, duration=self._lengths, loop=0)


def select(page: Page, layer: str, unit: str) -> None:
    fields = dict(parse_qsl(page.evaluate("location.hash.slice(1)")))
    link = urlencode({"layer": layer, "unit": unit, "strokes": fields["strokes"], "v": 1})
    page.evaluate("(link) => { location.hash = link }", link)


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url)
        page.wait_for_selector("[data-testid=prediction]:not(:empty)")
        film = Film(page)
        film.hold(700)
        first, *rest = on_screen(page, THREE)
        page.mouse.move(*first)
        page.mouse.down()
        for index, point in enumerate(rest):
            page.mouse.move(*point)
            if index % POINTS_A_FRAME == 0:
                film.hold(110)
        page.mouse.up()
        film.hold(1200)
        select(page, "conv1", "3,7,13")
        film.hold(1500)
        for _ in range(5):
            page.locator(".stepper").nth(2).get_by_role("button").last.click()
            film.hold(450)
        select(page, "conv2", "6,4,5")
        film.hold(2500)
        film.save("docs/explore.gif")


if __name__ == "__main__":
    main()
