"""The user's work belongs to the tab, and outlasts a change of page, model or language."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import draw
from tests.support.drivers.navigation import follow, open_tools, switch_to
from tests.support.drivers.playground import Playground
from tests.support.handwriting import drawn, saved
from tests.support.waiting import settle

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


def tour(explore, label, models, topics):
    """Through these models and topics, and every page and language. The work must stay the same."""
    page, expected = explore.page, painted(explore, label)
    for model in models:
        switch_to(page, model)
        page.wait_for_function("() => paintings.length")
        if model != "resnet18":
            assert page.evaluate(LAST_PAINTED) == expected | {"edits": None}
    switch_to(page, "lenet")
    assert painted(explore, label) == expected
    for name in ("learn", "playground", "api", "experiments"):
        follow(page, f"#to-{name}")
    for topic in topics:
        expect(explore.prediction).to_have_text(label)
        follow(page, f".topics [href*={topic}]")
    for control in ("#to-explore", "#language"):
        follow(page, control)
        assert painted(explore, label) == expected, control
    page.reload()
    assert painted(explore, label) == expected
    follow(page, "#to-learn")
    page.go_back()
    assert painted(explore, label) == expected
    expect(explore.notice).to_be_hidden()


@pytest.fixture
def edited(open_explore):
    explore = open_explore(link="#layer=conv1&unit=2,9,9&show=filter&v=1")
    explore.press("Switch off")
    until_painted(explore, "edits")
    return explore


def test_a_retouched_upload_and_an_edit_go_everywhere(edited, photo_weights):
    edited.upload(saved(drawn("7", "white", "black")))
    until_painted(edited, "scene.picture.upload")
    edited.choose("Eraser")
    draw(edited.page, [(60, 250), (80, 250)])
    open_tools(edited.page)
    edited.page.uncheck("#centring")
    until_painted(edited, "fit === 'none'")
    assert all(painted(edited, "7").values())
    tour(edited, "7", ["mlp", "resnet18"], ["deeper"])


@pytest.mark.sweep
def test_a_drawing_and_an_edit_go_everywhere(edited, photo_weights):
    edited.write("4")
    edited.settle()
    tour(edited, "4", ["mlp", "resnet-mini", "resnet18"], ["break", "why", "train", "deeper"])


def test_a_link_with_its_own_input_wins_and_a_plain_one_loses_nothing(explore, server):
    page = explore.page
    explore.write("4")
    follow(page, "#to-learn")
    page.goto(f"{server.url}?model=lenet#sample=mnist-1&v=1")
    expect(explore.prediction).to_have_text("2")
    follow(page, "#to-learn")
    follow(page, "#to-explore")
    expect(explore.prediction).to_have_text("4")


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


def test_why_keeps_its_classes_for_another_model(open_explore):
    page = open_explore(link="experiments?topic=why").page
    page.select_option("#target", "5")
    page.select_option("#versus", "none")
    switch_to(page, "mlp")
    expect(page.locator("#question")).to_have_text("Why 5?")
    page.select_option("#target", "6")
    settle(page)
    page.go_back()
    expect(page.locator("#question")).to_have_text("Why 5?")
    page.reload()
    expect(page.locator("#question")).to_have_text("Why 5?")


def test_two_tabs_and_their_answers_outlast_a_reload_and_back(new_page, site):
    play = Playground(new_page(), f"{site.url}playground")
    page = play.page

    def assert_kept():
        play.settle()
        play.choose("convolution")
        assert play.texts("Input")[0][0] == "7"
        assert play.texts("Output")[1][2] == "2,5"
        play.choose("pooling")
        page.wait_for_selector("[data-tab=pooling]")
        assert (play.texts("Input")[1][1], play.texts("Max")[0][0]) == ("42", "3")

    play.type("Input", 0, 0, "7")
    play.switch("Hide the answers")
    play.type("Output", 1, 2, "2,5")
    play.choose("pooling")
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
    expect(accuracy).to_contain_text("Accuracy on")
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
    page.click("#exactly summary")
    page.fill("#rotate", "20")
    expect(page.locator(".progress-task")).to_contain_text("not answering")
    page.context.set_offline(False)
    expect(done).to_have_count(3)
    expect(explore.notice).to_be_hidden()
