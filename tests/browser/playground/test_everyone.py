"""By keyboard, by touch, and at any width."""

import pytest
from playwright.sync_api import expect

from tests.support.sweeps import swept_but

TABS = ["convolution", "pooling", "picture", "throws", "matrix", "architecture"]
TABS += ["backwards", "transposed"]

CLIPPED = """() => {
  const { left, right } = scene.getBoundingClientRect();
  return [...scene.querySelectorAll(".frame, figcaption > *, td, svg")].filter((part) => {
    const box = part.getBoundingClientRect();
    return box.width && (box.left < left || box.right > right);
  }).map((part) => part.outerHTML.slice(0, 80));
}"""


def test_keys_alone_edit_the_grids_and_walk_the_outputs(play):
    keys = play.page.keyboard
    play.go(example="no-flip").cell("Input", 0, 0).focus()
    for key in ("ArrowRight", "ArrowDown", "0", "Enter", "1", "0", "Tab", "5", "Escape"):
        keys.press(key)
    assert play.values("Input")[1:] == [[4, 0, 10], [7, 8, 9]]
    for key in ["Tab"] * 9 + ["ArrowRight", "ArrowDown"]:
        keys.press(key)
    expect(play.cell("Output", 1, 1)).to_be_focused()
    expect(play.page.locator("#announcement")).to_have_text(
        f"Row 1, column 1: {10 * 2 + 8 * 3 + 9 * 4}"
    )
    keys.press("Space")
    expect(play.page.get_by_role("button", name="Pause")).to_be_visible()
    keys.press("Escape")
    expect(play.page.get_by_role("button", name="Play")).to_be_visible()
    play.page.press("#unfold", "Enter")
    play.page.get_by_label("Padding", exact=True).press("ArrowUp")
    assert len(play.values("Output")) == 4


def test_a_phone_shows_the_numbers_first_and_takes_taps(open_playground):
    play = open_playground(390, 664, has_touch=True, is_mobile=True)
    expect(play.grid("Output")).to_be_in_viewport(ratio=1)
    play.cell("Output", 2, 1).tap()
    assert play.marked("Input") == [[2, 1, 3, 3]]
    play.page.tap("#unfold")
    play.page.get_by_role("button", name="Stride: more").tap()
    assert play.values("Output") == [[3, 3], [0, 0]]


@pytest.mark.parametrize("size", swept_but([(1280, 720), (1440, 860)], (1280, 720)))
def test_each_tab_opens_on_its_figure_with_few_controls(open_playground, size):
    play = open_playground(*size)
    controls = play.page.locator("main :is(button, select, input):not(#scene *):visible")
    for tab in TABS:
        play.choose(tab)
        assert controls.count() <= 6, tab
        expect(play.page.locator("#about")).to_be_in_viewport(ratio=1)
        if tab != "architecture":
            assert play.page.evaluate("document.documentElement.scrollHeight") <= size[1], tab
    play.choose("convolution")
    first, last = (play.grid(title).bounding_box() for title in ("Input", "Output"))
    left, right = first["x"], size[0] - last["x"] - last["width"]
    assert left == pytest.approx(right, abs=2)
    assert left + right < size[0] / 3


def test_an_exercise_names_its_settings_while_they_are_folded_away(play):
    for tab, example, given in (
        ("convolution", "no-flip", ""),
        ("convolution", "stride", "Stride 2"),
        ("convolution", "flipped", "Flipped"),
        ("convolution", "same-padding", "Padding same"),
        ("convolution", "filters", "ReLU"),
        ("pooling", "strongest", "Window 2 · Stride 2"),
    ):
        play.go(tab=tab, example=example, hide=1)
        expect(play.page.locator("#settings")).to_be_hidden()
        expect(play.page.locator("#about")).to_have_text(given)


@pytest.mark.parametrize("width", swept_but([320, 390, 768, 1024, 1280], 320))
def test_no_example_is_cut_off_or_scrolls_sideways(open_playground, width):
    play = open_playground(width, 800, has_touch=width < 800)
    for tab in TABS:
        for example in play.examples(tab):
            assert play.page.evaluate("document.documentElement.scrollWidth") <= width, example
            assert play.page.evaluate(CLIPPED) == [], example
