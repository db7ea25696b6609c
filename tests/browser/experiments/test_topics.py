"""Each experiment shows what PyTorch says, follows its controls, and travels in a link."""

import re

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from torch.nn import functional

from convscope.experiments import records
from convscope.pictures.png import png
from convscope.web.pages.contents import TOPICS
from tests.support import plain as bare
from tests.support.drivers.experiments import Experiments, cells, pixels
from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.navigation import press, visit, withhold_weights


def shifted(x, dx, dy):
    return functional.pad(torch.tensor(x), (dx, -dx, dy, -dy))[None, None]


def test_dragging_moves_the_digit_for_all_three_networks(open_topic, lenet):
    move = open_topic("move")
    page, still = move.page, lenet.input({"sample": "mnist-0"})
    box = page.locator("#handle").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(
        box["x"] + 50 + 6 * box["width"] / 32, box["y"] + 100 - 7 * box["width"] / 32, steps=5
    )
    page.mouse.up()
    move.settle()
    assert move.address() == {"dx": "6", "dy": "-7", "sample": "mnist-0", "v": "1"}
    x = shifted(still, 6, -7)
    np.testing.assert_allclose(pixels(page.locator("#handle"))[..., 0] / 255, x[0, 0], atol=0.004)
    grid = torch.cat([shifted(still, dx, dy) for dy in range(-7, 8) for dx in range(-7, 8)])
    for model, network in bare.DIGIT_MODELS.items():
        column, weights = page.locator(f"[data-model={model}]"), bare.stored(model)
        expect(column.locator(".answer b")).to_have_text(str(network(weights, x).argmax().item()))
        read = network(weights, grid).argmax(1).tolist()
        shown = column.locator(".shift-map > *").all_text_contents()
        assert shown == ["" if label == 7 else str(label) for label in read]
        expect(column.locator(".summary")).to_have_text(f"Reads 7 at {read.count(7)} of 225 shifts")

    page.locator("[data-model=mlp] .shift-map > *").nth(7 * 15 + 9).click()  # Two to the right.
    expect(page.locator("[data-model=mlp] .shift-map > *").nth(7 * 15 + 9)).to_have_class("here")
    move.press("Show the layers")
    misfits = page.locator("[data-model=lenet] tbody td:last-child")
    expect(misfits).to_have_text(["0%", "0%", "0%", re.compile("^[1-9]")])
    press(page, "#exactly summary")
    page.locator("#rotate").fill("90")
    expect(misfits).to_have_text([re.compile("^[1-9]")] * 4)
    page.reload()
    expect(page.locator("#rotate-value")).to_have_text("90°")
    expect(page.locator("#rotate")).to_be_visible()
    move.press("Put it back")
    expect(misfits).to_have_text(["0%"] * 4)


def test_a_phone_shows_all_three_answers_and_marks_a_wrong_one(new_page, server):
    move = Experiments(new_page(390, 664), f"{server.url}experiments#dx=6&dy=-7&v=1")
    page = move.page
    expect(page.locator("#handle")).to_be_in_viewport(ratio=1)
    for model in bare.DIGIT_MODELS:
        answer = page.locator(f"[data-model={model}] .answer")
        expect(answer).to_contain_text("%")
        expect(answer).to_be_in_viewport(ratio=1)
    colour = "(answer) => [answer.firstChild.textContent == '7', getComputedStyle(answer).color]"
    looks = {tuple(answer.evaluate(colour)) for answer in page.locator(".answer").all()}
    assert len({right for right, _ in looks}) == len({css for _, css in looks}) == len(looks) == 2
    move.press("Show the layers")
    page.locator("[data-model=resnet-mini] table").scroll_into_view_if_needed()
    expect(page.locator("#handle")).to_be_in_viewport()
    move.press("Clear")
    expect(page.locator("[data-model=lenet] tbody td:last-child")).to_have_text(["–"] * 4)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_topic_opens_on_its_sentence_and_its_figure(new_page, server, topic):
    page = new_page(390, 664, has_touch=True)
    withhold_weights(page)  # The server does the long work much sooner.
    visit(page, f"{server.url}experiments?topic={topic}")
    figure = page.get_by_test_id("figure")
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    expect(figure.locator("[data-picture]:visible").first).to_be_in_viewport(ratio=0.8)
    for width, height in ((1280, 720), (1440, 860)):
        page.set_viewport_size({"width": width, "height": height})
        expect(figure).to_be_in_viewport(ratio=1)
    expect(page.locator(".topic table:visible, .sliders:visible")).to_have_count(0)


def test_presenting_goes_along_from_page_to_page(explore):
    page = explore.page
    explore.press("Present")
    for name in ("Playground", "Experiments", "Explore"):
        with page.expect_navigation():
            page.get_by_label("Pages").get_by_role("link", name=name).click()
        expect(page.locator("#present")).to_have_attribute("aria-pressed", "true")


