"""What each tab computes and shows."""

import json

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from torch.nn import functional as F

from benchmarks.harness import ROOT
from tests.support.drivers.playground import number
from tests.support.sweeps import swept

CASES = [
    case
    for line in (ROOT / "tests/cases/worked-examples.jsonl").read_text("utf-8").splitlines()
    if "expect" in (case := json.loads(line))
]
ROWS = """(rows) => rows.map((row) =>
  [...row.querySelectorAll(".amount")].map((cell) => cell.lastChild?.textContent))"""


def figures(play):
    return play.settle().page.locator(".stack tbody tr").evaluate_all(ROWS)


def test_editing_a_cell_changes_the_output_and_its_working(play):
    play.go(example="no-flip")
    play.type("Kernel", 0, 1, "-2.5")
    play.cell("Output", 1, 0).click()
    assert play.values("Output") == [[28, 33.5], [44.5, 50]]
    assert play.sums() == ["4×1 + 5×(−2.5) + 7×3 + 8×4", "= 4 + (−12.5) + 21 + 32"]
    assert play.ledger() == [["Sum of the products", "44.5"]]
    assert play.values("Products", "#working") == [[4, -12.5], [21, 32]]
    assert play.marked("Input") == [[1, 0, 2, 2]]


def test_every_setting_together_gives_what_pytorch_does(play):
    rng = np.random.default_rng(0)
    x, kernel = rng.integers(-4, 5, (2, 5, 6)), rng.integers(-3, 4, (2, 2, 2, 3))
    play.paste("Input", str(x.tolist()))
    play.paste("Kernel 0", str(kernel.tolist()))
    play.set(stride="2x1", padding="1, 2", dilation="1×2")
    play.grid("Bias").last.locator("input").fill("0.5")
    play.switch("Flip the kernel")
    play.switch("ReLU")
    x, kernel = torch.tensor(x).double(), torch.tensor(kernel).double().flip(2, 3)
    settings = {"stride": (2, 1), "padding": (1, 2), "dilation": (1, 2)}
    sums = F.conv2d(x, kernel, torch.tensor([0, 0.5]).double(), **settings)
    assert [play.values(f"Output {i}") for i in (0, 1)] == sums.relu().tolist()
    partials = [
        F.conv2d(x[[c]], kernel[[f]][:, [c]], **settings)[0] for f in (0, 1) for c in (0, 1)
    ]
    np.testing.assert_array_equal(play.all_values(".plain"), partials)

    play.cell("Output 1", 0, 1).hover()
    assert play.marked("Channel 1") == [[-1, column, 2, 1] for column in (-1, 1, 3)]
    steps = [partials[2][0, 1], partials[3][0, 1], 0.5, sums[1, 0, 1], sums[1, 0, 1].relu()]
    assert [number(text) for _, text in play.ledger()] == [float(step) for step in steps]
    expect(play.page.locator(".formula dd")).to_have_text(
        [
            "⌊(input + 2×padding − (dilation×(window − 1) + 1)) ÷ stride⌋ + 1",
            "⌊(5 + 2×1 − (1×(2 − 1) + 1)) ÷ 2⌋ + 1 = 3",
            "⌊(6 + 2×2 − (2×(3 − 1) + 1)) ÷ 1⌋ + 1 = 6",
        ]
    )


def test_pointing_previews_a_cell_and_playing_visits_each_in_order(play):
    name = play.page.locator("#cell-name")
    play.go(example="no-flip")
    play.cell("Output", 1, 1).hover()
    expect(name).to_have_text("Row 1, column 1")
    play.page.mouse.move(0, 0)
    expect(name).to_have_text("Row 0, column 0")
    play.page.click("#play")
    for place in ("Row 0, column 1", "Row 1, column 0", "Row 1, column 1"):
        play.page.wait_for_function(
            "(text) => document.querySelector('#cell-name').textContent === text", arg=place
        )
    expect(play.page.get_by_role("button", name="Play")).to_be_visible()
    play.page.click("#previous")
    assert play.marked("Input") == [[1, 0, 2, 2]]


