"""Drives the Train page."""

from playwright.sync_api import expect

from benchmarks.harness import ROOT
from tests.support.drivers.pen import write
from tests.support.waiting import settle

QUICK = "#network=tiny&length=2000&v=1"
FILES = ("net.py", "net.safetensors", "classes.json")
OWN = "#network=tiny&data=own&length=2000&v=1"
TRAINING = (ROOT / "tests/released/training-b5a8aa4.convscope").read_bytes()


class Train:
    def __init__(self, page, url):
        self.page, self.status, self.seen = page, page.locator("#status"), page.locator("#seen")
        self.message, self.runs = page.locator("#message"), page.locator("#runs .name")
        page.goto(url)
        settle(page)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        settle(self.page)

    def unfold(self, *ids):
        for one in ids:
            if self.page.get_attribute(f"#{one}", "open") is None:
                self.page.click(f"#{one} > summary")
        settle(self.page)

    def try_ready(self, experiment):
        self.page.click("#open-ready")
        self.page.click(f"[data-experiment={experiment}]")
        settle(self.page)

    def set(self, **settings):
        self.unfold("choosing")
        for name, value in settings.items():
            self.page.select_option(f"[name={name}]", str(value))
            settle(self.page)

    def run(self):
        self.page.click("#start")
        return self.finish()

    def finish(self):
        expect(self.page.locator("#start")).to_have_text("Train more", timeout=120_000)
        settle(self.page)
        return self.page.inner_text("#accuracy")

    def download(self, name):
        self.unfold("keeping")
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path().read_bytes()

    def open(self, content):
        file = {"name": "mine.convscope", "mimeType": "", "buffer": content}
        self.page.set_input_files("#work-file", file)
        settle(self.page)

    def add(self, index, label, count=1):
        for _ in range(count):
            write(self.page, label)
            self.page.locator("#classes .add").nth(index).click()
            settle(self.page)

    def reload(self):
        self.page.reload()
        settle(self.page)


def classes(train):
    """Each one's name, and how many drawings it has."""
    return train.page.locator("#classes li").evaluate_all(
        "(all) => all.map((li) => [li.children[0].value, li.querySelectorAll('canvas').length])"
    )


def seen(train):
    """The examples that each run has seen, from the newest."""
    return train.page.locator("#runs .note").all_inner_texts()


def rename(train, number, name):
    field = train.page.get_by_label(f"Name of class {number}")
    field.fill(name)
    field.press("Enter")
    settle(train.page)
