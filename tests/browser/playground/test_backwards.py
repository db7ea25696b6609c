"""The Gradients and Transposed tabs show what PyTorch prints."""

import numpy as np
import pytest

from tests.browser.playground.test_code import printed
from tests.browser.playground.test_exercises import score
from tests.support.drivers.playground import number


def assert_as_in_pytorch(play):
    expected = [np.ravel(line[-1]) for line in printed(play.copied("PyTorch"))]
    shown = np.concatenate([one.ravel() for one in play.all_values(".pick")])
    np.testing.assert_allclose(shown, np.concatenate(expected), atol=5e-4)


@pytest.mark.sweep
@pytest.mark.parametrize("tab", ["backwards", "transposed"])
def test_each_example(play, tab):
    for _ in play.examples(tab):
        assert_as_in_pytorch(play)


@pytest.mark.parametrize(
    ("tab", "example", "settings"),
    [
        (
            "backwards",
            "two-filters",
            {"input": "5×4", "stride": "2×1", "padding": 1, "channels": 2},
        ),
        ("backwards", "winner", {"window": 3, "stride": 1, "padding": 1}),
        (
            "transposed",
            "stamps",
            {"stride": "3×2", "dilation": 2, "padding": 1, "output_padding": 1},
        ),
    ],
)
def test_unusual_settings(play, tab, example, settings):
    play.go(tab=tab, example=example).set(**settings)
    assert_as_in_pytorch(play)


def test_a_typed_gradient_goes_back_and_travels_in_a_link(play, open_playground):
    play.go(tab="backwards", example="one-output").type("From above", 0, 0, "-2")
    # By hand: the kernel 1 2 / 3 4, times −2 at the top left and times 1 at the bottom right.
    expected = [[-2, -4, 0], [-6, -7, 2], [0, 3, 4]]
    assert play.values("∇ Input") == expected
    assert open_playground(link=play.link()).values("∇ Input") == expected
    for title, total in (("∇ Input", -7), ("∇ Kernel", -2 * 5 + 9)):
        play.cell(title, 1, 1).click()
        assert number(play.settle().page.inner_text("#cell-value")) == total


def test_hidden_answers_are_checked(play):
    play.go(tab="backwards", example="flipped-kernel").switch("Hide the answers")
    assert play.texts("∇ Kernel") == [["", ""], ["", ""]]
    play.type("∇ Kernel", 0, 0, "4")
    play.type("∇ Kernel", 0, 1, "5")
    play.page.get_by_role("button", name="Check").click()
    score(play).to_contain_text("1 of")


def test_a_transposed_convolution_opens_as_a_backward_pass(play):
    for example in ("stamps", "doubling", "checkerboard"):
        output = play.go(tab="transposed", example=example).values("Output")
        play.page.get_by_role("link", name="See it as that backward pass").click()
        assert play.values("∇ Input") == output
