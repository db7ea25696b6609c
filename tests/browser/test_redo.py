"""Redo does again what Undo took back, whichever part of the page the action was in."""

from playwright.sync_api import expect

from tests.support.drivers.navigation import open_tools
from tests.support.drivers.train import Train
from tests.support.waiting import settle


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)
        settle(page)


def test_strokes_and_edits_come_back_in_their_order(explore):
    open_tools(explore.page)
    page, redo = explore.page, explore.page.locator("#redo")
    explore.write("7")
    drawn = explore.strokes()
    page.mouse.click(*explore.spot("conv1", 9 * 28 + 9))
    page.check("[name=level][value=filter]")
    explore.press("Switch off")
    expect(page.locator("#edits")).to_be_visible()
    expect(redo).to_be_disabled()
    keys(page, "Control+z", "Control+z")
    assert explore.strokes() != drawn
    redo.click()
    settle(page)
    assert explore.strokes() == drawn
    expect(page.locator("#edits")).to_be_hidden()
    keys(page, "Control+Shift+z")
    assert "off=conv1,0" in page.url
    expect(redo).to_be_disabled()
    keys(page, "Control+z")
    explore.write("1")
    expect(redo).to_be_disabled()


def test_a_removed_class_goes_again(new_page, server):
    train = Train(new_page(), f"{server.url}train#network=tiny&data=own&v=1")
    rows = train.page.locator("#classes li")
    train.press("+ Class")
    train.page.get_by_role("button", name="Remove the class").first.click()
    for key, count in [("z", 3), ("z", 2), ("y", 3), ("y", 2), ("z", 3)]:
        keys(train.page, f"Control+{key}")
        expect(rows).to_have_count(count)
