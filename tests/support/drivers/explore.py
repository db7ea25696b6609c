"""Drives the Explore page, and reads back what it painted."""

import io
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from convscope.pictures.colours import diverging
from tests.support.drivers.navigation import open_tools, paste
from tests.support.drivers.pen import write
from tests.support.waiting import settle

RECORD = """
  window.paintings = [];
  window.explained = 0;
  addEventListener("painted", (event) => paintings.push(event.detail));
  addEventListener("explained", () => explained++);
"""

# The box of a cell in the viewport, as [left, top, side].
CELL_BOX = """([name, part, at]) => {
  const { block, canvas } = document.querySelector(`[data-layer="${name}"]`);
  const { rows, columns } = block[part][0];
  const { x, y, cell } = block[part][Math.floor(at / (rows * columns))];
  const { left, top } = canvas.getBoundingClientRect();
  const [row, column] = [Math.floor(at / columns) % rows, at % columns];
  const own = [x + column * cell, y + row * cell, cell].map((n) => n / devicePixelRatio);
  return [left + own[0], top + own[1], own[2]];
}"""

# The colour on the canvas at each cell of each plane: [plane][row][column][rgb].
CELLS = """([name, part]) => {
  const view = document.querySelector(`[data-layer="${name}"]`);
  const canvas = view.querySelector("canvas");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const upTo = (length, make) => Array.from({ length }, (_, i) => make(i));
  return view.block[part].map(({ x, y, rows, columns, cell }) =>
    upTo(rows, (row) => upTo(columns, (column) => {
      // A large cell may have a number in its middle.
      // Of two middle pixels, the inner one is clear of a rounded corner.
      const middle = (index, count) => index + (index < count / 2 ? 0.501 : 0.499);
      const top = Math.floor(y + (cell > 12 ? row + 0.22 : middle(row, rows)) * cell);
      const left = Math.floor(x + middle(column, columns) * cell);
      const at = 4 * (top * width + left);
      return [...data.slice(at, at + 3)];
    })));
}"""

IS_DRAWN = """([name, part]) => {
  const { block, hidden } = document.querySelector(`[data-layer="${name}"]`);
  return !hidden && block?.[part].length > 0;
}"""

PATHS_OF = "(paths) => paths.map((path) => path.getAttribute('d') ?? '')"

STROKES = """(paths) => paths.flatMap((path) =>
  path.getAttribute("d").match(/M/g).map(() => path.style.stroke))"""

GRIDS = """(grids) => grids.map((grid) => {
  const cells = [...grid.children].map((cell) => [cell.getBoundingClientRect(), cell.textContent]);
  cells.sort(([a], [b]) => a.top - b.top || a.left - b.left);
  return [...Map.groupBy(cells, ([box]) => box.top).values()].map((row) => row.map((c) => c[1]));
})"""


