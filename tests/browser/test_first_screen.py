"""What Explore shows at first, and where the rest waits."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import draw, on_screen
from tests.support.drivers.explore import RECORD, Explore
from tests.support.drivers.navigation import open_tools, press
from tests.support.handwriting import line
from tests.support.sweeps import swept

STAGES = ["Find edges", "Keep the strongest", "Find shapes", "Keep the strongest"]
STAGES += ["Weigh the evidence"]
INNER = ["conv1", "pool1", "conv2", "pool2", "fc1", "fc2"]
CONTROLS = """() => [...document.querySelectorAll("a, button, input, select, summary, #pad")]
  .filter((one) => one.checkVisibility() && !one.closest(".heading"))
  .map((one) => one.id || one.value)"""
# Whether its first and its last line of pixels are on the screen, and under nothing else.
IS_UNCOVERED = """(one) => {
  const { left, top, right, bottom } = one.getBoundingClientRect();
  const x = (left + right) / 2;
  return [top + 1, bottom - 1].every((y) => document.elementFromPoint(x, y) === one);
}"""
# With the clock in the test's hands, the digit is drawn as far as the test says.
CLOCK = "window.time = 0; performance.now = () => time"


def drawn_layers(explore):
    explore.settle()
    views = explore.page.locator("layer-view:visible").all()
    return [view.get_attribute("data-layer") for view in views]


@pytest.mark.parametrize(
    ("size", "locale"),
    [
        ((1440, 860), "en"),
        ((1280, 720), "en"),
        ((390, 664), "en"),
        swept((1280, 720), "zh-CN"),
        swept((390, 664), "zh-CN"),
    ],
)
def test_the_pad_every_stage_and_the_answer_share_one_screen(open_explore, size, locale):
    explore = open_explore(*size, locale=locale, has_touch=size[0] < 640)
    page = explore.page
    assert drawn_layers(explore) == INNER
    titles = page.locator("#layers .stage-title")
    expect(titles).to_have_count(len(STAGES))
    if locale == "en":
        expect(titles).to_have_text(STAGES)
    for part in page.locator("#pad, layer-view:visible canvas, #prediction").all():
        expect(part).to_be_in_viewport(ratio=1)
        assert part.evaluate(IS_UNCOVERED)
    controls = page.evaluate(CONTROLS)
    assert len(controls) <= 18 + controls.count("pad"), controls
    expect(page.locator(".legend:visible")).to_have_count(0)
    layers = page.locator("#layers").bounding_box()
    assert layers["width"] * layers["height"] > 0.45 * size[0] * size[1]


def test_the_answer_stands_in_its_own_row_and_a_class_opens_its_working(explore):
    page = explore.page
    above, below = (page.locator(f".bars [data-class='{i}']").bounding_box() for i in (6, 8))
    answer = explore.prediction.bounding_box()
    assert above["y"] < answer["y"] < below["y"]
    assert answer["x"] > page.locator("[data-layer=fc2]").bounding_box()["x"]
    page.click(".bars [data-class='2']")
    assert explore.selected() == ("softmax", 2)
    assert drawn_layers(explore) == [*INNER, "fc3", "softmax"]
    explore.go(layer="conv1", unit="0,9,9")
    assert drawn_layers(explore) == ["input", *INNER]


def test_details_bring_the_legends_and_deep_kernels_and_go_into_the_link(explore):
    press(explore.page, "#details")
    assert drawn_layers(explore) == ["input", *INNER, "fc3", "softmax"]
    expect(explore.page.locator("layer-view .legend:visible")).to_have_count(11)
    assert explore.address()["details"] == "1"
    assert (
        explore.page.eval_on_selector("[data-layer=conv2]", "(v) => v.block.kernels.length") == 96
    )
    explore.page.go_back()
    assert drawn_layers(explore) == INNER


def test_beside_the_inspector_a_pointed_unit_has_its_name_and_value_in_full(explore, truth):
    explore.go(layer="conv2", unit="6,4,5")
    explore.page.mouse.move(*explore.spot("conv2", 15 * 100 + 9 * 10 + 9))
    caption = explore.page.locator("#caption")
    expect(caption.locator(".text")).to_have_text("map 15, row 9, column 9")
    shown = float(caption.locator(".value").inner_text().replace("−", "-"))
    assert shown == pytest.approx(truth["conv2"][15, 9, 9], abs=1e-3)
    frame = caption.bounding_box()
    for part in caption.locator("> *").all():
        box = part.bounding_box()
        assert box["x"] + box["width"] <= frame["x"] + frame["width"] + 1
        assert part.evaluate("(one) => one.scrollWidth <= one.clientWidth + 1")


def test_example_goes_through_the_samples_and_a_hidden_eraser_is_put_away(explore):
    open_tools(explore.page)
    explore.press("Example")
    expect(explore.prediction).to_have_text("2")
    explore.choose("Eraser")
    explore.page.click("#more")
    draw(explore.page, line((140, 60), (140, 220)))
    expect(explore.prediction).to_have_text("1")
    open_tools(explore.page)
    explore.page.reload()
    expect(explore.page.locator("#undo")).to_be_visible()


def test_a_digit_draws_itself_once(new_page, server):
    explore = Explore(new_page(is_first_visit=True), server.url)
    page = explore.page
    lengths = "paintings.map(({ scene }) => scene.strokes[0].points.length)"
    drawn = page.evaluate(lengths)
    assert drawn == sorted(drawn)
    assert drawn[0] < drawn[-1]
    expect(explore.prediction).to_have_text("3")
    assert explore.address() == {}
    page.reload()
    explore.settle()
    assert set(page.evaluate(lengths)) == {drawn[-1]}
    # It is not the user's work, so the pen replaces it.
    explore.write("1")
    assert len(explore.strokes()) == 1
    expect(explore.prediction).to_have_text("1")
    page.go_back()
    expect(explore.prediction).to_have_text("3")
    page.keyboard.press("Control+z")
    expect(explore.prediction).to_have_text("1")


def test_the_digit_yields_to_the_first_touch(new_page, server):
    page = new_page(is_first_visit=True)
    page.add_init_script(RECORD + CLOCK)
    page.goto(server.url)
    page.wait_for_function("() => paintings.length > 0")
    page.evaluate("time = 900")
    page.wait_for_function("() => paintings.at(-1).scene.strokes[0].points.length > 20")
    start, end = on_screen(page, [(140, 60), (140, 220)])
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()
    page.evaluate("time = 5000; settled()")
    (stroke,) = page.evaluate("paintings.at(-1).scene.strokes")
    assert stroke["points"][0] == pytest.approx([140, 60], abs=1.5)
    expect(page.get_by_test_id("prediction")).to_have_text("1")


def test_with_reduced_motion_the_digit_is_whole_and_a_link_has_none(new_page, server):
    explore = Explore(new_page(is_first_visit=True, reduced_motion="reduce"), server.url + "#v=1")
    expect(explore.prediction).to_have_text("7")
    explore = Explore(new_page(is_first_visit=True, reduced_motion="reduce"), server.url)
    assert set(explore.page.evaluate("paintings.map((one) => one.prediction.label)")) == {"3"}
