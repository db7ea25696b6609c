"""A link shows what it holds, and never overwrites the user's own work."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_editing import FILTER
from tests.support.drivers.navigation import follow, open_tools, switch_to, visit
from tests.support.drivers.playground import Playground
from tests.support.handwriting import drawn, saved
from tests.support.waiting import settle

ZIGZAG = "a:has-text('The zigzag, on the pad')"


def go(page, *selectors):
    for selector in selectors:
        follow(page, selector)
        settle(page)


def test_a_lessons_example_can_be_played_and_answered_beside_a_typed_problem(new_page, site):
    play = Playground(new_page(), f"{site.url}playground")
    page = play.page
    play.type("Input", 0, 0, "42")
    visit(page, f"{site.url}learn?lesson=convolution")
    go(page, "a:has-text('An edge detector, by hand')")
    example = play.texts("Input")
    assert example[0][0] != "42"
    page.click("#play")
    play.switch("Hide the answers")
    play.type("Output", 0, 0, "3")
    page.reload()
    assert (play.texts("Input"), play.texts("Output")[0][0]) == (example, "3")
    assert len(list(play.examples("convolution"))) > 1
    play.choose("pooling")
    play.choose("convolution")
    go(page, "#to-learn", "#to-playground")
    assert play.texts("Input")[0][0] == "42"


def test_a_pasted_problem_becomes_the_users_own_only_when_it_is_changed(new_page, server):
    friend = Playground(new_page(), f"{server.url}playground")
    friend.type("Input", 0, 0, "5")
    play = Playground(new_page(), f"{server.url}playground")
    page = play.page
    play.type("Input", 0, 0, "42")
    page.goto(friend.page.url)
    assert play.texts("Input")[0][0] == "5"
    go(page, "#to-learn", "#to-playground")
    assert play.texts("Input")[0][0] == "42"
    visit(page, friend.page.url)
    play.type("Input", 0, 1, "6")
    play.type("Input", 0, 0, "7")
    page.go_back()
    play.settle()
    go(page, "#to-learn", "#to-playground")
    assert play.texts("Input")[0][:2] == ["5", "6"]


@pytest.mark.exported
def test_a_lessons_zigzag_goes_to_another_model_and_leaves_the_drawing(explore, site):
    page = explore.page
    explore.write("4")
    own = explore.strokes()
    visit(page, f"{site.url}learn?lesson=scribble")
    page.locator("[data-strokes]").first.click()
    page.click("#present")
    page.click("#present")
    settle(page)
    page.reload()
    settle(page)
    go(page, ZIGZAG)
    zigzag = explore.strokes()
    assert len(zigzag[0]["points"]) == 7
    open_tools(page)
    page.uncheck("#centring")
    switch_to(page, "mlp")
    assert explore.strokes() == zigzag
    page.reload()
    assert explore.strokes() == zigzag
    go(page, "#to-playground", "#to-explore")
    assert explore.strokes() == own
    expect(page.locator("#centring")).to_be_checked()


def test_undo_brings_back_what_a_link_covers_even_after_drawing_on_it(explore, server):
    page = explore.page
    explore.upload(saved(drawn("5")))
    expect(explore.prediction).to_have_text("5")
    visit(page, f"{server.url}learn?lesson=scribble")
    go(page, ZIGZAG)
    explore.press("Clear")
    for _ in range(2):
        explore.press("Undo")
    assert explore.address()["upload"] == "1"
    go(page, "#to-playground", "#to-explore")
    expect(explore.prediction).to_have_text("5")


def test_a_pasted_link_outlasts_a_reload_and_leaves_the_drawing(explore):
    explore.write("4")
    explore.go(sample="mnist-1")
    explore.page.reload()
    expect(explore.prediction).to_have_text("2")
    go(explore.page, "#to-playground", "#to-explore")
    expect(explore.prediction).to_have_text("4")


def test_a_drawing_that_back_has_taken_away_does_not_return(explore):
    explore.write("7")
    explore.settle()
    for _ in explore.strokes():
        explore.page.go_back()
    assert explore.strokes() == []
    go(explore.page, "#to-playground", "#to-explore")
    assert explore.strokes() == []


@pytest.mark.sweep
def test_edits_that_links_replace_stay_away_until_they_are_asked_for(open_explore, site):
    explore = open_explore(link=FILTER)
    page, aside = explore.page, explore.page.locator("#aside")
    explore.press("Switch off")
    explore.settle()
    for fields in ("sample=mnist-1", "off=conv1,0", "sample=mnist-1"):
        visit(page, f"{site.url}?model=lenet#{fields}&v=1")
        go(page, "#to-playground", "#to-explore")
        assert explore.address().get("off") == ("conv1,0" if "off" in fields else None)
        expect(aside).to_be_visible()
    explore.press("Bring them back")
    assert explore.address()["off"] == "conv1,2"
    go(page, "#to-playground", "#to-explore")
    assert explore.address()["off"] == "conv1,2"
    expect(aside).to_be_hidden()


def test_undo_brings_back_edits_that_a_pasted_link_has_replaced(open_explore):
    explore = open_explore(link=FILTER)
    aside = explore.page.locator("#aside")
    explore.press("Switch off")
    explore.settle()
    explore.go(off="conv1,0")
    explore.page.click("#present")
    expect(aside).to_be_hidden()
    explore.page.click("#present")
    expect(aside).to_be_visible()
    explore.press("Undo")
    assert explore.address()["off"] == "conv1,2"
    expect(aside).to_be_hidden()


def test_steps_are_set_aside_by_a_link_and_not_by_back(open_explore, server):
    explore = open_explore(link="#label=3&v=1")
    page, aside = explore.page, explore.page.locator("#aside")
    for count in (1, 2):
        explore.press("Take one step")
        expect(page.locator("#edits")).to_contain_text(f"Steps taken: {count}")
        explore.settle()
    page.go_back()
    expect(page.locator("#edits")).to_contain_text("Steps taken: 1")
    expect(aside).to_be_hidden()
    visit(page, f"{server.url}#label=5&v=1")
    expect(page.locator("#edits")).to_be_hidden()
    explore.press("Bring them back")
    expect(page.locator("#edits")).to_contain_text("Steps taken: 1")
    explore.settle()
    explore.go(layer="conv1")
    explore.press("Discard them")
    page.reload()
    explore.settle()
    expect(aside).to_be_hidden()
