"""Drives the Explore page, and reads back what it painted."""

import io

import numpy as np
from cmap import Colormap
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import draw
from tests.handwriting import PATHS

RECORD = "window.paintings = []; addEventListener('painted', (e) => paintings.push(e.detail));"

# The colour on the canvas at each cell of each plane: [plane][row][column][rgb].
CELLS = """([name, part]) => {
  const view = document.querySelector(`[data-layer="${name}"]`);
  const canvas = view.querySelector("canvas");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const upTo = (length, make) => Array.from({ length }, (_, i) => make(i));
  return view.block[part].map(({ x, y, rows, columns, cell }) =>
    upTo(rows, (row) => upTo(columns, (column) => {
      const at = 4 * ((y + row * cell) * width + x + column * cell);
      return [...data.slice(at, at + 3)];
    })));
}"""


class Explore:
    def __init__(self, page, url):
        self.page = page
        self.prediction = page.get_by_test_id("prediction")
        self.notice = page.get_by_test_id("notice")
        self.pad = page.get_by_test_id("pad")
        page.add_init_script(RECORD)
        page.goto(url)
        expect(self.prediction).not_to_be_empty()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, tool):
        self.page.get_by_role("radio", name=tool).check()

    def write(self, label):
        for path in PATHS[label]:
            draw(self.page, path)

    def upload(self, content, name="digit.png"):
        self.page.set_input_files(
            "#file", {"name": name, "mimeType": "image/png", "buffer": content}
        )

    def settle(self):
        """Waits until nothing has been painted for a while."""
        count = None
        while count != (count := self.page.evaluate("paintings.length")):
            self.page.wait_for_timeout(400)

    def strokes(self):
        self.settle()
        return self.page.evaluate("paintings.at(-1).scene.strokes")

    def placements(self):
        """Those painted since the last call."""
        self.settle()
        return self.page.evaluate("paintings.splice(0).map((p) => p.prediction.placement)")

    def cells(self, layer, part="maps"):
        return np.array(self.page.evaluate(CELLS, [layer, part]))

    def input(self):
        self.settle()
        return self.cells("input")[0, :, :, 0] / 255

    def limit(self, layer, legend="values"):
        return float(self.page.inner_text(f"[data-layer={layer}] .{legend} .high"))

    def pad_pixels(self):
        """The pad as the user sees it, at one pixel per unit."""
        shot = Image.open(io.BytesIO(self.pad.screenshot())).convert("RGB")
        return np.asarray(shot.resize((280, 280), Image.Resampling.BOX)).astype(int)


def colours(values, limit, colormap="RdBu_r"):
    """What the legend promises for each value."""
    return (
        Colormap(colormap, interpolation="linear")(values / limit / 2 + 0.5, N=1001)[..., :3] * 255
    )
