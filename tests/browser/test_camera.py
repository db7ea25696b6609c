"""The camera in Explore, with a recorded video as Chromium's."""

import base64
import io
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import expect
from torch import nn

from benchmarks.harness import RETURNING, launch_chromium
from convscope.network.capture import Network
from convscope.web.app import create_app
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.library import Library, with_built_ins
from convscope.zoo.model import Model
from tests.engine.page import fitted_in_page
from tests.support.camera import camera_flags, digit_frames, photo_frames, record
from tests.support.drivers.explore import Explore
from tests.support.drivers.navigation import open_tools, share_more
from tests.support.hosting import run_plainly, running, static_host
from tests.support.measuring import violations
from tests.support.waiting import hold, wait_for

TRACKS = """if (navigator.mediaDevices) {
  window.tracks = [];
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    window.wanted = wanted;
    const stream = await open(wanted);
    tracks.push(...stream.getTracks());
    return stream;
  };
}"""
STATES = "tracks.map((track) => track.readyState)"
FROZEN = "document.querySelector('#camera-view canvas').toDataURL().split(',')[1]"
GLOW = "document.querySelector('#camera-view .glow').toDataURL().split(',')[1]"
STORED = """async () => {
  const result = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
  const records = [];
  for (const { name } of await indexedDB.databases()) {
    const database = await result(indexedDB.open(name));
    for (const store of database.objectStoreNames)
      records.push(...(await result(database.transaction(store).objectStore(store).getAllKeys())));
    database.close();
  }
  const texts = [localStorage, sessionStorage, history.state, location.href, document.cookie];
  return { records, caches: await caches.keys(), text: JSON.stringify(texts) };
}"""


@pytest.fixture(scope="module")
def filming(browser, tmp_path_factory):
    video = tmp_path_factory.mktemp("camera") / "camera.y4m"
    playwright = SimpleNamespace(chromium=browser.browser_type)
    with launch_chromium(playwright, "--disable-gpu", *camera_flags(video)) as own:
        yield own, video


@pytest.fixture
def before_camera(filming):
    """Gives a page whose camera sees these frames. It must not throw."""
    own, video = filming
    faults = []
    with own.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.add_init_script(RETURNING)
        context.add_init_script(TRACKS)
        context.on("weberror", lambda thrown: faults.append(thrown.error))

        def page_for(seen):
            record(video, seen)
            return context.new_page()

        yield page_for
    assert faults == []


def follow(page, count=3):
    """Waits until so many more frames have been shown."""
    page.evaluate("paintings.length = 0")
    shown = f"() => paintings.filter((one) => one.camera).length >= {count}"
    page.wait_for_function(shown, timeout=90_000)


def go_live(page):
    page.get_by_test_id("camera").click()
    follow(page)


def freeze(explore):
    explore.press("Freeze")
    explore.settle()
    return picture(explore.page, FROZEN)


def picture(page, script):
    return Image.open(io.BytesIO(base64.b64decode(page.evaluate(script))))


def input_for(model, frame):
    [fitted] = fitted_in_page(model, [frame])
    return np.reshape(fitted["values"], model.input_spec.shape).astype(np.float32)


def assert_answers(page, expected):
    found = page.evaluate("paintings.at(-1).prediction.probabilities")
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_a_digit_is_followed_frozen_and_inspected_and_never_leaves_the_page(
    before_camera, server, plain
):
    page, sent = before_camera(digit_frames()), []
    explore = Explore(page, server.url)
    explore.write("1")
    drawn, before = explore.strokes(), page.evaluate(STORED)
    page.context.on("request", lambda one: sent.append(one))
    go_live(page)
    expect(explore.prediction).to_have_text("3")
    expect(page.locator("#camera-caption")).to_have_text("Bright: evidence for 3")
    assert len(set(page.evaluate("paintings.map((one) => String(one.prediction.placement))"))) > 1
    for view in ("Diagram", "3D", "Maps"):
        explore.choose(view)
        follow(page)

    truth = run_plainly(plain, input_for(with_built_ins().find("lenet"), freeze(explore))[0])
    assert page.evaluate(STATES) == ["ended"]
    assert_answers(page, truth["softmax"])
    assert violations(page) == []
    unit = np.unravel_index(truth["conv2"].argmax(), truth["conv2"].shape)
    page.mouse.click(*explore.spot("conv2", truth["conv2"].argmax()))
    assert explore.selected() == ("conv2", *unit)
    assert explore.value() == pytest.approx(truth["conv2"].max(), abs=1e-3)
    expect(page.locator("#camera-caption")).to_have_text(f"Bright: map {unit[0]} of conv2")
    glow = np.asarray(picture(page, GLOW)).astype(int)
    yellow = glow[..., 3] * (glow[..., 0] > 240)
    field, pad = page.locator("#pad-field").bounding_box(), explore.pad.bounding_box()
    row, column = np.unravel_index(yellow.argmax(), yellow.shape)
    for at, start, side in ((column, "x", "width"), (row, "y", "height")):
        middle = (field[start] + field[side] / 2 - pad[start]) / pad[side]
        assert at / len(glow) == pytest.approx(middle, abs=0.03)

    refusal = "A camera frame is never sent or saved."
    explore.press("Open in playground")
    expect(page.locator("#handover")).to_contain_text(refusal)
    explore.press("Backwards")
    explore.press("Take one step")
    expect(page.locator("#backward")).to_contain_text(refusal)
    explore.press("Fool it")
    explore.settle()
    share_more(page)
    expect(page.locator("#share-more")).to_contain_text(refusal)
    page.keyboard.press("Escape")
    explore.press("Backwards")
    go_live(page)
    explore.press("Close the camera")
    assert explore.strokes() == drawn
    assert page.evaluate(STATES) == ["ended", "ended"]

    # The smallest trace of a frame, 32×32 values, would be far more than this.
    after = page.evaluate(STORED)
    assert len(after["text"]) < len(before["text"]) + 400
    assert (after["records"], after["caches"]) == (before["records"], before["caches"])
    assert [one.url for one in sent if one.method != "GET" or len(one.url) > 200] == []

    go_live(page)
    open_tools(page)
    explore.press("Upload this frame")
    expect(page.locator("#camera-view")).to_be_hidden()
    explore.settle()
    assert any(one.method == "POST" and "/input" in one.url for one in sent)
    assert len(page.evaluate(STORED)["records"]) > len(before["records"])


