"""Undo takes back the last action and no more, and no press erases a run."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_editing import FILTER
from tests.support.drivers.train import OWN, QUICK, TRAINING, Train, classes, rename, seen
from tests.support.waiting import settle


@pytest.fixture
def open_train(tabs, server):
    return lambda link="": Train(tabs.new_page(), f"{server.url}train{link}")


def undo(page):
    page.keyboard.press("Control+z")
    settle(page)


@pytest.mark.sweep
def test_undoing_a_removal_keeps_the_training_since(open_train):
    train = open_train(QUICK)
    train.press("One batch")
    train.set(rate=0.001, length=5000)
    train.page.click("#start")
    expect(train.runs).to_have_count(2)
    train.page.get_by_role("button", name="Remove run 1").click()
    train.finish()
    train.page.click("#undo-work")
    settle(train.page)
    assert seen(train) == ["5,024", "32"]
    expect(train.seen).to_have_text("5,024")
    train.press("Remove run 2")
    undo(train.page)
    expect(train.seen).to_have_text("5,024")
    expect(train.message).to_be_hidden()
    train.reload()
    assert seen(train) == ["5,024", "32"]


def test_undoing_a_removal_keeps_another_tabs_drawing_and_a_run_going(open_train):
    train, other = open_train(OWN), open_train(OWN)
    train.add(0, "0")
    train.page.locator("#classes .drawings button").click()
    other.add(1, "4")
    expect(train.page.locator("#classes canvas")).to_have_count(1)
    train.page.click("#undo-work")
    expect(other.page.locator("#classes canvas")).to_have_count(2)
    train.press("One batch")
    train.set(network="lenet", length=200000)
    train.press("Remove run 1")
    train.page.click("#start")
    train.page.keyboard.press("Control+z")
    expect(train.runs).to_have_count(2)
    expect(train.page.locator("#start")).to_have_text("Pause")


def test_adding_and_renaming_are_undone_one_at_a_time(open_train):
    train = open_train(OWN)
    train.add(0, "0")
    train.add(1, "4")
    train.press("One batch")
    rename(train, 1, "ring")
    train.press("+ Class")
    train.add(2, "1")
    pad_hint = train.page.locator("#pad-hint")
    expect(pad_hint).to_have_text("Draw here")
    undo(train.page)
    assert classes(train) == [["ring", 1], ["cross", 1], ["class 3", 0]]
    expect(pad_hint).to_be_empty()
    undo(train.page)
    expect(pad_hint).to_have_text("Draw here")
    undo(train.page)
    assert classes(train) == [["ring", 1], ["cross", 1]]
    undo(train.page)
    assert classes(train) == [["circle", 1], ["cross", 1]]
    expect(train.seen).to_have_text("32")


def test_undoing_an_opened_file_brings_back_the_classes_and_the_run(open_train):
    train = open_train(OWN)
    train.add(0, "0")
    train.add(1, "4")
    train.press("One batch")
    train.open(TRAINING)
    expect(train.message).to_contain_text("its classes have replaced yours")
    undo(train.page)
    for _ in range(2):
        assert (classes(train), seen(train)) == ([["circle", 1], ["cross", 1]], ["32"])
        expect(train.seen).to_have_text("32")
        train.reload()


def test_strokes_and_edits_are_undone_in_the_order_in_which_they_were_made(open_explore):
    explore = open_explore(link=FILTER)
    page = explore.page
    explore.write("7")
    strokes = explore.strokes()
    explore.press("Switch off")
    explore.press("Clear")
    undo(page)
    assert (explore.strokes(), explore.address()["off"]) == (strokes, "conv1,2")
    undo(page)
    assert (explore.strokes(), explore.address().get("off")) == (strokes, None)
    undo(page)
    assert explore.strokes() == strokes[:-1]


def test_each_typed_weight_and_reset_is_one_action(open_explore):
    explore = open_explore(link=FILTER)
    page = explore.page
    page.click("#type-weights")
    fields = page.locator(".weight-fields input")
    expect(fields).to_have_count(25)
    trained = fields.nth(1).input_value()
    for index, text in enumerate(("0.25", "1.5")):
        fields.nth(index).click()
        page.keyboard.type(text)
    page.click("#reset")
    undo(page)
    assert [fields.nth(i).input_value() for i in (0, 1)] == ["0.25", "1.5"]
    undo(page)
    assert [fields.nth(i).input_value() for i in (0, 1)] == ["0.25", trained]
    undo(page)
    expect(page.locator("#edits")).to_be_hidden()
    expect(page.locator("#undo")).to_be_disabled()


def test_a_step_is_undone_alone_and_rests_through_a_reload(open_explore):
    explore = open_explore(link="#label=3&v=1")
    page, banner = explore.page, explore.page.locator("#edits")
    for count in (1, 2):
        explore.press("Take one step")
        expect(banner).to_contain_text(f"Steps taken: {count}")
    page.get_by_label("The true class").select_option("5")
    undo(page)
    expect(banner).to_contain_text("Steps taken: 1")
    assert explore.address()["label"] == "5"
    page.click("#backwards")
    assert "steps" not in explore.address()
    page.reload()
    explore.settle()
    expect(banner).to_be_hidden()
    page.click("#backwards")
    expect(banner).to_be_visible()
    expect(banner).to_contain_text("Steps taken: 1")
