import os

import pytest
import torch
from playwright.sync_api import Error, expect, sync_playwright

from benchmarks.harness import NoBrowser, launch_chromium
from convscope.zoo import architectures
from tests.browser.explore import Explore
from tests.browser.hosting import run_plainly

expect.set_options(timeout=15_000)
POLICY = "Content Security Policy"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright, "--disable-gpu", "--process-per-site")
        except (NoBrowser, Error) as error:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"THE BROWSER TESTS DID NOT RUN: {error}")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def usual_context(browser, server):
    """Its pages share a cache and a warm process. Each still has its own history and saved work."""
    with browser.new_context(permissions=["clipboard-read"]) as context:
        context.new_page().goto(f"{server.url}healthz")  # It keeps that process alive.
        yield context


@pytest.fixture
def new_page(browser, usual_context):
    """Makes pages, and fails the test if one throws, breaks its policy or contacts another host."""
    opened, faults = [], []

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(request.url)

    def make(width=1280, height=720, **options):
        viewport = {"width": width, "height": height}
        if options:
            page = browser.new_page(viewport=viewport, permissions=["clipboard-read"], **options)
        else:
            page = usual_context.new_page()
            page.set_viewport_size(viewport)
        opened.append(page)
        page.on("pageerror", faults.append)
        page.on("request", watch)
        page.on("console", lambda said: POLICY in said.text and faults.append(said.text))
        return page

    yield make
    for page in opened:
        page.close()
    usual_context.clear_cookies()
    usual_context.set_offline(False)
    assert faults == []


@pytest.fixture
def open_explore(new_page, server):
    return lambda *size, link="", **options: Explore(new_page(*size, **options), server.url + link)


@pytest.fixture(scope="session")
def plain(lenet):
    """The trained LeNet as a plain PyTorch module."""
    module = architectures.lenet()
    for name, layer in module.named_children():
        if hasattr(layer, "weight"):
            layer.weight.data, layer.bias.data = map(torch.from_numpy, lenet.weights(name))
    return module.requires_grad_(False)


@pytest.fixture(scope="session")
def truth(lenet, plain):
    """Its values on the sample that the page opens with."""
    return run_plainly(plain, lenet.input({"sample": "mnist-0"}))


@pytest.fixture
def phone(open_explore):
    return open_explore(390, 844, device_scale_factor=2, has_touch=True, is_mobile=True)


@pytest.fixture
def explore(open_explore):
    return open_explore()
