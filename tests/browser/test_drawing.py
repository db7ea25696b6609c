import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import draw, on_screen
from tests.support.api import ink_box
from tests.support.drivers.explore import colours
from tests.support.drivers.navigation import open_tools
from tests.support.handwriting import PATHS, line
from tests.support.sweeps import swept
from tests.support.waiting import hold, wait_for


def test_the_page_opens_with_a_sample_already_read(explore, lenet):
    expect(explore.prediction).to_have_text("7")
    np.testing.assert_allclose(explore.input(), lenet.input({"sample": "mnist-0"}), atol=0.005)


@pytest.mark.sweep
def test_each_digit_drawn_with_the_mouse_is_read(explore):
    for label in PATHS:
        explore.page.get_by_test_id("clear").click()
        expect(explore.prediction).to_be_empty()
        for path in PATHS[label]:
            draw(explore.page, [*path[:-1:2], path[-1]])
        expect(explore.prediction).to_have_text(label)


def test_the_prediction_follows_the_pen_before_it_lifts(explore):
    draw(explore.page, line((160, 226), (200, 60)), lift=False)
    expect(explore.prediction).to_have_text("1")
    before = explore.cells("conv2")
    for point in on_screen(explore.page, line((200, 60), (70, 62))):
        explore.page.mouse.move(*point)
    expect(explore.prediction).to_have_text("7")
    assert (explore.cells("conv2") != before).mean() > 0.5


@pytest.mark.parametrize(
    ("size", "ratio", "theme"), [((1280, 720), 1, "light"), ((390, 844), 2.625, "dark")]
)
def test_painted_pixels_are_the_apis_values(open_explore, lenet, size, ratio, theme):
    explore = open_explore(*size, device_scale_factor=ratio, color_scheme=theme)
    explore.unfold()
    draw(explore.page, PATHS["2"][0], lift=False)
    drawing = {"strokes": explore.strokes()}
    served = lenet.layers(drawing)
    np.testing.assert_allclose(explore.input(), served.pop("input")[0], atol=0.005)
    for name, values in served.items():
        limit = explore.limit(name)
        assert np.abs(values).max() <= limit * 1.0001
        painted = explore.cells(name).reshape(-1, 3)[: values.size]
        np.testing.assert_allclose(
            painted, colours(values.ravel(), limit, theme), atol=6, err_msg=name
        )
        if values.ndim == 3:
            assert explore.cells(name).shape[:3] == values.shape
    for name in ("conv1", "conv2"):
        kernels = lenet.weights(name)[0].reshape(-1, 5, 5)
        expected = colours(kernels, explore.limit(name, "weights"), theme)
        np.testing.assert_allclose(explore.cells(name, "kernels"), expected, atol=6)


def test_the_bars_are_the_probabilities(explore, lenet):
    draw(explore.page, line((90, 140), (190, 140), (150, 100)))
    expected = lenet.predict({"strokes": explore.strokes()})["probabilities"]
    explore.show_details()
    open_tools(explore.page)
    measure = (
        "(bars) => bars.map((i) => i.getBoundingClientRect().width / i.parentNode.offsetWidth)"
    )
    assert explore.page.locator(".bars i").evaluate_all(measure) == pytest.approx(
        expected, abs=0.01
    )
    shown = [
        float(text.strip(">%")) for text in explore.page.locator(".bars .share").all_inner_texts()
    ]
    assert shown == pytest.approx(np.multiply(expected, 100), abs=0.11)


@pytest.mark.parametrize(("ratio", "zoom"), [swept(1, 1), (1.25, 1), swept(3, 1), (2, 1.4)])
def test_ink_lands_under_the_pointer(open_explore, ratio, zoom):
    explore = open_explore(800, 700, device_scale_factor=ratio)
    explore.page.evaluate(f"document.body.style.zoom = {zoom}; scrollTo(0, 300)")
    explore.settle()
    draw(explore.page, [(60, 190), (200, 190)])
    np.testing.assert_allclose(explore.strokes()[0]["points"], [(60, 190), (200, 190)], atol=1.2)
    white = explore.pad_pixels()[8:-8, 8:-8].min(axis=2) / 255
    assert ink_box(white, 0.6) == pytest.approx((180 - 8, 50 - 8, 20, 160), abs=2)


def test_a_finger_draws_and_a_resting_palm_does_not(open_explore):
    explore = open_explore(390, 844, device_scale_factor=3, has_touch=True, is_mobile=True)
    explore.show_details()
    explore.page.evaluate("scrollTo(0, 700)")
    send = explore.page.context.new_cdp_session(explore.page).send
    first, *rest = [{"x": x, "y": y, "id": 0} for x, y in on_screen(explore.page, PATHS["3"][0])]
    palm = first | {"x": first["x"] + 120, "id": 1}
    send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [first]})
    send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [first, palm]})
    for point in rest:
        send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point, palm]})
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(explore.prediction).to_have_text("3")
    assert len(explore.strokes()) == 1
    assert explore.page.evaluate("scrollY") == 700


