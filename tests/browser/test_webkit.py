"""The main paths, in Safari's engine. Its window is private, as WebDriver always has it."""

import numpy as np
import pytest
from fastapi import Response

from convscope.web.app import create_app
from convscope.web.pages.contents import LESSONS, TOPICS
from tests.support.drivers import main_paths
from tests.support.drivers.webdriver import program_for
from tests.support.drivers.webkit import decoded, launched
from tests.support.hosting import running
from tests.support.measuring import SCRIPT
from tests.support.sweeps import swept

# The phone is 390×664, enlarged to the least width of the window.
DESK, PHONE = (1280, 720), (450, 766)
PAGES = ["", "#tour=filter&v=1", "playground", "train", "experiments", "learn"]
FURTHER_PAGES = [
    *(f"#{view}&v=1" for view in ("layer=conv2&unit=6,4,5", "view=3d", "view=diagram")),
    *(f"experiments?topic={topic}" for topic in TOPICS),
    *(f"learn?lesson={lesson}" for lesson in LESSONS),
]
# WebDriver tells nothing of a page's errors, and cannot add a script before the page's own.
LISTENING = """
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
  addEventListener(type, ({ message, reason, violatedDirective }) => {
    const fault = `${location}: ${message ?? reason ?? violatedDirective}\\n`;
    sessionStorage.faults = (sessionStorage.faults ?? "") + fault;
  });
"""
TAKE_FAULTS = "{ const { faults } = sessionStorage; delete sessionStorage.faults; return faults }"


@pytest.fixture(scope="module")
def url():
    """The site, with `LISTENING` added to the first script of every page."""
    app = create_app()

    @app.middleware("http")
    async def listen(request, answer):
        if not request.url.path.endswith("/display.js"):
            return await answer(request)
        request.scope["headers"] = []  # So that the reply is not compressed.
        script = b"".join([part async for part in (await answer(request)).body_iterator])
        return Response(script + LISTENING.encode(), media_type="text/javascript")

    with running(app) as url:
        yield url


@pytest.fixture(scope="module")
def window():
    with launched(program_for("WebKit", "WebKitWebDriver"), program_for("WebKit", "Xvfb")) as one:
        yield one


@pytest.fixture
def webkit(window, url):
    """It has stored nothing, and fails the test if a page throws or breaks its policy."""
    window.resize(*DESK)
    yield window
    faults = window.value(TAKE_FAULTS)
    window.forget(f"{url}healthz")
    assert faults is None


def red_and_blue(picture):
    """How many of its pixels are clearly red, and how many clearly blue."""
    red, _green, blue = np.asarray(picture.convert("RGB"), int).T
    return (red > blue + 60).sum(), (blue > red + 60).sum()


def test_a_page_that_throws_is_noticed(webkit, url):
    webkit.open(f"{url}learn")
    webkit.value("new Promise((done) => setTimeout(() => (setTimeout(done), missing())))")
    assert webkit.value(TAKE_FAULTS)


@pytest.mark.parametrize("address", [*PAGES, *map(swept, FURTHER_PAGES)])
def test_a_page_opens_and_fits_a_desk_and_a_phone(webkit, url, address):
    webkit.open(url + address)
    for size in (DESK, PHONE):
        webkit.resize(*size)
        assert webkit.box("#outdated")["height"] == 0
        assert webkit.box("main")["height"] > 300
        assert not any(webkit.each(".notice[role=alert]", "checkVisibility()"))
        assert webkit.value(f"{{ {SCRIPT}; return overlaps() }}") == [], size
        assert webkit.value("document.documentElement.scrollWidth") <= size[0]


@pytest.mark.parametrize("size", [DESK, PHONE], ids=str)
def test_the_first_visits_digit_is_read_and_its_maps_are_in_sight(webkit, url, size):
    webkit.resize(*size)
    webkit.open(url)
    assert webkit.text("#prediction") == "3"
    screen = webkit.screenshot()
    for layer in ("conv1", "conv2", "fc2"):
        box = webkit.box(f"[data-layer={layer}] canvas")
        assert box["bottom"] <= size[1]
        part = screen.crop([box[side] for side in ("left", "top", "right", "bottom")])
        assert min(red_and_blue(part)) > 20, layer


def test_a_drawing_is_read_and_a_unit_inspected(webkit, url, lenet):
    main_paths.draw_and_inspect(webkit, url, lenet)


def test_a_link_opens_whole(webkit, url):
    main_paths.open_a_whole_link(webkit, url)


def test_a_run_is_stored_and_its_removal_too(webkit, url):
    main_paths.store_and_remove_a_run(webkit, url)


def test_the_menus_open_within_a_phones_screen(webkit, url):
    webkit.resize(*PHONE)
    webkit.open(f"{url}#sample=mnist-0&v=1")
    for menu in ("pages", "menu"):
        assert webkit.box(f"#{menu}")["height"] == 0
        webkit.click(f"[popovertarget={menu}]")
        box = webkit.box(f"#{menu}")
        assert 0 <= box["left"] < box["right"] <= PHONE[0]
        assert 100 < box["bottom"] <= PHONE[1]
    webkit.click("[popovertarget=menu]")
    webkit.click("#more")
    assert webkit.box("#pad-options")["height"] > 50


def test_the_picture_to_save_has_its_maps(webkit, url):
    webkit.open(f"{url}#sample=mnist-0&v=1")
    webkit.click("#share")
    [source] = webkit.each("dialog .preview img", "src")
    picture = decoded(source.split(",")[1])
    assert min(red_and_blue(picture)) > 5000


def test_mobilenet_is_checked_and_run_in_the_worker(webkit, url, pulled):
    model = pulled("mobilenet").load()
    expected = model.read(model.fit_sample(model.samples["cat"])).values["conv1"][6, 20, 25]
    webkit.open(f"{url}?model=mobilenet")
    asked = "performance.getEntriesByType('resource').filter((one) => /working/.test(one.name))"
    webkit.value("(location.hash = 'layer=conv1&unit=6,20,25&v=1', new Promise(setTimeout))")
    shown = webkit.text("#inspector-value")
    assert float(shown.replace("−", "-")) == pytest.approx(expected, abs=6e-4)
    assert webkit.value(f"{asked}.length") == 0
