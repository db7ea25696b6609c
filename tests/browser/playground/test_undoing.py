"""Undo and Redo of changes to a problem, beside the browser's own Back."""

import numpy as np
from playwright.sync_api import expect
from scipy.signal import correlate2d

from tests.browser.playground.test_picture import pixels

UNDO, REDO = "ControlOrMeta+z", "ControlOrMeta+Shift+z"
INPUT = np.arange(1, 10).reshape(3, 3)


def press(play, keys):
    play.page.evaluate("document.activeElement.blur()")
    play.page.keyboard.press(keys)
    return play.settle()


def test_each_number_and_setting_is_undone_alone_and_redone(play):
    play.go(example="no-flip")
    play.type("Kernel", 0, 1, "-2.5")
    play.set(stride=2)
    plain, typed = (correlate2d(INPUT, [[1, w], [3, 4]], "valid") for w in (2, -2.5))
    for keys, output in ((UNDO, typed), (UNDO, plain), (REDO, typed), (REDO, typed[::2, ::2])):
        assert press(play, keys).values("Output") == output.tolist(), keys
    play.page.go_back()
    assert play.values("Output") == typed.tolist()
    play.page.reload()
    assert play.values("Output") == typed.tolist()


def test_a_change_that_ends_where_it_began_leaves_nothing_to_undo(play):
    play.go(example="no-flip").type("Kernel", 0, 1, "7")
    play.cell("Input", 0, 0).click()
    play.page.keyboard.type("42")
    play.page.keyboard.press("Escape")
    for way in ("more", "less"):
        play.unfold().get_by_role("button", name=f"Stride: {way}").click()
    assert press(play, UNDO).values("Kernel") == [[1, 2], [3, 4]]


def test_after_escape_an_example_is_that_example_still(play):
    play.go(example="no-flip").cell("Input", 0, 0).click()
    play.page.keyboard.type("42")
    expect(play.page.locator("#example :checked")).to_have_text("Your numbers")
    play.page.keyboard.press("Escape")
    expect(play.page.locator("#example")).to_have_value("no-flip")


def test_undo_goes_to_the_tab_and_the_work_that_an_example_replaced(play):
    play.type("Input", 0, 0, "8")
    play.choose(example="groups")
    play.choose("pooling")
    assert press(play, UNDO).values("Input")[0][0] == 8
    expect(play.page.locator("#topic")).to_have_value("convolution")
    expect(play.page.locator("#example :checked")).to_have_text("Your numbers")


def test_in_a_text_field_the_keys_leave_the_problem_alone(play):
    play.unfold().get_by_role("button", name="Stride: more").click()
    for field in (play.cell("Input", 0, 0), play.page.get_by_label("Padding", exact=True)):
        field.press(UNDO)
        expect(play.settle().page.get_by_label("Stride", exact=True)).to_have_value("2")


def test_a_stroke_is_undone_on_the_pad_too(play):
    play.go(tab="picture").page.get_by_label("Draw", exact=True).check()
    pad = play.settle().page.locator(".pad")

    def dot(x):
        pad.click(position={"x": x, "y": 60})
        return pixels(play, "input")

    blank, first = pixels(play, "input"), dot(40)
    assert (first != blank).any()
    dot(120)
    assert (pixels(press(play, UNDO), "input") == first).all()
    assert (pixels(press(play, UNDO), "input") == blank).all()
    assert (dot(40) == first).all()
