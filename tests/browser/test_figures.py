"""The lessons' live figures, against SciPy and PyTorch."""

import copy

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from safetensors.torch import load_file
from scipy.signal import correlate2d
from torch.nn import functional

from convscope.experiments import centred
from tests.browser.test_backwards import backward
from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.figures import marked, numbers, pixels
from tests.support.waiting import settle


@pytest.fixture
def open_figure(new_page, server):
    def open_(lesson, name):
        page = new_page(reduced_motion="reduce")
        page.goto(f"{server.url}learn?lesson={lesson}")
        settle(page)
        return page.locator(f"[data-figure={name}]")

    return open_


def views(figure):
    settle(figure.page)
    return figure.locator(".map-view:visible").all()


def slide(figure, **settings):
    for label, value in settings.items():
        figure.get_by_role("slider", name=label).fill(str(value))
    settle(figure.page)


def grey(view):
    return pixels(view)[..., 0] / 255


def test_the_drawing_is_shared_with_explore(new_page, server):
    explore = Explore(new_page(), server.url)
    explore.write("4")
    explore.page.get_by_role("link", name="Learn").click()
    explore.page.wait_for_url("**/learn*")
    expect(explore.prediction).to_have_text("4")
    explore.write("1")
    explore.press("Clear")
    explore.write("2")
    explore.page.locator(".views a").first.click()
    explore.page.wait_for_url("**/?model=mlp#*")
    expect(explore.prediction).to_have_text("2")


def test_three_kernels_make_their_maps_of_one_picture(open_figure, truth):
    figure = open_figure("convolution", "kernels")
    _picture, _, vertical, _, horizontal, _, blur = views(figure)
    edge = np.array([[1, 0, -1]] * 3)
    for view, kernel in ((vertical, edge), (horizontal, edge.T)):
        expected = correlate2d(truth["input"][0], kernel, "same")
        limit = np.ceil(10 * np.abs(expected).max() - 1e-3) / 10
        assert np.abs(pixels(view) - colours(expected, limit)).max() <= 3
    expected = correlate2d(truth["input"][0], np.full((3, 3), 1 / 9), "same")
    np.testing.assert_allclose(grey(blur), expected, atol=0.006)
    figure.get_by_role("switch").check()
    assert min(pixels(views(figure)[2]).shape[:2]) > 200


def test_the_second_throw_is_flipped_and_slid_and_adds_up_as_printed(open_figure):
    figure = open_figure("convolution", "throws")
    for total, chance in enumerate(np.convolve([1, 2, 3, 4], [4, 3, 2, 1]) / 100, start=2):
        slide(figure, Total=total)
        assert figure.locator(".finding").inner_text().endswith(f" = {chance:g}")
        a, b = (
            {round(bar.bounding_box()["x"]): int(bar.inner_text()[-1]) for bar in bars.all()}
            for bars in (figure.locator(".lane").nth(i).locator(".used") for i in (0, 1))
        )
        assert {a[x] + b[x] for x in a | b} == {total}


def test_two_inputs_meet_once_the_receptive_field_spans_them(open_figure):
    figure = open_figure("fields", "meet")
    # They are 12 apart, and each layer reaches half a kernel further to either side.
    for half, layers in ((1, 6), (2, 3), (3, 2)):
        slide(figure, Kernel=half, Layers=layers - 1)
        expect(figure.locator("circle.both")).to_have_count(0)
        slide(figure, Layers=layers)
        expect(figure.locator("circle.both")).to_have_count(1)
        expect(figure).to_contain_text(f"first meet in layer {layers}")


def test_a_blemish_outlasts_max_pooling_and_fades_in_average_pooling(open_figure, truth):
    figure = open_figure("pooling", "blemish")
    views(figure)[0].locator("canvas").press("ArrowRight")
    picture, *rounds = views(figure)
    spoiled = truth["input"].copy()
    spoiled[0][marked(picture)[:2]] = 1
    for pool, own in ((functional.max_pool2d, rounds[:3]), (functional.avg_pool2d, rounds[3:])):
        for done, view in enumerate(own, 1):
            expected = pool(torch.from_numpy(spoiled), 2**done)[0]
            np.testing.assert_allclose(grey(view), expected, atol=0.006)
    left = [view.inner_text().split()[1] for view in rounds]
    assert left == ["100%"] * 3 + ["25%", "6%", "2%"]


def test_the_size_of_the_output_follows_the_sliders(open_figure):
    figure = open_figure("stride", "stride")
    for size, padding, stride in ((5, 2, 3), (2, 0, 1)):
        slide(figure, Kernel=size, Padding=padding, Stride=stride)
        made = functional.conv2d(
            torch.ones(1, 10, 10), torch.ones(1, 1, size, size), None, stride, padding
        )
        assert pixels(views(figure)[-1]).shape[:2] == made.shape[1:]


