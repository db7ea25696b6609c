import os

import pytest
import torch
from playwright.sync_api import Error, expect, sync_playwright

from benchmarks.harness import NoBrowser, launch_chromium, serving
from convscope.zoo import architectures
from tests.browser.explore import Explore
from tests.browser.hosting import run_plainly

expect.set_options(timeout=15_000)
POLICY = "Content Security Policy"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except (NoBrowser, Error) as error:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"THE BROWSER TESTS DID NOT RUN: {error}")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def new_page(browser):
    """Makes pages, and fails the test if one throws, breaks its policy or contacts another host."""
    contexts, faults = [], []

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(request.url)

    def make(width=1280, height=720, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", watch)
        page.on("console", lambda said: POLICY in said.text and faults.append(said.text))
        return page

    yield make
    for context in contexts:
        context.close()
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
