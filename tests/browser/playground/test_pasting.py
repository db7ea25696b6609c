"""Numbers as they are typed, pasted and dropped."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from tests.support.sweeps import swept
from tests.support.waiting import frames, hold

CASES = [
    json.loads(line)
    for line in (ROOT / "tests/cases/pasted-text.jsonl").read_text("utf-8").splitlines()
]
SOBEL = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]


def test_each_notation_of_a_matrix_reaches_the_grid(play):
    cases = [case for case in CASES if case.get("expect", {}).get("matrix") == SOBEL]
    assert len(cases) >= 10
    for case in cases:
        play.set(kernel_size=1)
        play.paste("Kernel", case["request"]["text"])
        assert play.values("Kernel") == SOBEL, case["name"]


def test_a_dropped_file_goes_to_the_grid_under_it(play):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        play.go(example="stride")
        play.send(play.grid("Kernel"), "drop", file="−1;0,5\r\n2;3\r\n".encode(encoding))
        assert play.values("Kernel") == [[-1, 0.5], [2, 3]]
        play.send(play.page.locator("#about"), "drop", file="1,2\n3,4".encode(encoding))
        assert play.values("Output") == [[18]]


def test_text_that_cannot_be_read_is_kept_beside_its_cause_to_be_mended(play):
    before = play.values("Kernel")
    play.paste("Kernel", "1 2\n3 <img/src=x>")
    expect(play.page.locator("#text-problem")).to_contain_text(
        "Row 2, column 2: '<img/src=x>' is not a number"
    )
    expect(play.page.locator("#matrix-text")).to_have_value("1 2\n3 <img/src=x>")
    assert play.values("Kernel") == before
    play.page.fill("#matrix-text", "1 2\n3 4")
    play.page.click("#use-text")
    expect(play.page.locator("#text-dialog")).to_be_hidden()
    assert play.values("Kernel") == [[1, 2], [3, 4]]


def test_a_row_as_wide_as_the_grid_fills_its_own_row(play):
    play.send(play.cell("Kernel", 1, 0), "paste", "7\t8\t9\r\n")
    assert play.values("Kernel") == [[-1, -1, -1], [7, 8, 9], [1, 1, 1]]
    expect(play.notice).to_contain_text("filled row 1")


@pytest.mark.parametrize("leave", ["setting", "tab"])
def test_a_number_that_the_server_reads_slowly_is_not_lost(play, leave):
    held = hold(play.page, "**/parse")
    larger = play.unfold().get_by_role("button", name="Input: more")
    play.cell("Input", 0, 0).click()
    play.page.keyboard.type("75%")
    if leave == "setting":
        larger.click()
    else:
        play.page.focus("#topic")
        play.page.select_option("#topic", "throws")
    frames(play.page)
    assert held
    play.page.unroute_all()
    play.settle()
    play.choose("convolution")
    assert play.values("Output")[0][0] == 2.25


def test_a_matrix_too_large_for_the_page_says_so(play):
    play.paste("Input", str(np.ones((100, 100), int).tolist()))
    expect(play.page.locator("#text-problem")).to_contain_text("8,192 numbers at most")


def test_a_cell_takes_a_number_however_it_is_typed(play):
    play.go(example="stride")
    for text, value in (
        ("\uff0d\uff11\uff0e\uff15", -1.5),
        ("1/4", 0.25),
        ("2e2", 200),
        (" ", 0),
        ("1,5", 1.5),
        ("+.5", 0.5),
    ):
        play.type("Input", 1, 1, text)
        assert play.values("Output")[0][0] == value


def test_a_fraction_takes_effect_once_the_typing_pauses(play):
    play.go(example="stride").cell("Input", 1, 1).click()
    play.page.keyboard.type("1/4")
    assert play.values("Output")[0][0] == 0.25


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 5", "more than one number"), swept("1O", "the letter O"), swept("1/0", "divides by zero")],
)
def test_a_mistyped_cell_is_kept_and_named_until_it_is_mended(play, text, cause):
    play.type("Input", 1, 2, text)
    play.type("Kernel", 0, 0, "2")
    play.set(input=6)
    assert play.values("Output")[1][2] == 3
    expect(play.notice).to_contain_text("Input, row 1, column 2:")
    expect(play.notice).to_contain_text(cause)
    expect(play.cell("Input", 1, 2)).to_have_value(text)
    play.type("Input", 1, 2, "4")
    expect(play.notice).to_be_hidden()
    assert play.values("Output")[1][2] == 2 * 4 + 3


def test_visiting_a_cell_or_its_text_does_not_round_it(play):
    play.paste("Kernel", "0.123456789 1/9")
    link = play.link()
    for column in (0, 1):
        play.cell("Kernel", 0, column).click()
    play.grid("Kernel").get_by_role("button", name="Text").click()
    play.page.click("#use-text")
    expect(play.page.locator("#text-dialog")).to_be_hidden()
    assert play.texts("Kernel") == [["≈.12", "1/9"]]
    assert play.link() == link


COPY = """(forms) => navigator.clipboard.write([new ClipboardItem(Object.fromEntries(
  Object.entries(forms).map(([type, text]) => [type, new Blob([text], { type })])))])"""


def paste_from_clipboard(play, forms):
    play.page.context.grant_permissions(["clipboard-write"])
    play.cell("Kernel", 0, 0).click()
    play.page.evaluate(COPY, forms)
    play.page.keyboard.press("ControlOrMeta+v")


def test_a_column_of_decimal_commas_is_never_taken_for_two(play):
    cells = ["0,5", "1,5", "2,25"]
    text = "\n".join(cells) + "\n"
    paste_from_clipboard(play, {"text/plain": text})
    expect(play.page.locator("#text-problem")).to_contain_text("could be one number or two")
    play.page.keyboard.press("Escape")
    table = "<table>" + "".join(f"<tr><td>{cell}</td></tr>" for cell in cells) + "</table>"
    paste_from_clipboard(play, {"text/plain": text, "text/html": table})
    expect(play.cell("Kernel", 2, 0)).to_have_value("2.25")
    assert play.values("Kernel") == [[0.5], [1.5], [2.25]]


def test_one_number_with_a_decimal_comma_fills_its_cell(play):
    before = play.values("Kernel")
    paste_from_clipboard(play, {"text/plain": "2,5\r\n"})
    play.page.keyboard.press("Enter")
    assert play.values("Kernel") == [[2.5, *before[0][1:]], *before[1:]]
