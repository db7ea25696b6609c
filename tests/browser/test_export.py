"""What only an export does. A sweep also runs the tests that are marked `exported` against it."""

import re
import shutil

import pytest
import torch
from playwright.sync_api import expect

from benchmarks.harness import draw
from convscope.export.site import export as write_export
from convscope.web.pages.networks import network_file
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.library import with_built_ins
from convscope.zoo.model import Model
from tests.browser.test_lessons import VIEWS, assert_opens
from tests.support import students
from tests.support.api import likeness
from tests.support.drivers.explore import Explore
from tests.support.drivers.navigation import press
from tests.support.drivers.playground import Playground
from tests.support.drivers.train import QUICK, Train
from tests.support.handwriting import PATHS, drawn, photo, saved
from tests.support.hosting import PREFIX, static_host
from tests.support.sweeps import swept
from tests.support.waiting import hold

COMMAND = "convscope serve"


@pytest.mark.parametrize("lesson", ["dense", swept("sharing"), swept("loss"), swept("history")])
def test_a_lessons_links_open_their_views(new_page, export, lesson):
    page = new_page()
    for index, view in enumerate(VIEWS[lesson]):
        page.goto(f"{export.url}learn/{'' if lesson == 'dense' else f'{lesson}.html'}")
        page.locator(".views a").nth(index).click()
        assert_opens(page, view)


def test_the_digits_to_train_on_and_the_snapshots_are_there(new_page, export):
    train = Train(new_page(), f"{export.url}train{QUICK}")
    train.press("One batch")
    expect(train.seen).to_have_text("32")
    train.page.goto(f"{export.url}experiments?topic=train#step=0&v=1")
    assert_opens(train.page, VIEWS["features"][0])


def test_the_language_follows_the_browser_until_another_is_chosen(new_page, export):
    page = Explore(new_page(locale="zh-TW"), f"{export.url}?model=mlp#sample=mnist-1&v=1").page
    assert page.url.startswith(f"{export.url}zh/model-mlp.html")
    expect(page.get_by_test_id("prediction")).to_have_text("2")
    press(page, "#language")
    expect(page.locator(":root:lang(en) [data-testid=prediction]")).to_have_text("2")
    page.goto(f"{export.url}learn?lesson=pooling")
    expect(page.locator("h1")).to_have_text("Pooling")
    page.goto(f"{export.url}zh/learn/pooling.html")
    expect(page.locator("h1")).to_have_text("池化")


def test_what_needs_the_server_says_so_with_the_command(new_page, export):
    explore = Explore(new_page(), f"{export.url}?model=resnet18")
    page = explore.page
    expect(page.locator("#unrouted")).to_contain_text(COMMAND)
    page.click("#unrouted button")
    expect(page.locator("#unrouted")).to_be_hidden()
    page.select_option("#model", "resnet18")
    expect(explore.notice).to_have_text(f"ResNet-18 is not in this copy. To use it, run: {COMMAND}")
    explore.upload(saved(photo(PATHS["4"]), "JPEG"), "desk.jpg")
    expect(explore.notice).to_contain_text(re.compile(f"desk.jpg.*{COMMAND}"))
    explore.upload(b"no picture", "notes.png")
    expect(explore.notice).to_contain_text("cannot read that as a picture")
    expect(explore.prediction).to_have_text("7")
    explore.press("Share")
    expect(page.locator("#sharing[open]")).to_contain_text(COMMAND)
    assert page.input_value("#link").startswith(export.url)
    for path in ("docs", "learn?lesson=features"):
        page.goto(export.url + path)
        expect(page.locator("main")).to_contain_text(COMMAND)
    play = Playground(page, f"{export.url}playground/")
    play.paste("Kernel", "[[1, 2], [3, 4]]")
    assert play.values("Kernel") == [[1, 2], [3, 4]]
    play.paste("Kernel", r"\begin{bmatrix} 5 & 6 \end{bmatrix}")
    expect(page.locator("#text-problem")).to_contain_text(COMMAND)


def test_clean_pictures_are_read_much_as_the_server_reads_them(new_page, export, lenet):
    explore = Explore(new_page(), export.url)
    for label, picture, format in [
        ("2", drawn("2"), "PNG"),
        ("5", drawn("5", "white", "black", pen=0.01), "PNG"),
        ("3", drawn("3", "blue", "ivory", size=(1800, 1200), centre=(0.3, 0.5)), "JPEG"),
        ("4", drawn("4", "black", (0, 0, 0, 0), "RGBA"), "PNG"),
        ("8", drawn("8", "white", (0, 0, 0, 0), "RGBA"), "WEBP"),
    ]:
        explore.upload(saved(picture, format))
        expect(explore.prediction).to_have_text(label)
        assert likeness(explore.input(), lenet.input(saved(picture, format))) > 0.97, label


def test_the_first_maps_show_before_the_weights_come(new_page, export):
    page = new_page()
    held = hold(page, "**/data/lenet/*")
    page.goto(export.url)
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    assert page.locator("layer-view:not([hidden]) canvas.waiting").count() == 0
    draw(page, PATHS["3"][0])
    expect(page.locator("main.stale #notice")).to_contain_text("Loading the network")
    held[0].continue_()
    expect(page.locator("main:not(.stale) #prediction")).to_have_text("3")
    expect(page.locator("#notice")).to_be_hidden()