def test_hidden_answers_are_nowhere_on_the_page_and_can_be_checked(play):
    play.go(example="no-flip", hide=1)
    assert not any(
        answer in play.page.inner_html("#tab-panel") for answer in (">37<", ": 37", "47<", ">20<")
    )
    assert play.sums() == ["1×1 + 2×2 + 4×3 + 5×4"]
    for (row, column), text in {(0, 0): "37", (0, 1): "94/2", (1, 0): "66"}.items():
        play.type("Output", row, column, text)
    play.page.get_by_role("button", name="Check").click()
    expect(play.page.locator(".score")).to_have_text("2 of 4 right.")
    expect(play.cell("Output", 1, 0)).to_have_attribute("aria-invalid", "true")
    play.switch("Hide the answers", False)
    assert play.values("Output") == [[37, 47], [67, 77]]
    play.switch("Hide the answers")
    play.choose("pooling")
    assert "0.5625" not in play.settle().page.inner_text("#tab-panel")
    play.choose("convolution")
    assert play.texts("Output") == [["37", "94/2"], ["66", ""]]


def test_decimals_that_cancel_show_as_zero_and_small_numbers_do_not(play):
    play.paste("Input", "0.1 0.2 0.3\n0 0.0000123 0\n0.3 0.3 0")
    assert (play.texts("Output"), play.ledger()[0][1]) == ([["0"]], "0")
    play.type("Kernel", 1, 1, "1")
    assert play.values("Output") == [[1.23e-5]]
    assert play.texts("Input")[1][1] == "≈1.2e−5"


def test_a_kernel_that_does_not_fit_is_explained_and_nothing_typed_is_lost(play):
    play.type("Input", 4, 4, "7")
    play.set(input=2)
    expect(play.notice).to_contain_text("The window spans 3×3 but the input is only 2×2")
    play.set(input=5)
    expect(play.notice).to_be_hidden()
    assert play.values("Input")[4] == [1, 1, 1, 1, 7]
    play.set(stride="two")
    expect(play.notice).to_contain_text("Stride: Type a whole number from 1 to 128")
    expect(play.page.get_by_label("Stride", exact=True)).to_have_value("two")


def test_every_tab_carries_on_without_the_server(play):
    play.page.route("**/*", lambda route: route.abort())
    play.type("Input", 0, 0, "10/2")
    assert play.values("Output")[0][0] == -2
    for tab in ("pooling", "picture", "throws", "matrix", "architecture"):
        for _ in play.examples(tab):
            assert play.page.locator("#tab-panel.stale, #notice:visible").count() == 0, tab
    play.page.context.set_offline(True)
    play.go(tab="picture", example="sharpen").switch("Colour")
    play.set(kernel_size=13)
    assert play.page.locator("#tab-panel.stale, #notice:visible").count() == 0


def test_a_bright_spot_survives_max_and_a_dark_one_is_erased(play):
    play.go(tab="pooling")
    assert [grid.tolist() for grid in play.all_values(".pick")] == [
        [[9, 0], [0, 0]],
        [[9]],
        [[2.25, 0], [0, 0]],
        [[0.5625]],
    ]
    assert play.marked("Input") == [[0, 0, 2, 2], [1, 1, 1, 1]]
    assert play.sums() == ["max(0, 0, 0, 9) = 9", "(0 + 0 + 0 + 9) ÷ 4 = 2.25"]
    play.page.select_option("#example", label="A dark spot")
    assert (play.values("Max"), play.values("Average")) == ([[9, 9], [9, 9]], [[6.75, 9], [9, 9]])
    play.set(rounds=3)
    expect(play.page.locator("#foot")).to_contain_text("Round 3 is left out")


def test_two_throws_list_every_pair_that_ends_at_a_distance(play):
    play.go(tab="throws")
    play.paste("Second throw, b", "1/2\n1/4\n1/4")
    play.cell("Where it ends, c = a + b", 0, 4).click()
    assert play.ledger() == [
        ["3 + 3 = 6", "0.3 × 0.25 = 0.075"],
        ["4 + 2 = 6", "0.4 × 0.25 = 0.1"],
        ["Their sum", "0.175"],
    ]
    assert play.marked("Each pair’s chance") == [[2, 2, 1, 1], [3, 1, 1, 1]]
    np.testing.assert_allclose(
        play.values("Each pair’s chance"), np.outer([0.1, 0.2, 0.3, 0.4], [0.5, 0.25, 0.25])
    )
    caution = play.page.get_by_text("should add up to 1")
    expect(caution).to_be_hidden()
    play.type("First throw, a", 0, 0, "0.5")
    expect(caution).to_be_visible()


