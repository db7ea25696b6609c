"""The 3D view: its pixels and its picking against PyTorch, its camera, and its cost."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.drivers.explore import Explore, colours, number
from tests.support.drivers.space import BACKGROUND, front_cells, legend_limit, scene
from tests.support.hosting import run_plainly
from tests.support.sweeps import swept

# The page's clock moves only when it draws: by `cost` in full detail, and else by 10 ms.
WATCH_FRAMES = """(cost) => {
  window.drawn = [];
  let time = performance.now();
  performance.now = () => time;
  const { clear } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.clear = function (...given) {
    const isFull = !!this.getParameter(this.FRAMEBUFFER_BINDING);
    drawn.push(isFull ? "full" : "flat");
    time += isFull ? cost : 10;
    clear.apply(this, given);
  };
}"""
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
    alone(explore, truth, "pool1", focus="pool1")
    xs, ys = front_cells(explore, (14, 14))
    explore.write("2")
    drawn = run_plainly(plain, lenet.input({"strokes": explore.strokes()}))["pool1"][0]
    assert np.abs(drawn - truth["pool1"][0]).max() > 0.3
    expected = colours(drawn, legend_limit(explore), "dark")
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
        limit = legend_limit(explore)
        layer = explore.page.inner_text("#caption b")
        value = number(explore.page.inner_text("#caption .value"))
        assert np.abs(truth[layer] - value).min() < 6e-4
        assert np.abs(colours(np.array([value]), limit, "dark") - screen[y, x]).max() <= 4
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
    explore.go(view="3d", camera="-12,33,1,0,0")
    page.evaluate(WATCH_FRAMES, 300)
    page.locator("#model").press("PageDown")
    assert explore.address()["focus"] == "input"
    assert len(page.evaluate("drawn")) > 2

    page.emulate_media(reduced_motion="reduce")
    page.evaluate("drawn.length = 0")
    page.get_by_label("Move the view").click()
    explore.press("Glide to the later layer (])")
    assert explore.address()["focus"] == "conv1"
    assert page.evaluate("drawn") == ["full"]
    expect(page.locator(".labels .layer:visible")).to_have_text(["input1×32×32", "conv16×28×28"])
    explore.press("Reset the view (0)")
    assert "focus" not in explore.address()
    label = page.locator(".labels b", has_text="Find edges").bounding_box()
    page.mouse.click(label["x"] + 5, label["y"] + 5)
    assert explore.address()["focus"] == "conv1"


def test_a_folded_block_opens_by_its_name(open_explore):
    explore = open_explore(link="?model=resnet-mini#view=3d&v=1", reduced_motion="reduce")
    names = explore.page.locator(".labels .layer")
    before = names.count()
    label = names.get_by_text("block1", exact=True).bounding_box()
    explore.page.mouse.click(label["x"] + 5, label["y"] + 5)
    assert "block1" in explore.address()["open"]
    assert names.count() > before


def test_the_legend_says_what_shares_a_scale_and_has_numbers_for_one_layer(explore, truth):
    legend = explore.page.locator("#space .scale")
    for scale, words in (("layer", "Each layer"), ("map", "Each map"), ("network", "One scale")):
        explore.go(view="3d", camera="0,0,1,0,0", scale=scale)
        expect(legend).to_contain_text(words)
    expect(explore.page.locator("#space .answer")).to_have_text(str(truth["fc3"].argmax()))
    explore.go(view="3d", camera="0,0,1,0,0", scale="map", layer="conv2", unit="6,4,5")
    expect(legend).to_contain_text("conv2 map 6")
    assert 1 <= legend_limit(explore) / np.abs(truth["conv2"][6]).max() < 1.1
    explore.page.get_by_test_id("clear").click()
    expect(explore.page.locator("#space .answer")).to_have_count(0)


@pytest.mark.parametrize("size", [(1440, 860), swept((1280, 720)), (390, 664)])
def test_the_network_fills_the_view_with_every_title_in_sight(open_explore, size):
    explore = open_explore(*size, link="#view=3d&v=1", reduced_motion="reduce")
    explore.page.locator("#space").scroll_into_view_if_needed()
    box = explore.page.locator("#space").bounding_box()
    ys, xs = np.nonzero(np.abs(scene(explore) - BACKGROUND).sum(axis=2) > 40)
    assert np.ptp(xs) > 0.65 * box["width"]
    assert np.ptp(ys) > 0.65 * box["height"]
    expect(explore.page.locator(".labels b:visible")).to_have_count(7)


def test_from_any_angle_that_a_link_names_the_network_is_in_sight(explore):
    for angles in ("0,0", "-12,33", "-40,7", "120,-70"):
        explore.go(view="3d", camera=f"{angles},1,0,0")
        box = explore.page.locator("#space").bounding_box()
        ys, xs = np.nonzero(np.abs(scene(explore) - BACKGROUND).sum(axis=2) > 90)
        assert box["x"] + 10 < xs.min() < xs.max() < box["x"] + box["width"] - 10
        assert box["y"] + 10 < ys.min() < ys.max() < box["y"] + box["height"] - 10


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


@pytest.mark.parametrize(("cost", "moving"), [(300, "flat"), swept(10, "full")])
def test_a_slow_machine_drops_detail_while_it_turns_and_not_at_rest(explore, cost, moving):
    explore.page.emulate_media(reduced_motion="reduce")
    explore.go(view="3d", camera="0,0,1,0,0")
    page, (x, y) = explore.page, middle(explore)
    page.evaluate(WATCH_FRAMES, cost)
    # The page has timed its first frames by the true clock. This one outdates those.
    explore.press("Reset the view (0)")
    explore.settle()
    page.mouse.move(x, y)
    page.mouse.down()
    for step in range(1, 7):
        page.mouse.move(x + 10 * step, y)
        page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.up()
    page.mouse.move(0, 0)
    link = explore.address()["camera"]
    *turning, last = page.evaluate("drawn")
    assert (turning[-1], last) == (moving, "full")
    turned = scene(explore)
    page.reload()
    assert explore.address()["camera"] == link
    assert np.abs(scene(explore) - turned).mean() < 0.01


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