def test_an_own_colour_model_waits_for_its_weights_and_gets_its_own_input(before_camera):
    torch.manual_seed(0)
    module = nn.Sequential(nn.Conv2d(3, 4, 5, 4), nn.ReLU(), nn.Flatten(), nn.Linear(196, 3)).eval()
    spec = InputSpec((3, 32, 32), "crop", (0.2, 0.4, 0.7), (0.3, 0.2, 0.1), 0.8, bgr=True)
    model = Model("lenet", "A test", Network(module, spec.shape), spec, ["a", "b", "c"])
    page, bodies = before_camera(photo_frames("coffee")), []
    with running(create_app(Library([model]))) as url:
        held = hold(page, "**/data/lenet/**")
        page.add_init_script("window.paintings = []")
        page.goto(url)
        expect(page.get_by_test_id("prediction")).not_to_be_empty()
        wait_for(page, held, 1)
        page.on("request", lambda one: one.method == "GET" or bodies.append(one.post_data))
        page.evaluate("addEventListener('painted', ({ detail }) => paintings.push(detail))")
        page.get_by_test_id("camera").click()
        expect(page.get_by_test_id("notice")).to_contain_text("Loading the network")
        held[0].continue_()
        follow(page)
        page.get_by_test_id("camera").click()
        page.evaluate("settled()")
        frame = picture(page, FROZEN)
        assert_answers(page, module(torch.tensor(input_for(model, frame))[None])[0].softmax(0).data)
    assert set(bodies) <= {'{"sample":"cat","fit":"crop"}'}


def test_mobilenet_follows_it_in_an_export_with_no_network(before_camera, export_root, pulled):
    model = pulled("mobilenet").load()
    page = before_camera(photo_frames("cat"))
    with static_host(export_root) as host:
        explore = Explore(page, f"{host.url}?model=mobilenet")
    page.context.set_offline(True)
    go_live(page)
    expect(page.get_by_role("radio", name="Maps", exact=True)).to_be_checked()
    frame = freeze(explore)
    expect(explore.prediction).to_contain_text("cat")
    expect(page.locator("#camera-caption")).to_contain_text("Bright: evidence for")
    tensor = model.input_spec.from_tensor(input_for(model, frame))
    assert_answers(page, model.read(tensor, names=()).prediction.probabilities)


def test_it_stops_when_hidden_unplugged_or_left_and_can_turn_round(before_camera, server):
    page = before_camera(digit_frames(count=2))
    page.add_init_script("""
      if (self.MediaDevices)
        MediaDevices.prototype.enumerateDevices = async () => Array(2).fill({ kind: "videoinput" });
      MediaStreamTrack.prototype.getSettings = () => wanted.video;""")
    explore = Explore(page, server.url)
    go_live(page)
    assert page.evaluate("wanted.video.facingMode") == "environment"
    explore.press("Use the other camera")
    page.wait_for_function("() => tracks.length === 2")
    follow(page)
    assert page.evaluate(f"[wanted.video.facingMode, ...{STATES}]") == ["user", "ended", "live"]

    page.evaluate("""() => {
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      delete document.hidden;
    }""")
    assert page.evaluate(STATES) == ["ended"] * 2
    explore.settle()
    expect(page.get_by_test_id("camera")).to_have_text("Go live")
    expect(explore.prediction).to_have_text("3")

    go_live(page)
    page.evaluate("tracks.at(-1).dispatchEvent(new Event('ended'))")
    explore.settle()
    expect(explore.notice).to_contain_text("The camera was unplugged or switched off.")
    expect(explore.notice.get_by_role("button", name="Choose a photo")).to_be_visible()

    go_live(page)
    expect(explore.notice).to_be_hidden()
    page.evaluate(f"() => addEventListener('pagehide', () => (localStorage.left = {STATES}))")
    page.goto(f"{server.url}healthz")
    assert page.evaluate("localStorage.left").split(",") == ["ended"] * 4


def test_each_failure_has_a_sentence_and_the_photo_chooser(explore):
    page = explore.page
    refusing = "navigator.mediaDevices.getUserMedia = () => Promise.reject({{ name: '{}' }})".format
    plain_http = """for (const [owner, name] of [[window, "isSecureContext"], [navigator,
      "mediaDevices"]]) Object.defineProperty(owner, name, { value: undefined })"""
    for script, words in [
        (refusing("NotAllowedError"), "may not use the camera"),
        (refusing("NotFoundError"), "No camera was found."),
        (refusing("NotReadableError"), "Another program may be using it."),
        (plain_http, "starts with https://"),
    ]:
        page.evaluate(f"() => {{ {script} }}")
        page.get_by_test_id("camera").click()
        expect(explore.notice).to_contain_text(words)
        with page.expect_file_chooser():
            explore.press("Choose a photo")
        expect(explore.prediction).to_have_text("7")


def test_a_model_that_only_the_server_runs_has_none(client, photo_weights):
    assert 'data-testid="camera"' in client.get("/?model=lenet").text
    page = client.get("/?model=resnet18").text
    assert '"model": "resnet18"' in page.replace('":"', '": "')
    assert 'data-testid="camera"' not in page