class Explore:
    def __init__(self, page, url):
        self.page = page
        self.prediction = page.get_by_test_id("prediction")
        self.notice = page.get_by_test_id("notice")
        self.pad = page.get_by_test_id("pad")
        self.panel = page.locator("#panel")
        page.add_init_script(RECORD)
        page.goto(url)
        self.settle()
        if self.page.locator(".readout:not([hidden])").count():
            expect(self.prediction).not_to_be_empty()

    def press(self, name):
        if name in ("Undo", "Redo") or name.startswith("Sample "):
            open_tools(self.page)
        self.page.get_by_role("button", name=name, exact=True).click()

    def show_details(self):
        """Every layer then has its legends and kernels, and the input and scores are among them."""
        self.page.locator("#details").evaluate("(details) => details.checked || details.click()")
        self.settle()

    def reveal(self, layer, part="maps"):
        if not self.page.evaluate(IS_DRAWN, [layer, part]):
            self.show_details()

    def choose_scale(self, scale):
        self.page.locator("#scale").select_option(scale, force=True)
        self.settle()

    def go(self, **fields):
        paste(self.page, urlencode(fields | {"v": 1}))

    def unfold(self):
        """Shows the layers that a first look leaves out."""
        self.show_details()
        for _ in range(self.page.locator(".minor").count()):
            self.page.locator(".minor").first.dispatch_event("click")
        self.settle()

    def settle(self):
        settle(self.page)

    def address(self):
        """The fields of the link in the address bar."""
        self.settle()
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))

    def selected(self):
        """The layer and the indices that the inspector shows."""
        self.settle()
        fields = self.page.locator(".stepper:not([hidden]) input").all()
        return self.page.inner_text("#inspector-name"), *(int(f.input_value()) for f in fields)

    def box(self, layer, at, part="maps"):
        """`at` counts through the layer in storage order."""
        self.reveal(layer, part)
        return self.page.evaluate(CELL_BOX, [layer, part, int(at)])

    def spot(self, layer, at, part="maps"):
        left, top, side = self.box(layer, at, part)
        return left + side / 2, top + side / 2

    def path(self, selector):
        """The points of the overlay's paths, in the viewport, with a list for each subpath."""
        origin = self.page.locator("#cursor").bounding_box()
        drawn = "".join(self.page.locator(f"#overlay {selector}").evaluate_all(PATHS_OF))
        return [
            np.array([point.split(",") for point in each.rstrip("Z").split("L")], float)
            + np.array([origin["x"], origin["y"]])
            for each in drawn.split("M")[1:]
        ]

    def edge_colours(self):
        """Red, green and blue, in the order of `path(".edges path")`."""
        strokes = self.page.locator(".edges path").evaluate_all(STROKES)
        return np.array([stroke.strip("rgb()").split(",") for stroke in strokes], int)

    def wires(self, selector):
        """Where each wire starts and ends, in the viewport. Every other subpath is an arrowhead."""
        origin = self.page.locator("#cursor").bounding_box()
        lines = self.page.get_attribute(f"#overlay {selector}", "d").split("M")[1::2]
        ends = [[line.split("L")[at].split(",") for at in (0, -1)] for line in lines]
        return np.array(ends, float) + np.array([origin["x"], origin["y"]])

    def value(self):
        return number(self.page.inner_text("#inspector-value"))

    def ledger(self):
        lines = self.panel.locator(".ledger > *").all_inner_texts()
        return {name: number(value) for name, *_, value in (line.split("\n") for line in lines)}

    def grids(self):
        """The panel's grids of numbers, by where their cells lie on the screen."""
        return [
            np.array([[number(text) for text in row] for row in grid])
            for grid in self.panel.locator(".numbers").evaluate_all(GRIDS)
        ]

    def screen(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")).astype(int)

    def choose(self, tool):
        if tool in ("Pen", "Eraser"):
            open_tools(self.page)
        self.page.get_by_role("radio", name=tool, exact=True).check()

    def write(self, label):
        write(self.page, label)

    def upload(self, content, name="digit.png"):
        self.page.set_input_files(
            "#file", {"name": name, "mimeType": "image/png", "buffer": content}
        )

    def strokes(self):
        self.settle()
        return self.page.evaluate("paintings.at(-1).scene.strokes")

    def placements(self):
        """Those painted since the last call."""
        self.settle()
        return self.page.evaluate("paintings.splice(0).map((p) => p.prediction.placement)")

    def cells(self, layer, part="maps"):
        self.reveal(layer, part)
        return np.array(self.page.evaluate(CELLS, [layer, part]))

    def input(self):
        self.settle()
        return self.cells("input")[0, :, :, 0] / 255

    def limit(self, layer, legend="values"):
        self.show_details()
        return float(self.page.text_content(f"[data-layer='{layer}'] .{legend} .high"))

    def pad_pixels(self):
        """The pad as the user sees it, at one pixel per unit."""
        shot = Image.open(io.BytesIO(self.pad.screenshot())).convert("RGB")
        return np.asarray(shot.resize((280, 280), Image.Resampling.BOX)).astype(int)


def number(text):
    return float(text.replace("−", "-").replace(",", "").lstrip("≈"))


def colours(values, limit, theme="light"):
    """What the legend promises for each value."""
    levels, table = np.linspace(-1, 1, 255), diverging(theme)
    return np.stack([np.interp(values / limit, levels, plane) for plane in table.T], axis=-1)
