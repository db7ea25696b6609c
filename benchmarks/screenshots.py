"""Takes the manual's screenshots, and the picture for links' previews, from the running product."""

import io
import runpy
import tempfile
from contextlib import chdir
from pathlib import Path

import torch
from PIL import Image
from playwright.sync_api import Page, Playwright, sync_playwright
from torch.nn import functional

import convscope
from benchmarks.harness import ROOT, THREE, draw, launch_chromium, serving
from convscope.zoo.architectures import lenet
from convscope.zoo.samples import mnist_training
from convscope.zoo.stored import built_in
from tests.support.camera import camera_flags, photo_frames, record


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{server.url}#layer=conv2&unit=6,4,5&v=1")
        page.wait_for_selector("[data-testid=prediction]:not(:empty)")
        draw(page, THREE)
        page.wait_for_timeout(500)
        page.screenshot(path=ROOT / "docs" / "explore.png")
        page.goto(f"{server.url}#label=8&layer=conv1&unit=2,0,0&show=filter&v=1")
        page.evaluate("settled()")
        draw(page, THREE)
        page.evaluate("settled()")
        page.locator("#inspector .numbers button").nth(7).click()
        page.wait_for_timeout(1500)
        page.screenshot(path=ROOT / "docs" / "backwards.png")
        page.goto(f"{server.url}train")
        page.evaluate("settled()")
        page.click("#open-ready")
        page.click("[data-experiment=rates]")
        page.wait_for_selector("#start:text('Train more')", timeout=300_000)
        page.evaluate("settled()")
        page.screenshot(path=ROOT / "docs" / "train.png")
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(f"{server.url}learn?lesson=sharing#present=1&v=1")
        page.evaluate("settled()")
        page.screenshot(path=ROOT / "docs" / "lesson.png")
        page.goto(f"{server.url}playground#example=filters&v=1")
        page.wait_for_selector("#working .ledger")
        page.screenshot(path=ROOT / "docs" / "playground.png")
        page.goto(f"{server.url}?model=inception-v3")
        page.wait_for_selector("[data-testid=prediction]:not(:empty)")
        page.evaluate("settled()")
        page.screenshot(path=ROOT / "docs" / "diagram.png")
        show_camera(playwright, server.url)
        show_file(page)
        show_data(page)
        show_training(page)
        take_preview(page, server.url)


def show_camera(playwright: Playwright, url: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        video = record(Path(folder, "camera.y4m"), photo_frames("cat"))
        with launch_chromium(playwright, *camera_flags(video)) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{url}?model=mobilenet")
            page.evaluate("settled()")
            page.get_by_test_id("camera").click()
            page.wait_for_selector("#camera[data-mode=live]")
            page.wait_for_timeout(3000)
            page.screenshot(path=ROOT / "docs" / "camera.png")


def show_file(page: Page) -> None:
    """The small residual network, as an ONNX file."""
    module = built_in("resnet-mini").network().module
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        torch.onnx.export(module, (torch.zeros(1, 1, 32, 32),), path, dynamo=False)
        with serving(["convscope", "serve", str(path)]) as server:
            page.set_viewport_size({"width": 1280, "height": 720})
            page.goto(f"{server.url}#view=diagram&sample=mnist-0&v=1")
            page.evaluate("settled()")
            page.screenshot(path=ROOT / "docs" / "file.png")


def take_preview(page: Page, url: str) -> None:
    """Explore, at the size that other sites show with a link. A palette keeps the file small."""
    page.set_viewport_size({"width": 1440, "height": 756})
    page.goto(f"{url}#theme=dark&sample=mnist-0&v=1")
    page.evaluate("settled()")
    draw(page, THREE)
    page.mouse.move(0, 0)
    page.evaluate("settled()")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    small = picture.resize((1200, 630), Image.Resampling.LANCZOS)
    few = small.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE)
    few.save(ROOT / "static" / "preview.png", optimize=True)


def show_data(page: Page) -> None:
    """The walk-through's network before its collapse, and with the wrong normalisation."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        runpy.run_path(str(ROOT / "docs/walkthrough.py"))
        own = ["--model", "benchmarks.shapes:Net", "--input-shape", "3,32,32", "--pixels", "0..1"]
        files = ["--data", f"{folder}/shapes/val", "--weights", f"{folder}/shapes/run/epoch-1.pt"]
        with serving(["convscope", "serve", *own, *files]) as server:
            page.goto(f"{server.url}experiments?topic=data")
            page.wait_for_selector(".confusion td")
            page.wait_for_load_state("networkidle")
            page.screenshot(path=ROOT / "docs" / "data.png")


def show_training(page: Page) -> None:
    """LeNet, on the sample digits."""
    pixels, labels = mnist_training()
    x, y = functional.pad(torch.tensor(pixels[:, None]) / 255, [2] * 4), torch.tensor(labels).long()
    torch.manual_seed(0)
    model = lenet()
    optimiser = torch.optim.Adam(model.parameters(), 0.003)
    with convscope.watch(model, (x[:500], y[:500]), block=False, open_browser=False) as watcher:
        for batch in torch.randint(500, len(y), (2000, 32)):
            optimiser.zero_grad()
            loss = functional.cross_entropy(model(x[batch]), y[batch])
            torch.autograd.backward(loss)
            watcher.update(loss)
            optimiser.step()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(watcher.url)
    page.evaluate("settled()")
    page.screenshot(path=ROOT / "docs" / "watch.png")


if __name__ == "__main__":
    main()