def test_in_the_dense_matrix_equal_weights_have_equal_colours(play):
    play.go(tab="matrix", example="square")
    play.type("Kernel", 1, 1, "1")
    cells = play.grid("The same, as dense weights").locator(".numbers > *")
    painted = cells.evaluate_all(
        "(all) => all.map((cell) => [cell.textContent, cell.style.backgroundColor])"
    )
    pairs = {tuple(pair) for pair in painted}
    assert sorted(text for text, _ in pairs) == ["0", "1", "2", "3"]
    assert len({colour for _, colour in pairs}) == 4
    assert play.values("The same, as dense weights")[1] == [0, 1, 2, 0, 3, 1, 0, 0, 0]
    expect(play.page.locator(".wires line")).to_have_count(16)


def test_the_calculator_names_the_layer_that_breaks_and_keeps_the_ones_before(play):
    play.go(tab="architecture")
    dense = f"{3 * 32 * 32 * 6 * 28 * 28:,}"
    assert figures(play)[0] == ["6×28×28", "450", f"{450 * 28 * 28:,}", "5×5", dense]
    for name in ("+ Dense", "+ Pooling"):
        play.unfold().get_by_role("button", name=name).click()
    assert [row[0] for row in figures(play)] == ["6×28×28", "10×24×24", "10×12×12", "1440", "10"]
    play.set(input=8)
    expect(play.page.locator(".stack .invalid")).to_contain_text(
        "Layer 1 (conv): the window spans 5×5"
    )
    assert figures(play)[0][0] == "6×4×4"
    play.page.get_by_role("button", name="Remove layer 1").click()
    play.page.get_by_role("button", name="Move layer 1 up").click()
    expect(play.page.get_by_role("button", name="Move layer 0 up")).to_be_focused()
    assert "only 4×4" in figures(play)[1][0]


@pytest.mark.parametrize(
    ("route", "tabs"), [("convolve", ["convolution", "throws", "matrix"]), ("pool", ["pooling"])]
)
def test_each_worked_example_is_one_click_away(play, route, tabs):
    shown = [play.all_values(".numbers") for tab in tabs for _ in play.examples(tab)]

    def is_among(grids, values):
        values = np.atleast_2d(values)
        return any(
            grid.shape == values.shape and np.allclose(grid, values, atol=5e-4) for grid in grids
        )

    for case in (case for case in CASES if case["route"] == route):
        given = [case["request"][key] for key in ("input", "kernel") if key in case["request"]]
        wanted = [*given, *case["expect"].values()]
        assert any(all(is_among(grids, each) for each in wanted) for grids in shown), case["name"]


def test_each_worked_stack_is_one_click_away(play):
    shown = [
        [(row[0], number(row[1])) for row in figures(play)] for _ in play.examples("architecture")
    ]
    for case in (case for case in CASES if case["route"] == "architecture"):
        layers = case["expect"]["layers"]
        assert [
            ("×".join(map(str, each["shape"])), each["weight_count"]) for each in layers
        ] in shown


@pytest.mark.parametrize(
    ("tab", "key"),
    [
        ("pooling", "Enter"),
        ("architecture", "Tab"),
        swept("pooling", "Tab"),
        swept("architecture", "Enter"),
    ],
)
def test_a_pools_stride_follows_its_window_only_until_it_is_typed(play, tab, key):
    play.go(tab=tab).unfold()
    if tab == "architecture":
        play.page.get_by_label("Insert a layer above layer 1").select_option("pool")
    within = play.page.locator("#settings" if tab == "pooling" else "tr:has(.size)").first
    window, stride = (within.get_by_label(name, exact=True) for name in ("Window", "Stride"))
    window.press("ArrowUp")
    expect(stride).to_have_value("3")
    stride.focus()
    play.page.keyboard.type("3")
    play.page.keyboard.press(key)
    window.press("ArrowDown")
    play.settle()
    assert (window.input_value(), stride.input_value()) == ("2", "3")
