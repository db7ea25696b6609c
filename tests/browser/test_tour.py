"""The tour, on each digit model, with its numbers held to the API's."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from playwright.sync_api import expect

from convscope.web.app import create_app
from convscope.zoo.library import Library
from tests.support import students
from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.figures import marked, numbers, pixels
from tests.support.drivers.navigation import press
from tests.support.hosting import running
from tests.support.links import packed
from tests.support.measuring import overlaps, scrolling
from tests.support.sweeps import swept, swept_but

STEPS = {
    "lenet": ["pixels", "filter", "relu", "pool", "more", "deeper", "vote", "end"],
    "mlp": ["pixels", "filter", "relu", "more", "deeper", "vote", "end"],
    "resnet-mini": ["pixels", "filter", "relu", "more", "deeper", "pool", "vote", "end"],
}
# What their browsers' own bars leave of the screen.
PHONES = [(375, 553), (360, 560), (320, 568), (390, 664), (844, 340), (667, 331)]
ARE_IN_SIGHT = """(all) => all.map((one) => {
  const { x, y, width, height } = one.getBoundingClientRect();
  const edges = [[2, height / 2], [width - 2, height / 2], [width / 2, 2], [width / 2, height - 2]];
  return edges.every(([dx, dy]) => one.contains(document.elementFromPoint(x + dx, y + dy)));
})"""
TYPE_SIZES = "(all) => all.map((one) => parseFloat(getComputedStyle(one).fontSize))"


def take(explore):
    """Yields each step's id, pressing a clicker's button between them."""
    explore.page.get_by_test_id("tour").click()
    while step := explore.address().get("tour"):
        expect(explore.notice).to_be_hidden()
        yield step
        explore.page.keyboard.press("PageDown")


def views(explore):
    return explore.page.locator("#tour-figure .map-view:visible").all()


@pytest.mark.parametrize("model", swept_but(STEPS, "lenet"))
def test_it_runs_on_the_users_digit_and_shows_something_at_every_step(open_explore, model):
    explore = open_explore(link=f"?model={model}", reduced_motion="reduce")
    explore.write("3")
    page, seen = explore.page, []
    for step in take(explore):
        seen.append(step)
        shown = page.locator("#stage" if step == "end" else "#tour-figure")
        pad = explore.pad.bounding_box()
        assert shown.bounding_box()["x"] >= pad["x"] + pad["width"]
        assert (overlaps(page), scrolling(page)) == ([], []), step
        if step == "vote":
            expect(page.locator(".vote .best b")).to_have_text("3")
        elif step != "end":
            assert max(np.ptp(pixels(view), axis=(0, 1)).max() for view in views(explore)) > 60
        if step == "filter":
            assert number(page.inner_text("#tour .total b")) > 0.1
    assert seen == STEPS[model]
    expect(page.get_by_test_id("map").or_(page.locator("[data-layer=fc1]")).first).to_be_visible()


def test_the_sliding_filters_numbers_are_pytorchs(open_explore, truth, plain):
    explore = open_explore(link="#tour=filter&v=1", reduced_motion="reduce")
    source, window, kernel, result = views(explore)
    weights = plain.conv1.weight[:, 0].numpy()
    channel = np.abs(weights - numbers(kernel)).max(axis=(1, 2)).argmin()
    np.testing.assert_allclose(numbers(kernel), weights[channel], atol=0.006)
    own = truth["conv1"][channel]
    assert marked(result)[:2] == np.unravel_index(own.argmax(), own.shape)
    limit = number(result.locator(".high").inner_text())
    assert np.abs(pixels(result) - colours(own, limit)).max() <= 3

    result.locator("canvas").press("ArrowLeft")
    explore.settle()
    row, column, *_ = marked(result)
    assert (explore.address()["tour"], marked(source)) == ("filter", (row, column, 5, 5))
    patch = truth["input"][0, row : row + 5, column : column + 5]
    np.testing.assert_allclose(numbers(window), patch, atol=0.006)
    shown = number(explore.page.inner_text("#tour .total b"))
    assert shown == pytest.approx(own[row, column], abs=6e-4)

    explore.go(tour="relu")
    before, _window, after = views(explore)
    assert own[marked(before)[:2]] == own.min() < 0
    limit = number(after.locator(".high").inner_text())
    assert np.abs(pixels(after) - colours(truth["relu1"][channel], limit)).max() <= 3


def test_the_map_fills_in_unless_less_motion_is_asked_for(open_explore):
    for motion, is_whole in (("no-preference", False), ("reduce", True)):
        explore = open_explore(link="#tour=pixels&v=1", reduced_motion=motion)
        explore.page.keyboard.press("ArrowRight")
        expect(explore.page.locator("#tour .total b")).not_to_be_empty()
        assert pixels(views(explore)[-1], 4)[..., 3].all() == is_whole


def test_it_is_offered_until_it_has_been_taken_and_keeps_its_place(open_explore):
    explore = open_explore(reduced_motion="reduce")
    page, button = explore.page, explore.page.get_by_test_id("tour")
    expect(button).to_have_class("button main")
    expect(page.locator("#tour")).to_be_hidden()
    button.press("Enter")
    explore.settle()
    for key in ("Enter", "ArrowRight", "PageDown", "PageUp"):
        page.keyboard.press(key)
    assert explore.address()["tour"] == "relu"
    page.select_option("#model", "mlp")
    page.wait_for_url("**/?model=mlp#*")
    expect(page.locator("#tour-title")).to_have_text("ReLU keeps only the matches")
    press(page, "#language")
    expect(page.locator("#tour-title")).to_have_text("ReLU 只留下相符之处")
    page.keyboard.press("Escape")
    expect(page.locator("#tour")).to_be_hidden()
    page.go_back()
    expect(page.locator("#tour")).to_have_attribute("data-step", "relu")
    explore.go(tour="end")
    page.mouse.click(*explore.spot("fc1", 5))
    assert explore.selected() == ("fc1", 5)
    assert "tour" not in explore.address()
    page.reload()
    explore.settle()
    expect(button).to_have_class("button")


def assert_in_sight(page, selector, step):
    """Each is in the window, and nothing lies over the middle of any of its edges."""
    assert set(page.locator(selector).evaluate_all(ARE_IN_SIGHT)) == {True}, (step, selector)


@pytest.mark.parametrize(
    ("model", "language"),
    [("lenet", "en"), ("lenet", "zh"), swept("resnet-mini", "en"), swept("mlp", "zh")],
)
def test_on_any_phone_each_step_is_in_sight_and_can_be_read(open_explore, model, language):
    link = f"?model={model}&lang={language}"
    explore = open_explore(link=link, has_touch=True, is_mobile=True, reduced_motion="reduce")
    page = explore.page
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        for name in take(explore):
            step = (name, width, height)
            assert_in_sight(page, "#tour-title, #tour-words, #tour-next, #tour-close", step)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, step
            if name == "end":
                continue
            assert_in_sight(page, "#pad, #clear, #prediction", step)
            assert_in_sight(page, "#tour-figure :is(.map-view, .total, .vote)", step)
            assert explore.pad.bounding_box()["width"] >= 100, step
            assert overlaps(page) == [], step
            assert [one for one, *_ in scrolling(page) if one != "HTML"] == [], step
            sizes = page.locator("#tour :is(.numbers, .total b, .vote)").evaluate_all(TYPE_SIZES)
            assert min(sizes, default=9) >= 9, step


def test_on_a_short_phone_the_user_draws_during_the_tour(open_explore):
    explore = open_explore(375, 553, link="#tour=vote&v=1", reduced_motion="reduce")
    explore.write("4")
    expect(explore.page.locator(".vote .best b")).to_have_text("4")
    explore.press("Clear")
    expect(explore.page.get_by_text("The pad is empty.")).to_be_in_viewport(ratio=1)
    expect(explore.page.locator("#tour-next")).to_be_in_viewport(ratio=1)


def test_next_stays_under_the_mouse_from_the_first_step_to_the_last(open_explore):
    explore = open_explore(reduced_motion="reduce")
    boxes = [explore.page.locator("#tour-next").bounding_box() for _ in take(explore)]
    assert boxes == [pytest.approx(boxes[0], abs=1)] * len(STEPS["lenet"])


@pytest.mark.parametrize("name", swept_but(students.ALL, "mobile"))
def test_it_is_derived_from_any_small_models_graph(new_page, name):
    module, example = students.made(name)
    model = students.as_model(module, example)
    model.classes = model.classes[: len(students.probabilities(name, module(example)))]
    with running(create_app(Library([model]))) as url:
        explore = Explore(new_page(reduced_motion="reduce"), url)
        seen = []
        for step in take(explore):
            seen.append(step)
            assert all(np.isfinite(pixels(view)).all() for view in views(explore))
            assert not {"NaN", "undefined"} & set(explore.page.inner_text("#tour").split())
            assert "" not in explore.page.locator("#tour .total b").all_inner_texts(), step
    assert seen[:2] + seen[-2:] == ["pixels", "filter", "vote", "end"]


def test_a_pause_keeps_the_half_made_map_and_play_goes_on_from_there(explore):
    explore.go(tour="filter")
    result = views(explore)[-1]
    explore.page.wait_for_function("() => document.querySelector('#tour mark').offsetTop > 20")
    explore.press("Pause")
    explore.settle()
    made = (pixels(result, 4)[..., 3] > 0).sum()
    result.hover()
    explore.settle()
    assert 0 < (pixels(result, 4)[..., 3] > 0).sum() == made < 28 * 28
    explore.press("Play")
    explore.settle()
    assert marked(result)[:2] >= divmod(made - 1, 28)


def test_a_model_without_a_tour_keeps_its_keys(open_explore, photo_weights):
    explore = open_explore(link="?model=resnet18#tour=vote&v=1")
    expect(explore.page.get_by_test_id("tour")).to_be_hidden()
    explore.page.locator("#cursor").press("Enter")
    assert explore.selected()[0] == "conv1"


def test_in_a_frame_the_tour_goes_round(open_explore):
    explore = open_explore(760, 480, link="#tour=vote&embed=1&v=1")
    explore.press("Next")
    assert explore.address()["tour"] == "pixels"


def test_edited_filters_are_shown_beside_their_maps_and_named(open_explore, plain):
    explore = open_explore(reduced_motion="reduce")
    typed = np.linspace(-1, 1, 25).round(2)
    weights = packed([["conv1", 1, typed.tolist()]])
    explore.go(tour="more", off="conv1,2", weights=weights)
    expect(explore.page.locator("#edits")).to_contain_text("conv1[2] is off")
    expect(explore.page.locator("#edits")).to_be_visible()
    filters = {view.inner_text(): pixels(view) for view in views(explore)[::2]}
    expected = {
        "filter 0": plain.conv1.weight[0, 0].numpy(),
        "filter 1, edited": typed.reshape(5, 5),
        "filter 2, off": np.zeros((5, 5)),
    }
    assert plain.conv1.weight.abs().max() < 1
    for name, kernel in expected.items():
        assert np.abs(filters[name] - colours(kernel, 1)).max() <= 3, name


def test_a_max_is_printed_as_the_cell_that_won(open_explore, truth):
    explore = open_explore(link="#tour=pool&v=1", reduced_motion="reduce")
    cells = explore.page.locator("#tour .numbers span").all_inner_texts()
    assert explore.page.inner_text("#tour .total b") == max(cells, key=number)
    expect(explore.page.locator("#tour").get_by_text("Numbers are rounded.")).to_be_visible()
    unit = np.unravel_index(truth["pool1"].argmax(), truth["pool1"].shape)
    explore.go(layer="pool1", unit=",".join(map(str, unit)))
    for printed in (".numbers .winner", ".ledger b"):
        expect(explore.page.locator(printed)).to_have_text(f"{truth['pool1'].max():.3f}")


@pytest.mark.parametrize(
    ("model", "words"), [("lenet", "Summed, with a bias"), ("resnet-mini", "Summed")]
)
def test_a_bias_is_named_only_if_there_is_one(open_explore, model, words):
    explore = open_explore(link=f"?model={model}#tour=filter&v=1", reduced_motion="reduce")
    expect(explore.page.locator("#tour .total span")).to_have_text(words)


def test_mobilenets_tour_shows_its_own_maps_and_counts_from_its_graph(open_explore, pulled):
    model = pulled("mobilenet").load()
    truth = model.read(model.fit_sample(model.samples["cat"])).values
    explore = open_explore(390, 664, link="?model=mobilenet", reduced_motion="reduce")
    page, seen = explore.page, []
    for step in take(explore):
        seen.append(step)
        explore.settle()
        if step != "end":
            assert (overlaps(page), scrolling(page)) == ([], []), step
        if step == "textures":
            pooled = sliding_window_view(truth["layer3.1.relu2"][10, 1:-1, 1:-1], (3, 3))
            top, left = np.unravel_index(pooled.sum((2, 3)).argmax(), pooled.shape[:2])
            piece = truth["input"][:, 8 * top :, 8 * left :][:, :40, :40].transpose(1, 2, 0)
            levels = 255 * (piece * model.input_spec.std + model.input_spec.mean)
            np.testing.assert_allclose(pixels(views(explore)[5])[..., :3], levels, atol=1)
        if step == "vote":
            expect(page.locator(".vote b").first).to_have_text("Egyptian cat")
        if step == "depthwise":
            counts = [112**2 * 32 * 9 * 16, 112**2 * (32 * 9 + 32 * 16)]
            expect(page.locator(".costs b")).to_have_text([f"{count:,}" for count in counts])
            expect(page.locator("#tour-words")).to_contain_text("5.8 times")
    assert seen == ["edges", "textures", "parts", "vote", "depthwise", "end"]