@torch.no_grad()
def test_a_moved_digit_is_read_as_pytorch_reads_it(open_figure, truth):
    figure = open_figure("sharing", "shift")
    handle = views(figure)[1].locator("canvas")
    side = handle.bounding_box()["width"] / 32
    handle.click(position={"x": 11.5 * side, "y": 13.5 * side})
    moved = functional.pad(torch.from_numpy(truth["input"]), (-5, 5, -3, 3))[None]
    np.testing.assert_allclose(grey(views(figure)[1]), moved[0, 0], atol=0.006)
    weights = load_file(centred.FILE)
    answers = figure.locator(".answers .total").all()
    for answer, (name, build) in zip(answers, centred.BUILDS.items(), strict=True):
        module = build()
        module.load_state_dict({key: weights[f"{name}/{key}"] for key in module.state_dict()})
        sure, label = module(moved).softmax(1)[0].max(0)
        *_, shown, share = answer.inner_text().split()
        assert int(shown) == label
        assert number(share.strip(">%")) == pytest.approx(100 * float(sure), abs=0.11)


def test_a_residual_block_is_its_input_its_correction_and_their_sum(open_figure, client):
    figure = open_figure("history", "residual")
    slide(figure, Map=4)
    reply = client.post("/api/v1/models/resnet-mini/activations", json={"sample": "mnist-0"})
    layers = {one["name"]: np.array(one["values"]) for one in reply.json()["layers"]}
    x, correction = layers["relu1"][4], layers["block1.bn2"][4]
    for view, expected in zip(views(figure), (x, correction, x + correction), strict=True):
        limit = number(view.locator(".high").inner_text())
        assert np.abs(pixels(view) - colours(expected, limit)).max() <= 3


def test_a_scribble_goes_to_the_pad_and_adding_to_its_scores_changes_no_probability(open_figure):
    figure = open_figure("scribble", "scores")
    figure.page.get_by_role("button", name="A house").click()
    settle(figure.page)
    promised = figure.page.locator(".scribbles figcaption").nth(1).inner_text().split()
    label, score, share = figure.locator(".best").inner_text().split()
    assert label == promised[0]
    assert number(share.strip(">%")) == pytest.approx(number(promised[1].strip(">%")), abs=0.11)
    slide(figure, Add=-7)
    _label, lower, same = figure.locator(".best").inner_text().split()
    assert (number(lower), same) == (pytest.approx(number(score) - 7), share)


def test_the_gradient_figures_are_autograds(open_figure, plain, truth):
    learner = copy.deepcopy(plain).requires_grad_()
    loss, grads = backward(learner, truth["input"], 9)
    figure = open_figure("loss", "loss")
    slide(figure, really=9)
    np.testing.assert_allclose(numbers(views(figure)[2])[0], grads["fc3"], atol=0.006)
    assert number(figure.locator(".finding").inner_text().split()[-1]) == pytest.approx(loss, 0.05)

    figure = open_figure("backpropagation", "shared")
    slide(figure, really=9, Filter=1)
    expected = learner.conv1.weight.grad[1, 0].numpy()
    np.testing.assert_allclose(numbers(views(figure)[3]), expected, rtol=0.01, atol=0.006)
    assert number(figure.locator(".finding").inner_text().split()[-1][:-1]) == pytest.approx(
        expected[2, 2], abs=6e-4
    )

    figure = figure.page.locator("[data-figure=flipped]")
    slide(figure, really=9, Filter=1)
    part = functional.conv_transpose2d(torch.tensor(grads["conv1"][1:2]), plain.conv1.weight[1:2])
    assert number(figure.locator(".total b").inner_text()) == pytest.approx(
        part.max().item(), abs=6e-4
    )


def test_one_step_at_each_rate_is_pytorchs(open_figure, plain, truth, model):
    digits = {sample.label: sample for sample in reversed(model.samples.values())}
    firsts = [model.fit_sample(digits[label]).tensor for label in model.classes]
    figure = open_figure("loss", "descent")
    for place, rate in ((0, 0), (5, 0.01), (7, 0.1)):
        learner = copy.deepcopy(plain).requires_grad_()
        backward(learner, truth["input"], 9)
        torch.optim.SGD(learner.parameters(), rate).step()
        slide(figure, really=9, Rate=place)
        scores = map(number, figure.locator(".bar.signed + span").all_inner_texts())
        expected = learner(torch.tensor(truth["input"])[None])[0].tolist()
        np.testing.assert_allclose(list(scores), expected, atol=0.051)
        right = (learner(torch.tensor(np.stack(firsts))).argmax(1) == torch.arange(10)).sum()
        assert f"{right} of 10" in figure.inner_text()


def test_a_figure_says_why_it_has_not_loaded_and_comes_once_it_can(new_page, server):
    page = new_page(reduced_motion="reduce")
    page.route("**/photos/cat.jpg", lambda route: route.abort())
    page.goto(f"{server.url}learn?lesson=history")
    figure = page.locator("[data-figure=reach]")
    expect(figure.get_by_role("alert")).to_have_text("The server is not answering.")
    page.unroute("**/photos/cat.jpg")
    expect(figure.locator("canvas")).to_have_count(2)
    expect(figure.get_by_role("alert")).to_be_hidden()


def test_play_steps_a_slider_to_its_end_unless_the_reader_moves_it(open_figure):
    figure = open_figure("pooling", "blemish")
    play, slider = figure.get_by_role("button", name="Play"), figure.get_by_role("slider")
    play.click()
    expect(slider).not_to_have_value("3")
    slide(figure, Rounds=1)
    expect(play).to_be_visible()
    expect(slider).to_have_value("1")
    play.click()
    expect(slider).to_have_value("3")
    expect(play).to_be_visible()
