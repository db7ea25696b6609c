"""MobileNet's weights: they come on first use, with progress, and are checked and kept."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.drivers.explore import Explore
from tests.support.hosting import static_host
from tests.support.waiting import settle

WEIGHTS = re.compile(r"/data/mobilenet/trained")
KEPT = """async () =>
  (await (await caches.open("convscope large files")).keys()).map(({ url }) => url)"""
NOTES = """
  window.notes = [];
  new MutationObserver(() => {
    const note = document.querySelector("[data-testid=downloading]");
    if (note) notes.push(note.textContent.trim());
  }).observe(document, { subtree: true, childList: true, characterData: true });
"""


@pytest.fixture
def cat(pulled):
    model = pulled("mobilenet").load()
    return model.read(model.fit_sample(model.samples["cat"]), names=()).prediction


def test_an_export_fetches_it_once_and_then_works_offline(cat, new_page, export_root):
    page, asked = new_page(service_workers="allow"), []
    page.add_init_script(NOTES)
    page.context.on("request", lambda one: "/mobilenet/" in one.url and asked.append(one.url))
    with static_host(export_root) as host:
        Explore(page, host.url)
        page.wait_for_function("() => navigator.serviceWorker.controller", timeout=90_000)
        assert asked == []
        explore = Explore(page, f"{host.url}?model=mobilenet")
        assert page.evaluate("notes.at(-1)") == "Downloading the network: 12 of 12 MB"
        assert "Ross Wightman" in page.request.get(f"{host.url}credits.txt").text()
    own = [one for one in export_root.rglob("*.*") if "mobilenet" in str(one) and one.is_file()]
    assert sum(one.stat().st_size for one in own) < 20_000_000
    asked.clear()
    page.reload()
    settle(page)
    expect(explore.prediction).to_have_text(cat.label.split(",")[0])
    found = page.evaluate("paintings.at(-1).prediction.probabilities")
    assert found == pytest.approx(list(cat.probabilities), abs=1e-4)
    expect(page.get_by_test_id("downloading")).to_be_hidden()
    assert not any(map(WEIGHTS.search, asked))


def test_a_damaged_file_is_neither_used_nor_kept_and_a_damaged_copy_is_replaced(
    cat, new_page, server
):
    page = new_page(locale="en")
    page.route(WEIGHTS, lambda route: route.fulfill(body=b"not the weights"))
    explore = Explore(page, f"{server.url}?model=mobilenet")
    expect(explore.prediction).to_have_text(cat.label.split(",")[0])  # The server answers.
    assert page.evaluate(KEPT) == []
    page.unroute(WEIGHTS)
    page.evaluate("""async () => {
      const { path } = JSON.parse(config.textContent).networks.mobilenet[""];
      const store = await caches.open("convscope large files");
      for (const one of [path, "data/mobilenet/trained.older.zlib"])
        await store.put(one, new Response("damaged"));
    }""")
    page.reload()
    settle(page)
    (url,) = page.evaluate(KEPT)
    assert page.evaluate("async (url) => (await (await caches.match(url)).blob()).size", url) > 1e7
