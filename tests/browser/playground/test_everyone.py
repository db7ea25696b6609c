"""By keyboard, by touch, and at any width."""

import pytest
from playwright.sync_api import expect

from tests.support.sweeps import swept_but

TABS = ["convolution", "pooling", "picture", "throws", "matrix", "architecture"]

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
    play.page.get_by_label("Padding", exact=True).press("ArrowUp")
    assert len(play.values("Output")) == 4


def test_a_phone_shows_the_numbers_first_and_takes_taps(open_playground):
    play = open_playground(390, 844, has_touch=True, is_mobile=True)
    expect(play.grid("Output")).to_be_in_viewport(ratio=1)
    play.cell("Output", 2, 1).tap()
    assert play.marked("Input") == [[2, 1, 3, 3]]
    play.page.tap("#unfold")
    play.page.get_by_role("button", name="Stride: more").tap()
    assert play.values("Output") == [[3, 3], [0, 0]]


@pytest.mark.parametrize("width", swept_but([320, 390, 768, 1024, 1280], 320))
def test_no_example_is_cut_off_or_scrolls_sideways(open_playground, width):
    play = open_playground(width, 800, has_touch=width < 800)
    for tab in TABS:
        for example in play.examples(tab):
            assert play.page.evaluate("document.documentElement.scrollWidth") <= width, example
            assert play.page.evaluate(CLIPPED) == [], example