@pytest.mark.exported
def test_why_paints_each_methods_map_and_follows_the_menus(open_topic, lenet):
    why = open_topic("why")
    page = why.page
    expect(page.locator("#question")).to_have_text("Why 3 and not 8?")
    page.select_option("#versus", "5")
    expect(page.locator("#question")).to_have_text("Why 3 and not 5?")
    why.settle()
    for panel, query in {
        "gradcam": {"aligned": True},
        "integrated": {"method": "integrated-gradients"},
        "erasing": {"method": "occlusion"},
        "inking": {"method": "occlusion", "fill": 1},
    }.items():
        reply = lenet.post("attribution", {"sample": "mnist-173"}, target=3, versus=5, **query)
        press(page, f"#{panel} summary")
        limit = number(page.inner_text(f"#{panel} .high"))
        expected = colours(np.array(reply.json()["values"]), limit)
        assert np.abs(cells(page.locator(f"#{panel} canvas"), 32) - expected).max() < 4, panel
    total, change, _baseline = map(
        number, re.findall(r"−?\d+\.\d+", page.inner_text("#integrated .finding"))
    )
    assert total == pytest.approx(change, rel=0.006)
    assert why.address() == {"versus": "5", "sample": "mnist-173", "v": "1"}
    why.press("Clear")
    expect(page.locator("#question")).to_have_text("Draw something to ask about")
    why.write("4")
    expect(page.locator("#question")).to_have_text("Why 4 and not 5?")
    page.select_option("#model", "mlp")
    expect(page.locator("#gradcam")).to_contain_text("this model has none")
    expect(page.locator("#question")).to_contain_text("Why 4")


def test_a_frame_keeps_the_question_that_its_maps_answer(open_topic):
    page = open_topic("why", 760, 480, link="#embed=1&v=1").page
    expect(page.locator("#question")).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("figure")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".opener:visible, #topics:visible")).to_have_count(0)


def test_an_empty_map_is_labelled_empty(open_topic):
    why = open_topic("why", link="&model=resnet-mini#target=8&versus=7&sample=mnist-0&v=1")
    expect(why.page.locator("#gradcam b:visible")).to_have_text("Empty")
    expect(why.page.locator("#gradcam .finding")).to_contain_text("This map is empty")
    why.settle()
    expect(why.page.locator("#erasing b")).to_be_hidden()


def test_a_photos_long_work_shows_progress_and_can_be_stopped(open_topic, photo_weights):
    why = open_topic("why", link="&model=resnet18")
    page = why.page
    expect(page.locator("#gradcam .finding")).to_contain_text("layer4.1.relu2", timeout=60_000)
    page.wait_for_function("() => document.querySelector('progress').value > 0.26")
    with page.expect_event("requestfailed"):
        why.press("Stop")
    expect(page.locator("#progress")).to_contain_text("Stopped.")
    expect(page.locator("#inking")).to_have_attribute("aria-busy", "true")
    why.press("Run again")
    expect(page.locator("progress")).to_be_visible()
    page.fill("#target-search", "Espresso")
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_contain_text("Why espresso and not Egyptian cat?")


@pytest.mark.exported
def test_scrubbing_shows_each_snapshot_and_a_cell_opens_its_mistakes(open_topic, lenet):
    train = open_topic("train")
    page, heights = train.page, []
    x = torch.tensor(lenet.input({"sample": "mnist-0"}))[None, None]
    # The slider passes over the first steps, in which nothing shows.
    for place, step in ((0, 0), (5, 363)):
        weights = bare.stored("lenet", f"snapshots/step-{step}")
        page.locator("#snapshot").fill(str(place))
        shares = bare.lenet(weights, x).softmax(1)
        expect(page.locator("#confidence")).to_have_text(f"{shares.max():.1%}")
        expect(train.prediction).to_have_text(str(shares.argmax().item()))
        shelf = page.locator("[data-layer=conv1]")
        limits = [number(text) for text in shelf.locator(".high").all_inner_texts()]
        maps = functional.conv2d(x, weights["conv1.weight"], weights["conv1.bias"])
        for part, values, limit in zip(
            ("kernels", "maps"), (weights["conv1.weight"][4, 0], maps[0, 4]), limits, strict=True
        ):
            painted = pixels(shelf.locator(f".{part} canvas").nth(4))
            assert np.abs(painted - colours(values.numpy(), limit)).max() < 4
        heights.append(float(page.get_attribute("#loss .marker", "cy")))
    assert heights[0] < heights[1]
    train.settle()
    press(page, "#errors summary")
    result = lenet.post("accuracy", {}, step=step).json()
    shown = [int(text or 0) for text in page.locator("#confusion tbody td").all_inner_texts()]
    assert shown == np.ravel(result["confusion"]).tolist()
    own = [one["sample"] for one in result["misread"] if (one["label"], one["read"]) == ("9", "4")]
    train.press(f"9 read as 4: {len(own)}")
    expect(page.locator("#misread button")).to_have_count(len(own))
    page.locator("#misread button").last.click()
    expect(train.prediction).to_have_text("4")
    assert train.address() == {"step": str(step), "sample": own[-1], "v": "1"}
    train.press("Play")
    expect(page.locator("#step")).to_contain_text("Step 27,920")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_go_deeper_plots_every_recorded_run(open_topic):
    page = open_topic("deeper").page
    press(page, "#results summary")
    for norm, name in ((True, "With batch norm"), (False, "Without batch norm")):
        page.get_by_role("radio", name=name, exact=True).check()
        runs = [run for run in records.depth().runs if run.batch_norm == norm]
        for shown, chart, values in (
            ("Loss", "loss", [run.losses for run in runs]),
            ("First gradients", "gradient", [np.log(run.first_gradients) for run in runs]),
            ("Last gradients", "gradient", [np.log(run.last_gradients) for run in runs]),
        ):
            page.get_by_role("radio", name=shown, exact=True).check()
            expect(page.locator(f"#{chart} .run:visible")).to_have_count(len(runs))
            lines = page.locator(f"#{chart} .run").evaluate_all(
                "(lines) => lines.map((line) => [...line.points].map((point) => point.y))"
            )
            assert np.corrcoef(np.concatenate(lines), np.concatenate(values))[0, 1] < -0.9999
        final = np.mean([run.losses[-1] for run in runs if run.network == "plain"])
        expect(page.get_by_role("row", name="Deep, plain")).to_contain_text(f"{final:.2f}")


