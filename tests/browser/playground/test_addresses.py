"""State in the address, and the way in from the Explore page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.playground.test_code import arrays
from tests.support.drivers.playground import Playground, number
from tests.support.links import packed

DOC = {
    "input": [[[1, 2], [3, 4]]],
    "kernel": [[[[2]]]],
    "bias": [1],
    "stride": 1,
    "padding": 0,
    "dilation": 1,
    "flip": False,
    "relu": False,
}


@pytest.mark.exported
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


def test_each_tab_keeps_its_work_while_another_is_open(play):
    play.type("Input", 0, 0, "8")
    for tab in ("architecture", "convolution"):
        play.page.check(f"[name=tab][value={tab}]")
    assert play.values("Input")[0][0] == 8


VERSION_1 = [
    ("convolution", DOC, "Output", [[3, 5], [7, 9]]),
    (
        "pooling",
        {
            "input": [[1, 5]],
            "size": [1, 2],
            "stride": None,
            "padding": 0,
            "countPadding": True,
            "rounds": 1,
        },
        "Average",
        [[3]],
    ),
    ("throws", {"first": [1], "second": [0.5, 0.5]}, "Where it ends, c = a + b", [[0.5, 0.5]]),
    (
        "matrix",
        {"input": [[1, 2]], "kernel": [[3]], "stride": 1, "padding": 0},
        "Output",
        [[3, 6]],
    ),
    (
        "picture",
        {
            "source": "drawing",
            "ink": [[20, 0, 100, 100]],
            "colour": False,
            "operation": "convolve",
            "kernel": [[2]],
            "angle": None,
            "stride": 1,
            "padding": 0,
            "dilation": 1,
            "relu": False,
            "size": 8,
            "display": "signed",
        },
        "Kernel",
        [[2]],
    ),
    (
        "architecture",
        {
            "input": [1, 8, 8],
            "layers": [
                {
                    "kind": "conv",
                    "filters": 2,
                    "kernel": 3,
                    "stride": 1,
                    "padding": 0,
                    "dilation": 1,
                },
                {"kind": "relu"},
                {"kind": "pool", "size": 2, "stride": None, "padding": 0},
                {"kind": "flatten"},
                {"kind": "linear", "units": 5},
            ],
        },
        None,
        None,
    ),
]


@pytest.mark.parametrize(
    ("tab", "doc", "title", "values"), VERSION_1, ids=[row[0] for row in VERSION_1]
)
def test_links_of_version_1_open(open_playground, tab, doc, title, values):
    play = open_playground(link=f"#tab={tab}&state={packed(doc)}&v=1")
    expect(play.notice).to_be_hidden()
    if title:
        assert play.values(title) == values
    else:
        expect(play.page.locator(".parameters")).to_contain_text(f"{2 * 10 + 5 * 19} parameters")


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
        play.page.evaluate("(hash) => { location.hash = hash }", fragment)
        expect(play.settle().notice).to_contain_text("This link")
        assert play.values("Output")[0] == [3, 3, 3], fragment
        play.notice.get_by_role("button").click()


@pytest.mark.parametrize(
    ("layer", "unit"), [("conv1", (2, 10, 14)), ("conv2", (6, 4, 5)), ("pool1", (2, 5, 8))]
)
@pytest.mark.exported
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