def test_a_browser_without_raw_or_coalesced_moves_draws(explore):
    """Such as any browser that reaches the server over plain HTTP."""
    explore.page.evaluate("""() => {
      addEventListener("pointerrawupdate", (event) => event.stopPropagation(), true);
      delete PointerEvent.prototype.getCoalescedEvents;
    }""")
    draw(explore.page, PATHS["3"][0])
    expect(explore.prediction).to_have_text("3")


def test_a_stylus_draws(explore):
    send = explore.page.context.new_cdp_session(explore.page).send
    points = on_screen(explore.page, PATHS["6"][0])
    kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 2), "mouseReleased"]
    for kind, (x, y) in zip(kinds, points, strict=True):
        event = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen", "force": 0.5}
        send("Input.dispatchMouseEvent", event | {"buttons": int(kind != "mouseReleased")})
    expect(explore.prediction).to_have_text("6")


def test_the_frame_on_the_pad_is_what_the_network_gets(explore):
    draw(explore.page, (np.array(PATHS["0"][0]) * 0.5 + (60, 50)).tolist())
    scale, _, _, _, left, top = explore.placements()[-1]
    open_tools(explore.page)
    explore.settle()
    pixels = explore.pad_pixels()[8:-8, 8:-8]  # The pad's own border has the frame's colour.
    frame = np.add(ink_box((pixels[..., 1] - pixels[..., 0]) / 255, 0.15), (8, 8, 0, 0))
    assert frame == pytest.approx((-top / scale, -left / scale, 32 / scale, 32 / scale), abs=3)


def test_centring_can_be_turned_off(explore, lenet):
    draw(explore.page, (np.array(PATHS["7"][0]) * 0.4).tolist())
    centred = explore.input()
    open_tools(explore.page)
    explore.page.get_by_role("switch").uncheck()
    plain = lenet.input({"strokes": explore.strokes(), "fit": "none"})
    np.testing.assert_allclose(explore.input(), plain, atol=0.005)
    assert not plain[14:].any()
    explore.page.get_by_role("switch").check()
    np.testing.assert_array_equal(explore.input(), centred)


def test_the_frame_holds_still_while_erasing_and_undo_brings_the_ink_back(explore):
    explore.write("7")
    whole, placement = explore.input(), explore.placements()[-1]
    explore.choose("Eraser")
    draw(explore.page, line((60, 215), (220, 215), (220, 190), (60, 190)))
    assert explore.input().sum() < 0.9 * whole.sum()
    assert {tuple(held) for held in explore.placements()} == {tuple(placement)}
    explore.press("Undo")
    np.testing.assert_array_equal(explore.input(), whole)


def test_the_frame_glides_to_a_distant_new_stroke(explore, lenet):
    draw(explore.page, line((40, 40), (60, 90)))
    start = explore.placements()[-1]
    # However slow the machine is, each painting now takes 25 ms.
    explore.page.evaluate("() => { performance.now = () => 1e6 + 25 * paintings.length }")
    draw(explore.page, [(240, 240)])
    goal = lenet.predict({"strokes": explore.strokes()})["placement"]
    scales = [start[0], *(placement[0] for placement in explore.placements())]
    assert scales[-1] == goal[0] < start[0] / 2
    assert np.abs(np.diff(scales)).max() < (start[0] - goal[0]) / 2


def test_clear_is_blank_and_can_be_undone_by_keyboard(explore):
    explore.write("5")
    explore.choose("Eraser")
    explore.press("Clear")
    expect(explore.prediction).to_be_empty()
    expect(explore.page.locator("#confidence")).to_have_text("No ink")
    expect(explore.page.get_by_role("radio", name="Pen")).to_be_checked()
    assert not explore.input().any()
    explore.page.keyboard.press("Control+z")
    expect(explore.prediction).to_have_text("5")


def test_the_last_input_wins_with_one_request_in_flight(served, lenet):
    held = hold(served.page, "**/activations*")
    served.write("8")
    served.press("Clear")
    served.write("2")
    assert len(held) == 1
    assert served.pad_pixels()[222, 180].min() > 200, "the ink must not wait for the server"
    held[0].continue_()
    wait_for(served.page, held, 2)
    served.page.unroute_all()
    expect(served.prediction).to_have_text("2")
    np.testing.assert_allclose(
        served.input(), lenet.input({"strokes": served.strokes()}), atol=0.005
    )


def test_a_phone_can_clear_the_pad_far_down_the_page(phone):
    phone.show_details()
    phone.write("4")
    expect(phone.prediction).to_have_text("4")
    phone.page.evaluate("scrollTo(0, 600)")
    box = phone.page.get_by_test_id("clear").bounding_box()  # A locator's own tap may scroll.
    phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert phone.strokes() == []
    phone.write("7")
    expect(phone.prediction).to_have_text("7")
    assert phone.page.evaluate("scrollY") == 600