def test_the_drawing_goes_along_from_explore_through_every_topic_and_back(explore, lenet):
    page = explore.page
    explore.write("4")
    strokes = explore.address()["strokes"]
    page.get_by_role("link", name="Experiments").click()
    for name, topic in (("Go deeper", "deeper"), ("Break it", "break")):
        expect(page.get_by_test_id("prediction")).to_have_text("4")
        page.get_by_role("link", name=name).click()
        page.wait_for_url(f"**topic={topic}*")
    correct = lenet.post("accuracy", {"edits": [{"layer": "conv1", "filter": 3, "off": True}]})
    share = f"{correct.json()['correct'] / 1000:.1%}"
    expect(page.locator("#filters .accuracy").nth(3)).to_have_text(share, timeout=60_000)
    page.get_by_role("link", name="Without filter 3").click()
    expect(page.locator("#accuracy")).to_contain_text(share, timeout=60_000)
    assert explore.address().items() >= {"strokes": strokes, "off": "conv1,3"}.items()


@pytest.mark.exported
def test_an_upload_outlasts_a_change_of_topic_and_of_language(new_page, site, model):
    explore = Explore(new_page(), site.url)
    explore.upload(png(model.samples["mnist-1"].pixels))
    expect(explore.prediction).to_have_text("2")
    explore.page.get_by_role("link", name="Experiments").click()
    explore.page.wait_for_url(re.compile("/experiments"))
    expect(explore.prediction).to_have_text("2")
    press(explore.page, "#language")
    expect(explore.page.locator("html")).to_have_attribute("lang", "zh-Hans")
    expect(explore.prediction).to_have_text("2")
    expect(explore.notice).to_be_hidden()
    assert "lang=" not in explore.page.url


@pytest.mark.parametrize(
    ("topic", "fields", "named"),
    [
        ("move", "dx=99&scale=x", "dx, scale"),
        ("why", "target=12", "target"),
        ("train", "step=5", "step"),
    ],
)
def test_an_unknown_step_class_or_shift_in_a_link_is_named(open_topic, topic, fields, named):
    expect(open_topic(topic, link=f"#{fields}&v=1").notice).to_contain_text(f"({named})")


def test_an_unknown_topic_or_an_unsuited_model_is_said(new_page, server):
    train = Experiments(new_page(), f"{server.url}experiments?topic=train&model=mlp")
    expect(train.page.locator(".notice", has_text="cannot use the model Dense")).to_be_visible()
    page = Experiments(new_page(), f"{server.url}experiments?topic=<b>").page
    expect(page.locator(".topic .notice")).to_contain_text("no such experiment")


def test_the_switch_keeps_the_view_and_is_remembered(open_topic, server):
    page = open_topic("move", link="#dx=3&v=1").page
    press(page, "#language")
    expect(page.locator("#put-back")).to_have_text(re.compile("[\u4e00-\u9fff]"))
    expect(page.locator("#dx")).to_have_value("3")
    page.goto(f"{server.url}learn?lesson=fields")
    expect(page.locator("h1")).to_contain_text("感受野")
    press(page, "#language")
    expect(page.locator("h1")).to_contain_text("Receptive fields")
