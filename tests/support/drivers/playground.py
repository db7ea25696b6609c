"""The Playground page, as a test drives it."""

from fractions import Fraction
from urllib.parse import urlencode

import numpy as np

from tests.support.drivers import navigation
from tests.support.waiting import settle

GRID = """(grid) => {
  const wide = Number(grid.style.getPropertyValue("--wide"));
  const texts = [...grid.querySelectorAll(".numbers > *")].map((cell) =>
    cell.matches("input") ? cell.value : cell.ariaLabel?.split(": ")[1] ?? cell.textContent);
  return Array.from({ length: texts.length / wide }, () => texts.splice(0, wide));
}"""

MARKED = """(grid) => [...grid.querySelectorAll("mark:not([hidden])")].map((mark) => {
  for (const move of mark.getAnimations()) move.finish();
  const box = mark.getBoundingClientRect();
  const first = grid.querySelector(".numbers").getBoundingClientRect();
  const cell = grid.querySelector(".numbers").clientWidth / grid.style.getPropertyValue("--wide");
  return [box.top - first.top, box.left - first.left, box.height, box.width].map(
    (length) => Math.round(length / cell) + 0);
})"""

TRANSFER = """(target, [kind, text, bytes, type]) => {
  const transfer = new DataTransfer();
  if (bytes) transfer.items.add(new File([new Uint8Array(bytes)], "file", { type }));
  else transfer.setData("text/plain", text);
  const how = { bubbles: true, cancelable: true };
  target.dispatchEvent(kind === "drop"
    ? new DragEvent(kind, { dataTransfer: transfer, ...how })
    : new ClipboardEvent(kind, { clipboardData: transfer, ...how }));
}"""


def number(text):
    return float(Fraction(text.replace("−", "-").replace(",", "").lstrip("≈")))


class Playground:
    def __init__(self, page, url=None):
        self.page = page
        self.notice = page.locator("#notice")
        self.working = page.locator("#working")
        if url:
            page.goto(url)
        self.settle()

    def settle(self):
        settle(self.page)
        return self

    def go(self, **fields):
        navigation.paste(self.page, urlencode(fields | {"v": 1}))
        return self

    def choose(self, tab=None, example=None):
        for menu, value in (("#topic", tab), ("#example", example)):
            if value:
                self.page.select_option(menu, value)
                self.settle()
        return self

    def examples(self, tab):
        """Chooses each example of a tab in turn."""
        options = self.choose(tab).page.locator("#example option:enabled")
        for example in options.evaluate_all("(all) => all.map((one) => one.value)"):
            self.choose(example=example)
            yield example

    def unfold(self):
        """Opens the settings, and returns them."""
        settings = self.page.locator("#settings")
        if not settings.is_visible():
            self.page.click("#unfold")
            self.settle()
        return settings

    def grid(self, title, within="#scene"):
        return self.page.locator(f"{within} .grid:has(> .frame > [aria-label='{title}'])")

    def cell(self, title, row, column):
        return self.grid(title).locator(f"[aria-label^='Row {row}, column {column}']").first

    def texts(self, title, within="#scene"):
        return self.settle().grid(title, within).evaluate(GRID)

    def values(self, title, within="#scene"):
        return [[number(text) for text in row] for row in self.texts(title, within)]

    def all_values(self, selector):
        grids = [
            grid.evaluate(GRID) for grid in self.page.locator(f"#scene .grid:has({selector})").all()
        ]
        return [np.vectorize(number)(texts) for texts in grids]

    def marked(self, title):
        """The top, left, height and width of each outline, measured on the screen in cells."""
        return self.settle().grid(title).evaluate(MARKED)

    def type(self, title, row, column, text):
        self.cell(title, row, column).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text)
        self.page.evaluate("document.activeElement.blur()")
        self.settle()

    def set(self, **settings):
        for name, value in settings.items():
            field = self.unfold().get_by_label(name.replace("_", " ").capitalize(), exact=True)
            field.fill(str(value))
            field.press("Enter")
            self.settle()

    def switch(self, name, on=True):
        self.unfold().get_by_role("switch", name=name).set_checked(on)
        self.settle()

    def send(self, target, kind, text="", file=None, type="text/csv"):
        target.evaluate(TRANSFER, [kind, text, file and list(file), type])
        self.settle()

    def paste(self, title, text):
        self.send(self.cell(title, 0, 0), "paste", text)

    def sums(self):
        lines = self.settle().working.locator(".sum").all_text_contents()
        return [" ".join(line.split()) for line in lines]

    def ledger(self):
        rows = self.settle().working.locator(".ledger > div")
        return rows.evaluate_all(
            "(rows) => rows.map((row) => [...row.children].map((e) => e.textContent))"
        )

    def link(self):
        self.page.click("#share")
        self.page.wait_for_selector("#sharing[open]")
        link = self.page.input_value("#link")
        self.page.keyboard.press("Escape")
        return link

    def copied(self, library):
        self.page.click("#open-menu")
        self.page.locator(".copying").get_by_role("button", name=f"Copy as {library}").click()
        self.page.locator("#share-status", has_text="Copied").wait_for()
        self.page.keyboard.press("Escape")
        return self.page.evaluate("navigator.clipboard.readText()")
