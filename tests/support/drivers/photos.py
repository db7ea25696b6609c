"""The Train page's photos, and folders of photos to give it."""

from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import ROOT
from tests.support.waiting import settle

STORED = """async () => {
  const done = (asked) => new Promise((end) => (asked.onsuccess = () => end(asked.result)));
  const database = await done(indexedDB.open("convscope"));
  const keys = await done(database.transaction("files").objectStore("files").getAllKeys());
  database.close();
  return keys.filter((key) => key.startsWith("train/photo/")).length;
}"""


def sample(name: str) -> Image.Image:
    with Image.open(ROOT / "static" / "photos" / f"{name}.jpg") as photo:
        return photo.convert("RGB")


def class_folders(root: Path, names=("cat", "coffee"), count: int = 3) -> Path:
    """A folder for each of these sample photos, with pieces of it."""
    random = np.random.default_rng(0)
    for name in names:
        (root / name).mkdir(parents=True)
        photo = sample(name)
        for number in range(count):
            margins = random.uniform(0, 0.2, 4) * np.tile(photo.size, 2)
            box = (*margins[:2], *(photo.size - margins[2:]))
            photo.crop(box).save(root / name / f"{number}.png")
    return root


class Photos:
    def __init__(self, page: Page, url: str, query: str = "") -> None:
        self.page = page
        self.rows = page.locator("#photo-classes li")
        self.bursts = page.locator(".burst")
        self.status = page.locator("#photo-status")
        self.message = page.get_by_test_id("message")
        page.goto(f"{url}train{query}#data=photos")
        settle(page)

    def choose(self, button, files) -> None:
        with self.page.expect_file_chooser() as choosing:
            button.click()
        choosing.value.set_files(files)
        settle(self.page)

    def add_folder(self, folder: Path) -> None:
        self.choose(self.page.locator("#add-folder"), folder)
        self.bursts.or_(self.message.filter(visible=True)).first.wait_for()
        settle(self.page)

    def press(self, selector: str) -> None:
        self.page.locator(selector).first.click()
        settle(self.page)

    def download(self, selector: str, folder: Path) -> Path:
        self.page.locator("#keeping").evaluate("(fold) => (fold.open = true)")
        with self.page.expect_download() as downloading:
            self.page.click(selector)
        path = folder / downloading.value.suggested_filename
        downloading.value.save_as(path)
        return path

    def answer(self) -> list[float]:
        bars = self.page.locator("#photo-answer i").all()
        return [float(bar.evaluate("(i) => i.style.getPropertyValue('--share')")) for bar in bars]

    def stored(self) -> int:
        return self.page.evaluate(STORED)
