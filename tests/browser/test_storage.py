"""The Train page's work in the browser's database: two tabs, refusals, and what a release left."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from tests.support.drivers.explore import Explore
from tests.support.drivers.playground import Playground
from tests.support.drivers.train import FILES, OWN, QUICK, TRAINING, Train, classes, rename, seen
from tests.support.handwriting import drawn, saved
from tests.support.waiting import settle

BROWSER = json.loads(
    gzip.decompress((ROOT / "tests/released/browser-b5a8aa4.json.gz").read_bytes())
)
"""One tab trained on its own classes, and closed. An older tab then saved one batch over that."""

STORE_AS_RELEASED = """({ files, sessionStorage: tab }) => new Promise((resolve) => {
  Object.assign(sessionStorage, tab);
  const opening = indexedDB.open("convscope");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  opening.onsuccess = () => {
    const transaction = opening.result.transaction("files", "readwrite");
    for (const [key, text] of Object.entries(files)) {
      const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
      transaction.objectStore("files").put(new Blob([bytes]), key);
    }
    transaction.oncomplete = () => resolve(opening.result.close());
  };
})"""
PUT = """([key, value]) => new Promise((resolve) => {
  indexedDB.open("convscope").onsuccess = ({ target: { result } }) => {
    const transaction = result.transaction("files", "readwrite");
    transaction.objectStore("files").put(value, key);
    transaction.oncomplete = () => resolve(result.close());
  };
})"""
# `refuses` is a function of the value and its key.
REFUSING = """{
  window.refuses = %s;
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, key) {
    if (refuses(value, key)) throw new DOMException("Refused", "QuotaExceededError");
    return put.call(this, value, key);
  };
}"""
DEAF = "BroadcastChannel.prototype.addEventListener = () => {}"


@pytest.fixture
def open_tab(tabs, site):
    def open_(link="", script=None):
        page = tabs.new_page()
        if script:
            page.add_init_script(script)
        return Train(page, f"{site.url}train{link}")

    return open_


@pytest.mark.sweep
def test_a_tab_that_comes_back_finds_what_a_closed_tab_made(open_tab, site):
    idle, away = open_tab(QUICK, DEAF), open_tab()
    away.page.goto(f"{site.url}learn")
    busy = open_tab(OWN)
    rename(busy, 1, "ring")
    busy.press("+ Class")
    for index, label in enumerate("041"):
        busy.add(index, label)
    busy.press("One batch")
    weights = busy.download(FILES[1])
    busy.page.close()

    idle.reload()
    assert seen(idle) == ["32"]
    away.page.click("#to-train")
    away.page.wait_for_selector("#runs li")
    for train in (away, idle, open_tab()):
        train.runs.click()
        settle(train.page)
        assert classes(train) == [["ring", 1], ["cross", 1], ["class 3", 1]]
        assert train.download(FILES[1]) == weights
        expect(train.message).to_be_hidden()


def test_tabs_that_do_not_hear_each_other_lose_nothing(open_tab):
    tabs = [open_tab(OWN, DEAF), open_tab(OWN, DEAF)]
    for batches, train in enumerate(tabs, 1):
        train.press("+ Class")
        for index, label in enumerate("041"):
            train.add(index, label)
        for _ in range(batches):
            train.press("One batch")
        expect(train.runs).to_have_text(["1. Tiny CNN"])
    later = open_tab()
    assert classes(later) == [["circle", 2], ["cross", 2], ["class 3", 1], ["class 3 2", 1]]
    assert seen(later) == ["64", "32"]
    expect(later.runs).to_have_text(["2. Tiny CNN", "1. Tiny CNN"])


def test_open_tabs_share_runs_and_a_removal_stays(open_tab):
    one, other = open_tab(QUICK), open_tab("#network=dense&v=1")
    one.press("One batch")
    expect(other.runs).to_have_text(["1. Tiny CNN"])
    other.press("One batch")
    expect(one.runs).to_have_text(["2. Dense", "1. Tiny CNN"])
    deaf = open_tab(QUICK, DEAF)
    one.press("Remove run 2")
    expect(other.runs).to_have_text(["1. Tiny CNN"])
    expect(other.seen).to_have_text("0")
    deaf.press("One batch")
    expect(one.seen).to_have_text("64")
    assert seen(open_tab()) == ["64"]


def test_a_tab_that_is_behind_does_not_rewind_a_run(open_tab):
    ahead = open_tab(QUICK)
    ahead.press("One batch")
    behind = open_tab(QUICK, DEAF)
    ahead.run()
    behind.press("One batch")
    assert seen(open_tab()) == ["2,016"]


def test_another_tabs_drawing_stops_neither_training_nor_typing(open_tab):
    one = open_tab("#data=own&length=200000&v=1")
    one.add(0, "0")
    one.add(1, "4")
    other = open_tab()
    one.page.click("#start")
    name = one.page.get_by_label("Name of class 1")
    name.fill("rin")
    other.add(1, "4")
    expect(one.page.locator("#classes canvas")).to_have_count(3)
    expect(one.page.locator("#start")).to_have_text("Pause")
    expect(name).to_have_value("rin")


def test_a_tab_that_is_closed_at_once_has_stored_its_last_action(open_tab):
    train = open_tab(OWN)
    train.page.get_by_role("button", name="+ Class").click()
    train.page.close()
    assert len(classes(open_tab(OWN))) == 3


def test_a_full_storage_is_reported_costs_no_drawing_and_is_tried_again(open_tab):
    train = open_tab(OWN, REFUSING % "(value) => value.run")
    train.add(0, "0")
    train.add(1, "4")
    train.press("One batch")
    expect(train.message).to_contain_text("Save it to a file")
    train.add(1, "4")
    other = open_tab()
    assert (classes(other), seen(other)) == ([["circle", 1], ["cross", 2]], [])
    train.page.once("dialog", lambda dialog: dialog.dismiss())
    with train.page.expect_event("dialog"):
        train.page.evaluate("location.reload()")
    train.page.evaluate("() => { refuses = () => false }")
    train.add(0, "0")
    expect(other.runs).to_have_count(1)


def test_without_a_database_the_page_says_so_and_saves_to_a_file(open_tab):
    train = open_tab(OWN, "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    train.add(0, "0")
    expect(train.message).to_contain_text("Save it to a file")
    other = open_tab()
    other.open(train.download("Save to a file"))
    assert classes(other) == [["circle", 1], ["cross", 0]]


def test_a_browser_that_stores_no_blob_keeps_everything_and_is_asked_to_persist(tabs, open_tab):
    tabs.add_init_script(
        REFUSING % "(value) => [value, ...Object.values(value)].some((one) => one instanceof Blob)"
    )
    train = open_tab(QUICK, "window.asked = 0; navigator.storage.persist = async () => asked++")
    page = train.page
    assert page.evaluate("asked") == 0
    train.run()
    assert page.evaluate("asked") == 1
    page.set_input_files("#file", {"name": "1.png", "mimeType": "", "buffer": saved(drawn("1"))})
    settle(page)
    page.click("#explore")
    page.wait_for_url("**model=yours*")
    settle(page)
    expect(page.get_by_test_id("prediction")).not_to_be_empty()
    assert "upload=1" in page.evaluate("location.hash")
    expect(page.get_by_test_id("notice")).to_be_hidden()
    assert seen(open_tab()) == ["2,016"]


def test_an_upload_is_deleted_at_the_first_visit_after_12_hours(tabs, server):
    explore = Explore(tabs.new_page(), server.url)
    explore.upload(saved(drawn("5")))
    expect(explore.prediction).to_have_text("5")
    explore.settle()
    later = tabs.new_page()
    later.add_init_script("{ const { now } = Date; Date.now = () => now() + 13 * 3600_000 }")
    Explore(later, server.url).settle()
    explore.page.reload()
    expect(explore.notice).to_contain_text("a sample stands in")


def test_a_newer_record_is_reported_and_the_rest_opens(open_tab):
    train = open_tab(QUICK)
    train.press("One batch")
    train.page.evaluate(PUT, ["train/run/1 a", {"version": 3}])
    for _ in range(2):
        train.reload()
        expect(train.message).to_contain_text("saved by a newer convscope")
        assert seen(train) == ["32"]


@pytest.mark.exported
def test_a_released_file_opens_whole_and_adds_its_run_once(open_tab):
    train = open_tab(QUICK)
    train.press("One batch")
    digits_only = train.download("Save to a file")
    for _ in range(2):
        train.open(TRAINING)
        assert (classes(train), seen(train)) == ([["ring", 4], ["叉", 4]], ["320", "32"])
        expect(train.seen).to_have_text("320")
        expect(train.status).to_have_class("finding")
    train.open(digits_only)
    expect(train.message).to_contain_text("mine.convscope was opened.")
    expect(train.seen).to_have_text("32")
    train.reload()
    assert (classes(train), seen(train)) == ([["ring", 4], ["叉", 4]], ["320", "32"])


@pytest.fixture
def released(tabs, site):
    """A tab of a browser that holds what 0.2.0 wrote there a moment ago."""
    tabs.add_init_script(f"Date.now = () => {BROWSER['time']} + Math.round(performance.now())")
    page = tabs.new_page()
    page.goto(f"{site.url}healthz")
    page.evaluate(STORE_AS_RELEASED, BROWSER)
    return page


def assert_has_released_work(train):
    settle(train.page)
    assert classes(train) == [["ring", 3], ["叉", 3]]
    assert sorted(seen(train)) == ["2,016", "32"]
    expect(train.seen).to_have_text("32")


def test_every_tabs_training_from_a_release_opens_once(released, tabs, site, open_tab):
    both = [tabs.new_page(), tabs.new_page()]
    for page in both:
        page.goto(f"{site.url}train", wait_until="commit")
    for page in both:
        page.wait_for_selector("#runs li")
    train = open_tab()
    assert_has_released_work(train)
    expect(train.message).to_be_hidden()
    train.runs.filter(has_text="My own classes").click()
    expect(train.page.locator("#accuracy")).to_have_text("100.0%")
    train.press("Remove run 1")
    train.reload()
    assert seen(train) == ["2,016"]


def test_a_releases_training_stays_if_there_is_no_room_to_convert_it(released, open_tab):
    train = open_tab("", REFUSING % "() => true")
    assert_has_released_work(train)
    train.page.close()
    assert_has_released_work(open_tab())


def test_a_tabs_upload_edit_problem_and_network_from_a_release_open(released, site):
    explore = Explore(released, site.url)
    expect(explore.prediction).to_have_text("5")
    expect(released.locator("#edits")).to_contain_text("conv1[2] is off")
    expect(explore.notice).to_be_hidden()
    explore = Explore(released, f"{site.url}?model=yours")
    assert explore.prediction.inner_text() in {"ring", "叉"}
    expect(explore.notice).to_be_hidden()
    assert Playground(released, f"{site.url}playground").texts("Input")[0][0] == "42"
