"""The user's work belongs to the tab, and outlasts a change of page, model or language."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, draw
from tests.support.drivers.playground import Playground
from tests.support.handwriting import drawn, saved
from tests.support.waiting import settle

RELEASED = [
    line
    for file in sorted((ROOT / "tests/released").glob("links-*.jsonl"))
    for line in file.read_text("utf-8").splitlines()
]
LAST_PAINTED = """() => {
  const { scene, fit, edits } = paintings.at(-1);
  return { upload: scene.picture?.upload, strokes: scene.strokes, fit, edits };
}"""


def painted(explore, label):
    explore.page.wait_for_function("() => paintings.length")
    expect(explore.prediction).to_have_text(label)
    return explore.page.evaluate(LAST_PAINTED)


def until_painted(explore, condition):
    explore.page.wait_for_function(f"() => paintings.at(-1)?.{condition}")


def follow(page, selector):
    with page.expect_event("load"):
        page.click(selector)


def switch_to(page, model):
    with page.expect_event("load"):
        page.select_option("#model", model)


def tour(explore, label, expected):
    """Through every page, model and language, coming back to LeNet after each."""
    page = explore.page
    for model in ("mlp", "resnet-mini", "resnet18"):
        switch_to(page, model)
        page.wait_for_function("() => paintings.length")
        if model != "resnet18":
            assert page.evaluate(LAST_PAINTED) == expected | {"edits": None}
        switch_to(page, "lenet")
        assert painted(explore, label) == expected, model
    for name in ("learn", "playground", "api", "experiments"):
        follow(page, f"#to-{name}")
        for topic in ("break", "why", "train", "deeper") * (name == "experiments"):
            expect(explore.prediction).to_have_text(label)
            follow(page, f".topics [href*={topic}]")
        follow(page, "#to-explore")
        assert painted(explore, label) == expected, name
    for _language in ("zh", "en"):
        follow(page, "#language")
        assert painted(explore, label) == expected
    page.reload()
    assert painted(explore, label) == expected
    follow(page, "#to-learn")
    page.go_back()
    assert painted(explore, label) == expected
    expect(explore.notice).to_be_hidden()


def test_a_drawing_an_upload_and_an_edit_go_everywhere(open_explore, photo_weights):
    explore = open_explore(link="#layer=conv1&unit=2,9,9&show=filter&v=1")
    explore.write("4")
    explore.press("Switch off")
    until_painted(explore, "edits")
    tour(explore, "4", painted(explore, "4"))

    explore.upload(saved(drawn("7", "white", "black")))
    expect(explore.prediction).to_have_text("7")
    explore.choose("Eraser")
    draw(explore.page, [(60, 250), (80, 250)])
    explore.page.uncheck("#centring")
    until_painted(explore, "fit === 'none'")
    expected = painted(explore, "7")
    assert all(expected.values())
    tour(explore, "7", expected)


def test_a_link_with_its_own_input_wins_and_a_plain_one_loses_nothing(explore, server):
    page = explore.page
    explore.write("4")
    follow(page, "#to-learn")
    page.goto(f"{server.url}?model=lenet#sample=mnist-1&v=1")
    expect(explore.prediction).to_have_text("2")
    follow(page, "#to-learn")
    follow(page, "#to-explore")
    expect(explore.prediction).to_have_text("4")


@pytest.mark.exported
def test_explore_opens_again_with_the_last_model(explore):
    switch_to(explore.page, "mlp")
    expect(explore.prediction).to_have_text("7")
    follow(explore.page, "#to-playground")
    follow(explore.page, "#to-explore")
    expect(explore.page.locator("#model")).to_have_value("mlp")


def test_undo_keeps_the_eraser(explore):
    explore.choose("Eraser")
    draw(explore.page, [(100, 100), (140, 140)])
    explore.press("Undo")
    expect(explore.page.locator("#eraser")).to_be_checked()


@pytest.mark.exported
def test_why_keeps_its_classes_for_another_model(open_explore):
    page = open_explore(link="experiments?topic=why").page
    page.select_option("#target", "5")
    page.select_option("#versus", "none")
    switch_to(page, "mlp")
    expect(page.locator("#question")).to_have_text("Why 5?")


@pytest.mark.exported
def test_two_tabs_and_their_answers_outlast_a_reload_and_back(new_page, site):
    play = Playground(new_page(), f"{site.url}playground")
    page = play.page

    def assert_kept():
        play.settle()
        page.check("[name=tab][value=convolution]")
        assert play.texts("Input")[0][0] == "7"
        assert play.texts("Output")[1][2] == "2,5"
        page.check("[name=tab][value=pooling]")
        page.wait_for_selector("[data-tab=pooling]")
        assert (play.texts("Input")[1][1], play.texts("Max")[0][0]) == ("42", "3")

    play.type("Input", 0, 0, "7")
    play.switch("Hide the answers")
    play.type("Output", 1, 2, "2,5")
    page.check("[name=tab][value=pooling]")
    page.wait_for_selector("[data-tab=pooling]")
    play.type("Max", 0, 0, "3")
    play.cell("Input", 1, 1).click()
    page.keyboard.type("42")
    page.reload()  # Before the address has caught up.
    assert_kept()
    follow(page, "#to-learn")
    page.go_back()
    assert_kept()
    follow(page, "#to-explore")
    follow(page, "#to-playground")
    assert_kept()
    page.go_back()
    page.wait_for_selector("[data-tab=convolution]")
    assert play.texts("Output")[1][2] == "2,5"


def test_a_lessons_answer_outlasts_a_reload(new_page, server):
    page = new_page()
    page.goto(f"{server.url}learn?lesson=stride")
    page.fill("#answer", "16")
    page.reload()
    expect(page.locator("#answer")).to_have_value("16")


def test_slow_work_goes_on_by_itself_after_a_network_cut(open_served):
    explore = open_served(link="#layer=conv1&unit=2,9,9&show=filter&off=conv1,0&v=1")
    page, accuracy = explore.page, explore.page.locator("#accuracy")
    expect(accuracy).to_contain_text("Reads")
    page.context.set_offline(True)
    explore.press("Switch off")
    expect(accuracy).to_be_hidden()
    page.context.set_offline(False)
    expect(accuracy).to_have_attribute("aria-busy", "false")
    expect(accuracy).to_be_visible()

    follow(page, "#to-experiments")
    done = page.locator(".shift-map[aria-busy=false]")
    expect(done).to_have_count(3)
    page.context.set_offline(True)
    page.fill("#rotate", "20")
    expect(page.locator(".progress-task")).to_contain_text("not answering")
    page.context.set_offline(False)
    expect(done).to_have_count(3)
    expect(explore.notice).to_be_hidden()


@pytest.mark.parametrize("playground", [True, False])
@pytest.mark.exported
def test_released_links_open_with_no_notice(new_page, site, playground):
    page = new_page()
    for case in map(json.loads, RELEASED):
        if case["link"].startswith("/playground") != playground:
            continue
        if site.prefix and re.search(
            "resnet18|lesson=features", case["link"]
        ):  # They need the server.
            continue
        page.goto("about:blank")
        page.goto(site.url + case["link"][1:])
        settle(page)
        if playground:
            Playground(page)
        elif not case["link"].startswith("/learn"):
            expect(page.get_by_test_id("prediction")).not_to_be_empty()
        if "prediction" in case:
            expect(page.get_by_test_id("prediction")).to_have_text(case["prediction"])
        typed = page.locator("#scene input").evaluate_all("(all) => all.map((one) => one.value)")
        assert case.get("typed", "") in "|".join(typed)
        for words in case.get("shows", []):
            expect(page.locator("main")).to_contain_text(words)
        assert page.locator(".notice:visible").all_inner_texts() == [], case["name"]
