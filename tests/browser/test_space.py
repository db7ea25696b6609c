"""The 3D view: its pixels and its picking against PyTorch, its camera, and its cost."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.space import BACKGROUND, front_cells, scene
from tests.support.hosting import run_plainly
from tests.support.sweeps import swept

COUNT_CALLS = """
  window.draws = [];
  const { clear, drawArrays } = WebGL2RenderingContext.prototype;
  Object.assign(WebGL2RenderingContext.prototype, {
    clear(...given) { draws.push(0); clear.apply(this, given); },
    drawArrays(...given) { draws[draws.length - 1]++; drawArrays.apply(this, given); },
  });
"""
NO_WEBGL = """
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
"""


def alone(explore, truth, *layers, **fields):
    hidden = ",".join(name for name in truth if name not in layers)
    explore.go(view="3d", hide=hidden, **{"camera": "0,0,1,0,0"} | fields)


def test_cells_have_their_values_colours_and_follow_the_pen(open_explore, truth, lenet, plain):
    explore = open_explore(1600, 1200)
    alone(explore, truth, "pool1")
    xs, ys = front_cells(explore, (14, 14))
    explore.write("2")
    drawn = run_plainly(plain, lenet.input({"strokes": explore.strokes()}))["pool1"][0]
    assert np.abs(drawn - truth["pool1"][0]).max() > 0.3
    expected = colours(drawn, explore.limit("pool1"), "dark")
    assert np.abs(explore.screen()[np.ix_(ys, xs)] - expected).max() <= 4


@pytest.mark.parametrize("angles", [swept("-25,30"), "150,-40"])
def test_from_any_side_a_bright_cube_is_picked_as_a_unit_of_that_colour(explore, truth, angles):
    alone(explore, truth, "fc3", "pool2", camera=f"{angles},1,0,0")
    screen, found = scene(explore), set()
    table = colours(np.linspace(-1, 1, 255), 1, "dark")
    # Within a cube's front or back, a pixel is the same as its neighbours and is on the scale.
    around = [np.roll(screen, step, axis) for step in (-2, 2) for axis in (0, 1)]
    is_even = np.all([(one == screen).all(axis=2) for one in around], axis=0)
    points = np.argwhere(is_even & (screen.max(axis=2) > 130))
    points = [(y, x) for y, x in points if np.abs(table - screen[y, x]).max(axis=1).min() <= 1]
    for y, x in points[:: len(points) // 12]:
        explore.page.mouse.move(x + 0.5, y + 0.5)
        layer = explore.page.inner_text("#caption b")
        value = number(explore.page.inner_text("#caption .value"))
        assert np.abs(truth[layer] - value).min() < 6e-4
        assert (
            np.abs(colours(np.array([value]), explore.limit(layer), "dark") - screen[y, x]).max()
            <= 4
        )
        found.add((layer, value))
    assert len(found) >= 4


def test_a_units_edges_are_lit_by_contribution_and_its_cone_reaches_the_pad(explore, truth, plain):
    def lit(unit):
        """Red and blue pixels in the gap between the two layers, where only edges run."""
        alone(explore, truth, "relu4", "fc3", layer="fc3", unit=unit)
        screen = scene(explore)
        red, _green, blue = screen[:, gap].transpose(2, 0, 1)
        return (red > blue + 60).sum(), (blue > red + 60).sum()

    alone(explore, truth, "relu4", "fc3", layer="fc3", show="layer")
    is_empty = (np.abs(scene(explore) - BACKGROUND).max(axis=2) < 45).all(axis=0)
    drawn = np.flatnonzero(~is_empty)
    start = drawn[np.diff(drawn).argmax()]
    gap = slice(start + 5, start + np.diff(drawn).max() - 5)
    products = plain.fc3.weight.numpy() * truth["relu4"]
    best, worst = products.sum(axis=1).argmax(), products.sum(axis=1).argmin()
    (for_best, against_best), (for_worst, against_worst) = lit(best), lit(worst)
    assert for_best > against_best
    assert against_worst > for_worst

    explore.go(view="3d", layer="conv2", unit="6,4,5")
    in_3d = explore.page.locator("#pad-field").bounding_box()
    explore.go(layer="conv2", unit="6,4,5")
    assert explore.page.locator("#pad-field").bounding_box() == in_3d


def test_the_camera_glides_to_a_layer_by_key_button_and_label(explore):
    page = explore.page
    page.add_init_script(COUNT_CALLS)
    explore.go(view="3d", camera="-12,33,1,0,0")
    page.reload()
    explore.settle()
    page.evaluate("draws.length = 0")
    page.locator("#model").press("PageDown")
    assert explore.address()["focus"] == "input"
    assert len(page.evaluate("draws")) > 1
    assert set(page.evaluate("draws")) == {4}

    page.emulate_media(reduced_motion="reduce")
    explore.press("pool2")
    assert explore.address()["focus"] == "pool2"
    explore.press("Reset the view (0)")
    assert "focus" not in explore.address()
    label = page.locator(".labels b", has_text="Find edges").bounding_box()
    page.mouse.click(label["x"] + 5, label["y"] + 5)
    assert explore.address()["focus"] == "conv1"


def test_a_filter_slides_through_its_input(open_explore):
    explore = open_explore(link="#view=3d&v=1", reduced_motion="reduce")
    explore.press("Slide a filter")
    expect(explore.page.locator("#slide")).to_have_attribute("aria-pressed", "true")
    expect(explore.page.locator("#axis-2")).not_to_have_value("0")
    explore.press("Slide a filter")
    assert (explore.address()["focus"], explore.selected()[0]) == ("conv1", "conv1")


def test_without_webgl_the_flat_view_stays(new_page, server):
    page = new_page()
    page.add_init_script(NO_WEBGL)
    explore = Explore(page, server.url)
    expect(page.locator("#stage-notice")).to_be_hidden()
    explore.go(view="3d", layer="conv1", unit="3,11,20")
    expect(page.locator("#stage-notice")).to_contain_text("needs WebGL2")
    expect(page.get_by_test_id("map").first).to_be_visible()
    assert "view" not in explore.address()
    assert explore.selected() == ("conv1", 3, 11, 20)


def test_it_comes_back_after_the_graphics_card_was_taken_away(explore):
    explore.go(view="3d", camera="-12,33,1,0,0")
    before = scene(explore)
    explore.page.locator("#space canvas").evaluate("""async (canvas) => {
      const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const next = (type) =>
        new Promise((done) => canvas.addEventListener(type, () => setTimeout(done)));
      await Promise.all([next("webglcontextlost"), control.loseContext()]);
      await Promise.all([next("webglcontextrestored"), control.restoreContext()]);
    }""")
    explore.settle()
    assert (scene(explore) == before).all()


def camera(explore):
    numbers = map(float, explore.address()["camera"].split(","))
    return dict(zip(("yaw", "pitch", "zoom", "x", "y"), numbers, strict=True))


def middle(explore):
    box = explore.page.locator("#space canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, x, y, dx, dy, button="left"):
    page.mouse.move(x, y)
    page.mouse.down(button=button)
    page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up(button=button)


def test_the_mouse_turns_pans_and_zooms_and_a_drag_selects_nothing(explore):
    explore.go(view="3d", camera="0,0,1,0,0")
    page, (x, y) = explore.page, middle(explore)
    before = explore.screen()
    drag(page, x, y, 100, 40)
    assert camera(explore) == {"yaw": 35, "pitch": 14, "zoom": 1, "x": 0, "y": 0}
    assert (explore.screen() != before).any()
    expect(page.locator("#inspector")).to_be_hidden()
    drag(page, x, y, -60, 0, "right")
    assert camera(explore)["x"] < 0
    page.mouse.wheel(0, -300)
    assert camera(explore)["zoom"] > 1.5
    explore.press("Reset the view (0)")
    assert "camera" not in explore.address()


def test_keys_turn_pan_and_zoom(explore):
    explore.go(view="3d", camera="0,0,1,0,0")
    explore.page.focus("#cursor")
    for key in ("d", "w", "Shift+S", "+"):
        explore.page.keyboard.press(key)
    moved = camera(explore)
    assert np.sign([moved[name] for name in ("yaw", "pitch", "x", "y")]).tolist() == [1, -1, 0, 1]
    assert moved["zoom"] == 1.25


def test_one_finger_turns_and_two_zoom_without_scrolling_the_page(phone):
    phone.go(view="3d", camera="0,0,1,0,0")
    phone.page.locator("#space").scroll_into_view_if_needed()
    x, y = middle(phone)
    scrolled = phone.page.evaluate("scrollY")
    send = phone.page.context.new_cdp_session(phone.page).send

    def touch(*moments):
        for i, fingers in enumerate([*moments, []]):
            kind = "touchMove" if i and fingers else "touchStart" if fingers else "touchEnd"
            points = [{"x": x + dx, "y": y + dy, "id": n} for n, (dx, dy) in enumerate(fingers)]
            send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch([(0, 0)], [(20, 30)], [(40, 60)])
    assert camera(phone) == {"yaw": 14, "pitch": 21, "zoom": 1, "x": 0, "y": 0}
    touch([(-30, 0), (30, 0)], [(-60, 0), (60, 0)], [(-90, 0), (90, 0)])
    assert camera(phone)["zoom"] == pytest.approx(3, abs=0.05)
    assert phone.page.evaluate("[scrollY, visualViewport.scale]") == [scrolled, 1]
