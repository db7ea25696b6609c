"""Numbers as they are printed, and answers as they are typed and checked."""

from playwright.sync_api import expect
from scipy.signal import correlate2d

from tests.support.handwriting import drawn, saved

INPUT = "12 25 31 8 40\n17 52 66 23 11\n90 14 37 45 28\n33 71 19 60 54\n21 48 83 16 35"
GAUSSIAN = [[1, 2, 1], [2, 4, 2], [1, 2, 1]]


def score(play):
    play.page.get_by_role("button", name="Check").click()
    return expect(play.page.locator(".score"))


def test_the_numbers_shown_are_accepted_as_a_pasted_block(play):
    play.paste("Input", INPUT)
    play.paste("Kernel", f"{GAUSSIAN} / 16")
    play.set(stride=2, padding=1)
    rows = [list(map(int, row.split())) for row in INPUT.splitlines()]
    expected = correlate2d(rows, GAUSSIAN, "same")[::2, ::2] / 16
    shown = play.grid("Output").locator(".numbers > *").all_inner_texts()
    assert list(map(float, shown)) == expected.ravel().tolist()
    play.switch("Hide the answers")
    play.send(play.cell("Output", 2, 2), "paste", "1 2")
    expect(play.notice).to_contain_text("do not fit there in a 3×3 grid")
    block = "\n".join("\t".join(shown[i : i + 3]) for i in (0, 3, 6))
    play.send(play.cell("Output", 1, 1), "paste", block)
    score(play).to_have_text("9 of 9 right.")


def test_a_rounded_number_is_marked_and_is_near_enough(play):
    play.paste("Input", "[[100, 7.5]]")
    play.paste("Kernel", "1/3 0")
    assert play.grid("Output").locator(".numbers").inner_text() == "≈33.33"
    expect(play.working).to_contain_text("rounded")
    play.paste("Kernel", "0 1/3")
    play.switch("Hide the answers")
    play.type("Output", 0, 0, "2,5")
    score(play).to_have_text("1 of 1 right.")
    play.type("Output", 0, 0, "2,500")
    score(play).to_contain_text("Row 0, column 0: That comma could mark decimals or thousands")


def test_an_impossible_problem_is_not_scored(play):
    play.switch("Hide the answers")
    play.set(kernel_size=9)
    score(play).to_contain_text("There is nothing to check yet. The window spans 9×9")


def test_a_large_grid_of_answers_shows_what_is_typed(play):
    play.set(input=20)
    play.switch("Hide the answers")
    cell = play.cell("Output", 17, 17)
    assert cell.evaluate("(cell) => parseFloat(getComputedStyle(cell).fontSize)") >= 7


def test_copied_code_has_what_was_typed_last(play):
    play.cell("Input", 0, 0).click()
    play.page.keyboard.type("1/8")
    assert "0.125" in play.copied("NumPy")


def test_a_good_upload_clears_the_last_ones_error(play):
    play.go(tab="picture")
    for content, is_told in (
        (saved(drawn("7")), False),
        (b"words", True),
        (saved(drawn("1")), False),
    ):
        file = {"name": "a.png", "mimeType": "image/png", "buffer": content}
        play.page.set_input_files(".sources [type=file]", file)
        expect(play.notice).to_be_visible(visible=is_told)
        expect(play.page.get_by_role("radio", name="Yours")).to_be_checked()


def test_the_throws_can_start_at_zero(play):
    play.go(tab="throws", example="dice")
    play.switch("Start at distance 0")
    expect(play.page.locator("#cell-name")).to_have_text("Ending at c = 5")
    assert [line[0] for line in play.ledger()[:-1]] == [f"{a} + {5 - a} = 5" for a in range(6)]


def test_a_layer_is_inserted_in_place_and_takes_same_padding(play, capsys):
    play.go(tab="architecture", example="two-convolutions").unfold()
    play.page.get_by_label("Insert a layer above layer 1").select_option("conv")
    row = play.settle().page.locator("tbody tr").nth(1)
    for name, text in (("Padding", "same"), ("Stride", "2")):
        row.get_by_label(name).fill(text)
        row.get_by_label(name).press("Enter")
    expect(row).to_contain_text("16×14×14")
    exec(play.copied("PyTorch"), {})
    assert "[16, 14, 14]" in capsys.readouterr().out


def test_the_matrix_has_its_numbers_on_a_phone(open_playground):
    play = open_playground(360, 740, link="#tab=matrix&example=line&v=1", has_touch=True)
    cell = play.grid("The same, as dense weights").locator(".numbers > *").first
    assert cell.evaluate("(cell) => parseFloat(getComputedStyle(cell).fontSize)") >= 8
    assert play.page.evaluate("document.documentElement.scrollWidth") <= 360
