"""State in the address, and the way in from the Explore page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.playground.test_code import arrays
from tests.support.drivers.navigation import paste
from tests.support.drivers.playground import Playground, number
from tests.support.links import PROBLEMS, packed
from tests.support.sweeps import swept


def test_a_link_reload_and_back_restore_what_was_typed(play, open_playground):
    play.go(tab="pooling", example="strongest")
    play.type("Input", 0, 3, "12")
    play.set(stride=1)
    play.cell("Max", 0, 2).click()
    other = open_playground(link=play.link())
    play.page.wait_for_url(play.link())
    play.page.reload()
    for each in (play, other):
        assert each.values("Max") == [[6, 7, 12]]
        expect(each.page.locator("#cell-name")).to_have_text("Row 0, column 2")
    for output in ([[6, 12]], [[6, 8]]):
        play.page.go_back()
        assert play.values("Max") == output


def test_links_of_version_1_open(open_playground):
    play = open_playground(link=f"#tab=architecture&state={packed(PROBLEMS['architecture'])}&v=1")
    expect(play.page.locator(".parameters")).to_contain_text(f"{2 * 10 + 5 * 19} parameters")
    expect(play.notice).to_be_hidden()
    for tab, title, values in (
        ("convolution", "Output", [[3, 5], [7, 9]]),
        ("pooling", "Average", [[3]]),
        ("throws", "Where it ends, c = a + b", [[0.5, 0.5]]),
        ("matrix", "Output", [[3, 6]]),
        ("picture", "Kernel", [[2]]),
    ):
        assert play.go(tab=tab, state=packed(PROBLEMS[tab])).values(title) == values
        expect(play.notice).to_be_hidden()


DOC = PROBLEMS["convolution"]
DAMAGED = [
    f"state={packed(DOC)[:-9]}&v=1",
    f"state={packed(DOC | {'input': [[[1, 2], [3]]]})}&v=1",
    f"state={packed(DOC | {'bias': [1, 2]})}&v=1",
    f"state={packed(DOC | {'padding': 10**6})}&v=1",
    f"state={packed([0] * 10**6)}&v=1",
    "tab=constructor&cell=-1,x&v=1",
    "example=<b>&v=1",
    "tab=convolution",
    "v=2",
]


def test_a_damaged_link_falls_back_with_a_notice(open_playground):
    play = open_playground(link=f"#{DAMAGED[0]}")
    for fragment in DAMAGED:
        paste(play.page, fragment)
        expect(play.notice).to_contain_text("This link")
        assert play.values("Output")[0] == [3, 3, 3], fragment
        play.notice.get_by_role("button").click()


@pytest.mark.parametrize(
    ("layer", "unit"), [swept("conv1", (2, 10, 14)), ("conv2", (6, 4, 5)), ("pool1", (2, 5, 8))]
)
def test_explore_hands_over_a_learned_map_with_its_real_input(open_explore, truth, layer, unit):
    explore = open_explore()
    explore.go(layer=layer, unit=",".join(map(str, unit)))
    explore.press("Open in playground")
    explore.page.wait_for_url("**/playground{,/}#*")
    play = Playground(explore.page)
    expect(play.page.locator("#about")).to_contain_text(f"{layer}, map {unit[0]}")
    shown = play.sums()[0].split()[-1] if layer == "pool1" else play.page.inner_text("#cell-value")
    assert number(shown) == pytest.approx(truth[layer][unit], abs=1e-3)
    np.testing.assert_allclose(arrays(play)[0].squeeze(), truth[layer][unit[0]], atol=1e-5)
    play.page.go_back()
    expect(play.page.locator("#inspector-name")).to_have_text(layer)
