import os

import pytest
import torch
from filelock import FileLock
from playwright.sync_api import Error, expect, sync_playwright

from benchmarks.harness import RETURNING, NoBrowser, launch_chromium
from convscope.export.site import export
from convscope.zoo import architectures, imagenet
from convscope.zoo.library import with_built_ins
from tests.support.drivers.explore import Explore
from tests.support.drivers.navigation import withhold_weights
from tests.support.hosting import PREFIX, run_plainly, static_host
from tests.support.sweeps import swept

expect.set_options(timeout=15_000)
POLICY = "Content Security Policy"
FORGET = """() => new Promise((onsuccess, onerror) =>
  Object.assign(indexedDB.deleteDatabase("convscope"), { onsuccess, onerror })).then(() => {})"""


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("exported"):
        metafunc.parametrize("site", ["server", swept("export")], indirect=True)


@pytest.fixture(scope="session")
def export_root(tmp_path_factory):
    """The first process to need it builds it for all."""
    run = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run = run.parent
    root = run / "host"
    with FileLock(run / "host.lock"):
        if not root.exists():
            if os.environ.get("CI") == "true":
                imagenet.MODELS["mobilenet"].pull()
            building = tmp_path_factory.mktemp("building")
            export(with_built_ins(), building / PREFIX[1:])
            building.rename(root)
    return root


@pytest.fixture(scope="session", name="export")
def hosted_export(export_root):
    with static_host(export_root) as host:
        yield host


@pytest.fixture
def site(request):
    """The server or, for a test that is marked `exported`, also an export under a sub-path."""
    return request.getfixturevalue(getattr(request, "param", "server"))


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
def new_page(request, browser, usual_context):
    """Makes pages, and fails the test if one throws, breaks its policy or contacts another host."""
    opened, faults = [], []

    def watch(sent):
        if not sent.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(sent.url)

    def make(width=1280, height=720, is_first_visit=False, **options):
        viewport = {"width": width, "height": height}
        # An export remembers the language, and keeps a copy of itself.
        if "export" in request.fixturenames:
            options = {"service_workers": "block"} | options
        if options or is_first_visit:
            page = browser.new_page(viewport=viewport, permissions=["clipboard-read"], **options)
        else:
            page = usual_context.new_page()
            page.set_viewport_size(viewport)
        if not is_first_visit:
            page.add_init_script(RETURNING)
        opened.append(page)
        page.on("pageerror", faults.append)
        page.on("request", watch)
        page.on("console", lambda said: POLICY in said.text and faults.append(said.text))
        return page

    yield make
    for page in opened:
        page.close()
    usual_context.pages[0].evaluate(FORGET)
    usual_context.clear_cookies()
    usual_context.set_offline(False)
    assert faults == []


@pytest.fixture
def tabs(browser):
    """A browser that has stored nothing. Its tabs share a database, and none of them may throw."""
    faults = []
    with browser.new_context(accept_downloads=True) as context:
        context.add_init_script(RETURNING)
        context.on("weberror", lambda thrown: faults.append(thrown.error))
        yield context
    assert faults == []


@pytest.fixture
def open_explore(new_page, site):
    return lambda *size, link="", **options: Explore(new_page(*size, **options), site.url + link)


@pytest.fixture
def open_served(new_page, server):
    """Pages that never get the weights, and so ask the server for everything."""

    def open_(link=""):
        page = new_page()
        withhold_weights(page)
        return Explore(page, server.url + link)

    return open_


@pytest.fixture
def served(open_served):
    return open_served()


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
