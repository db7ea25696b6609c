"""The pages under a path prefix, in a course page's iframe, and the API from such a page."""

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from convscope import settings
from convscope.web.app import create_app
from tests.support.drivers.experiments import Experiments
from tests.support.drivers.explore import Explore
from tests.support.drivers.navigation import open_tools, press, share_more
from tests.support.drivers.playground import Playground
from tests.support.handwriting import drawn, saved
from tests.support.hosting import running
from tests.support.proxy import proxying

PREDICT = """(url) => fetch(`${url}api/v1/models/lenet/predict`, {
  method: "POST", headers: { "Content-Type": "application/json" }, body: '{"sample": "mnist-0"}',
}).then((reply) => reply.json()).then(({ label }) => label, () => "refused")"""


def test_every_page_works_under_a_prefix(new_page, server, tmp_path):
    with proxying(tmp_path, [server], "/course/cnn") as proxy:
        page, replies = new_page(), []
        page.on("response", replies.append)

        def follow(name):
            with page.expect_navigation():
                page.get_by_label("Pages").get_by_role("link", name=name).click()

        explore = Explore(page, proxy.url.rstrip("/"))
        explore.upload(saved(drawn("5")))
        expect(explore.prediction).to_have_text("5")
        explore.write("2")
        explore.go(layer="conv1", unit="0,5,5")
        share_more(page)
        assert page.input_value("#link").startswith(f"{proxy.url}?model=lenet#")
        with page.expect_download():
            explore.press("Save")
        page.keyboard.press("Escape")
        explore.press("Open in playground")
        page.wait_for_url(f"{proxy.url}playground#*")
        assert Playground(page).values("Kernel")
        follow("Experiments")
        Experiments(page).settle()
        follow("Learn")
        press(page, "#language")
        expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
        page.goto(f"{proxy.url}docs")
        block = page.locator(".opblock[id$='-predict']")
        block.locator(".opblock-summary-control").click()
        block.get_by_role("button", name="Execute").click()
        expect(block.locator(".live-responses-table")).to_contain_text('"label": "7"')
    fetched = [reply for reply in replies if reply.url.startswith("http")]
    assert [r.url for r in fetched if r.status >= 400 or "/course/cnn" not in r.url] == []


def test_a_mistyped_address_leads_back_under_a_prefix(new_page, server, tmp_path):
    with proxying(tmp_path, [server], "/course/cnn") as proxy:
        page = new_page()
        for path in ("lern", "learn/", "a/b/c?d=/e"):
            assert page.goto(proxy.url + path).status == 404
            expect(page.locator(".masthead")).to_have_css("display", "flex")
            page.get_by_role("link", name="Draw a digit").click()
            page.wait_for_url(proxy.url)
            reply = page.goto(f"{proxy.url}api/v1/{path}")
            assert reply.headers["content-type"] == "application/problem+json"


@pytest.fixture
def course(browser):
    """A page of another site, and its origin."""
    app = FastAPI()
    app.get("/")(lambda: HTMLResponse("<!doctype html><iframe width=1200 height=680></iframe>"))
    with running(app) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url.replace("127.0.0.1", "localhost"))
        yield page, page.url.rstrip("/")


def frame(page, url):
    page.locator("iframe").evaluate("(frame, url) => { frame.src = url }", url)
    return page.frame_locator("iframe")


def test_another_site_may_neither_frame_the_pages_nor_read_the_api(course, server):
    page, _origin = course
    with page.expect_console_message(lambda said: "frame-ancestors" in said.text):
        inner = frame(page, server.url)
    expect(inner.get_by_test_id("pad")).to_have_count(0)
    assert page.evaluate(PREDICT, server.url) == "refused"


def test_a_listed_site_may_do_both(course, client):
    page, origin = course
    access = settings.load(frame_origins=origin, api_origins=origin)
    with running(create_app(client.app.state.library, access)) as url:
        assert page.evaluate(PREDICT, url) == "7"
        inner = frame(page, url)
        open_tools(inner)
        inner.get_by_role("button", name="Sample 2").click()
        expect(inner.get_by_test_id("prediction")).to_have_text("2")
        press(inner, "#language")
        expect(inner.locator("html")).to_have_attribute("lang", "zh-Hans")
        expect(inner.get_by_test_id("prediction")).to_have_text("2")
        inner.get_by_role("link", name="演练场", exact=True).click()
        expect(inner.locator("#tab-panel")).to_be_visible()
        expect(inner.locator("html")).to_have_attribute("lang", "zh-Hans")