@pytest.mark.sweep
def test_back_after_a_change_of_language_keeps_the_links_working(new_page, export):
    explore = Explore(new_page(), export.url)
    page = explore.page
    explore.write("4")
    explore.settle()
    press(page, "#language")
    expect(page.locator(":root:lang(zh) #prediction")).to_have_text("4")
    page.go_back()
    explore.settle()
    page.click("#to-playground")
    expect(page.locator(":root:lang(zh) #scene input").first).to_be_visible()


def test_stale_weights_give_a_message_and_no_maps(new_page, export, model):
    page = new_page()
    page.route("**/data/lenet/*", lambda route: route.fulfill(body=network_file(model, 0).packed))
    explore = Explore(page, export.url)
    explore.write("3")
    expect(explore.notice).to_contain_text("out of date")
    assert (page.locator("main.stale").count(), explore.prediction.inner_text()) == (1, "7")
    page.unroute_all()
    explore.press("Clear")
    explore.write("3")
    expect(explore.prediction).to_have_text("3")


def test_after_one_visit_every_page_works_offline(new_page, export_root):
    page = new_page(service_workers="allow")
    with static_host(export_root) as host:
        explore = Explore(page, host.url)
        page.wait_for_function("() => navigator.serviceWorker.controller", timeout=90_000)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto(f"{host.url}?model=resnet-mini&lang=zh")
    expect(explore.prediction).to_have_text("7")
    explore.write("4")
    expect(explore.prediction).to_have_text("4")
    page.goto(f"{host.url}experiments?topic=why&lang=en")
    expect(page.locator("#integrated")).to_contain_text("The pixels sum to")
    play = Playground(page, f"{host.url}playground#tab=picture&example=sharpen&v=1")
    expect(play.page.locator("#cell-value, #working").last).not_to_be_empty()
    expect(page.locator(".notice:visible")).to_have_count(0)


def test_fashion_mnist_is_kept_for_offline_use_only_once_it_is_used(new_page, export_root):
    page = new_page(service_workers="allow")
    kept = """async () => {
      const requests = await (await caches.open((await caches.keys())[0])).keys();
      return requests.filter(({ url }) => url.includes("fashion")).length;
    }"""
    with static_host(export_root) as host:
        Train(page, f"{host.url}train/{QUICK}").press("One batch")
        page.wait_for_function("() => navigator.serviceWorker.controller", timeout=90_000)
        assert page.evaluate(kept) == 0
        train = Train(page, f"{host.url}train/?again#data=fashion")
        assert page.evaluate(kept) == 1
        train.press("One batch")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    train.reload()
    train.press("One batch")
    expect(train.seen).to_have_text("64")
    expect(page.locator(".notice:visible")).to_have_count(0)


@pytest.mark.sweep
def test_a_newer_export_replaces_the_offline_copy(new_page, export_root, tmp_path):
    page, root = new_page(service_workers="allow"), tmp_path / "host"
    shutil.copytree(export_root, root)
    with static_host(root) as host:
        Explore(page, host.url)
        page.wait_for_function("() => navigator.serviceWorker.controller", timeout=90_000)
        index = root / PREFIX[1:] / "index.html"
        index.write_text(index.read_text("utf-8").replace("<title>", "<title>New "), "utf-8")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        assert page.title().startswith("New")


def test_a_page_that_is_opened_from_the_disk_says_how_to_serve_it(new_page, export_root):
    page = new_page(service_workers="block")
    page.goto((export_root / PREFIX[1:] / "index.html").as_uri())
    expect(page.locator("#from-disk")).to_be_visible()


@pytest.mark.sweep
def test_a_students_colour_model(new_page, tmp_path):
    module, example = students.made("cifar")
    spec = InputSpec((3, 32, 32), "crop", (0.5,), (0.25,))
    model = Model(
        "custom", "Cifar", students.as_model(module, example).network(), spec, "abcdefghij"
    )
    write_export(with_built_ins(model), tmp_path / PREFIX[1:])
    with static_host(tmp_path) as host:
        explore = Explore(new_page(service_workers="block"), host.url)
        explore.press("Sample coffee")
        explore.go(sample="coffee", layer="fc2", unit=3)
        with torch.no_grad():
            scores = module(
                torch.from_numpy(model.fit_sample(model.samples["coffee"]).tensor)[None]
            )
        assert explore.value() == pytest.approx(scores[0, 3].item(), abs=6e-4)
        explore.go(layer="conv1", unit="1,0,0", show="filter")
        expect(explore.page.locator(".patches button")).to_have_count(9)
        explore.upload(model.samples["coffee"].jpeg, "coffee.jpg")
        assert explore.address()["upload"] == "1"
        explore.page.click("#to-experiments")
        expect(explore.page.locator("#erasing")).to_contain_text("With a square")
        expect(explore.page.locator("[href*=deeper]")).to_have_count(0)
        explore.page.goto(f"{host.url}experiments?topic=deeper&model=custom")
        expect(explore.page.locator(".notice", has_text="cannot use the model")).to_be_visible()
