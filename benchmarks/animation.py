"""Films the README's animation from the running product: drawing, the tour, a unit and 3D."""

import io
from urllib.parse import parse_qsl, urlencode

import numpy as np
from PIL import Image
from playwright.sync_api import Page, ViewportSize, sync_playwright

from benchmarks.harness import ROOT, THREE, launch_chromium, on_screen, serving

POINTS_A_FRAME = 4


class Film:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._frames: list[Image.Image] = []
        self._lengths: list[int] = []

    def hold(self, milliseconds: int) -> None:
        """Adds the page as it is once it has answered."""
        self._page.evaluate("settled()")
        self._frames.append(Image.open(io.BytesIO(self._page.screenshot())).convert("RGB"))
        self._lengths.append(milliseconds)

    def save(self, name: str) -> None:
        # With one palette for all frames, the file holds only what changes between them.
        sample = Image.fromarray(np.vstack([np.asarray(one)[::3, ::3] for one in self._frames]))
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1000)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self._frames
        )
        first.save(ROOT / name, save_all=True, append_images=rest, duration=self._lengths, loop=0)


def show(page: Page, **view: str) -> None:
    """Follows a link that keeps the drawing."""
    page.evaluate("settled()")
    fields = dict(parse_qsl(page.evaluate("location.hash.slice(1)")))
    link = urlencode(view | {"strokes": fields["strokes"], "v": "1"})
    page.evaluate("(link) => { location.hash = link }", link)


def draw_three(page: Page, film: Film) -> None:
    first, *rest = on_screen(page, THREE)
    page.mouse.move(*first)
    page.mouse.down()
    for index, point in enumerate(rest):
        page.mouse.move(*point)
        if index % POINTS_A_FRAME == 0:
            film.hold(110)
    page.mouse.up()
    film.hold(1200)


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        size: ViewportSize = {"width": 1280, "height": 720}
        browser = launch_chromium(playwright)
        page = browser.new_page(viewport=size, reduced_motion="reduce", color_scheme="dark")
        page.goto(server.url)
        film = Film(page)
        film.hold(1200)
        draw_three(page, film)
        show(page, tour="filter")
        film.hold(1400)
        for _ in range(8):
            page.locator("#tour canvas[tabindex='0']").press("ArrowLeft")
            film.hold(260)
        show(page, layer="conv2", unit="6,4,5")
        film.hold(2200)
        for yaw in range(-7, -42, -7):
            show(page, view="3d", camera=f"{yaw},15,1,0,0")
            film.hold(120 if yaw > -35 else 1800)
        show(page, view="3d", layer="conv2", unit="6,4,5")
        film.hold(2500)
        film.save("docs/explore.gif")


if __name__ == "__main__":
    main()
