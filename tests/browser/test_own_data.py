"""A user's data, run and picture output, in the pages."""

import re

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

import convscope
from benchmarks.shapes import CLASSES, MEAN, STD, Net
from tests.data import rows
from tests.support import own_data
from tests.support.drivers.explore import Explore
from tests.support.drivers.figures import pixels
from tests.support.measuring import assert_fits_and_is_accessible
from tests.support.sweeps import swept
from tests.support.waiting import settle


@pytest.fixture(scope="module")
def url(project):
    folder, net = project
    given = {"data": folder / "val", "checkpoints": folder / "run", "mean": MEAN, "std": STD}
    with convscope.show(net, torch.zeros(3, 32, 32), block=False, **given) as viewer:
        yield viewer.url


def test_from_the_worst_mistake_to_the_unit_behind_it(new_page, url, project):
    inputs, labels = own_data.read(project[0] / "val")
    with torch.no_grad():
        layers = project[1].layers(inputs)
    sure, answers = layers["fc"].softmax(1).max(1)
    worst = int((sure * (answers != labels)).argmax())
    read, truth = int(answers[worst]), CLASSES[labels[worst]]
    terms = layers["relu3"][worst] * project[1].fc.weight[read].detach()

    explore = Explore(new_page(), url)
    page = explore.page
    page.get_by_role("link", name="Open the gallery").click()
    card = page.locator("#gallery li").first
    expect(card).to_contain_text(f"is {truth}")
    card.get_by_role("link", name="Why").click()
    expect(page.locator("#question")).to_have_text(f"Why {CLASSES[read]} and not {truth}?")
    page.go_back()
    card.get_by_role("link", name="Explore").click()
    expect(page.get_by_test_id("prediction")).to_have_text(CLASSES[read])
    page.reload()
    expect(page.locator("#truth")).to_contain_text(f"is labelled {truth}")
    page.locator("#data-note").evaluate("(note) => note.classList.add('notice')")
    expect(page.locator("#truth")).to_be_visible()
    page.locator("#data-note").evaluate("(note) => note.classList.remove('notice')")
    explore.press("Backwards")
    expect(page).to_have_url(re.compile(f"label={labels[worst]}"))
    explore.press("Backwards")
    explore.settle()
    explore.go(sample=f"data-{worst}", layer="fc", unit=read)
    explore.panel.locator(".product").first.click()
    expect(page.locator("#inspector-name")).to_have_text("relu3")
    explore.settle()
    assert explore.value() == pytest.approx(layers["relu3"][worst, terms.argmax()].item(), abs=1e-3)
    expect(page.locator(".notice:visible")).to_have_count(0)


def test_the_gallery_is_filtered_and_paged_through_reload_and_back(new_page, url):
    page = new_page()
    page.goto(f"{url}experiments?topic=data")
    expect(page.locator("#range")).to_have_text("1–48 of 120")
    expect(page.locator("#dead summary")).to_have_text("Dead filters: an ordinary share")
    page.click("#later")
    expect(page.locator("#range")).to_have_text("49–96 of 120")
    settle(page)
    cell = page.get_by_role("button", name="square read as circle")
    count = int(cell.inner_text())
    cell.click()
    settle(page)
    page.reload()
    expect(page.locator("#gallery li")).to_have_count(count)
    expect(cell).to_have_attribute("aria-pressed", "true")
    page.locator("#gallery button").first.click()
    expect(page.get_by_test_id("prediction")).to_have_text("circle")
    settle(page)
    page.go_back()
    page.go_back()
    expect(page.locator("#range")).to_have_text("49–96 of 120")


def test_dead_filters_are_marked_and_an_edit_is_scored_on_the_data(new_page, url):
    explore = Explore(new_page(), url)
    page = explore.page
    with convscope.Client(url) as client:
        health = client.health("relu2")
    badge = page.locator('[data-layer="conv2"] .faulty')
    expect(badge).to_have_text(f"{len(health['dead'])} dead")
    badge.click()
    expect(page.locator(".health")).to_contain_text("It is dead")
    alive = next(i for i, own in enumerate(health["favourites"]) if own)
    explore.go(layer="conv2", unit=f"{alive},0,0", show="filter")
    expect(page.locator(".health")).to_contain_text(
        f"most to: {CLASSES[health['favourites'][alive][0]]}"
    )
    page.locator(".patches button").first.click()
    expect(page).to_have_url(re.compile("sample=data-"))
    explore.go(layer="conv2", unit=f"{alive},0,0", show="filter")
    explore.press("Switch off")
    expect(page.locator("#accuracy")).to_contain_text("on your 120 pictures")


def test_two_checkpoints_are_compared(new_page, url, project):
    inputs, labels = own_data.read(project[0] / "val")
    right = {}
    for step in (9, 30):
        net = Net()
        net.load_state_dict(torch.load(project[0] / f"run/net2_step{step}.pt"))
        right[step] = net(inputs).argmax(1) == labels
    page = new_page()
    page.goto(f"{url}experiments?topic=train&model=custom")
    expect(page.locator("#step")).to_contain_text(f"accuracy {right[30].float().mean():.1%}")
    page.select_option("#base", "9")
    page.locator("#moved button", has_text="conv2").click()
    settle(page)
    page.reload()
    expect(page.locator("#won h3")).to_have_text(f"Won: {(right[30] & ~right[9]).sum()}")
    expect(page.locator("#changed-about")).to_contain_text("conv2")
    expect(page.locator("#changed canvas.tile")).to_have_count(18)
    page.locator("#snapshot").fill("1")
    expect(page.locator("#won h3")).to_have_text("Won: 0")


def test_the_page_waits_and_grows_with_the_run(new_page, workdir):
    net, _flags = rows.built()

    def save(step):
        net.head.bias[1] += 1
        torch.save(net.state_dict(), f"epoch{step}.pt")
        return f"Step {step}: loss {torch.nn.functional.cross_entropy(net(rows.X), rows.Y):.3f}"

    given = {"data": (rows.X, rows.Y), "checkpoints": "."}
    with convscope.show(net, block=False, **given) as viewer:
        page = new_page()
        page.goto(f"{viewer.url}experiments?topic=train")
        expect(page.locator("#waiting")).to_be_visible()
        expect(page.locator(".shelf .maps canvas").first).to_be_visible()
        assert_fits_and_is_accessible(page)
        first = save(1)
        expect(page.locator("#step")).to_contain_text(first)
        expect(page.locator("#waiting")).to_have_count(0)
        expect(page.locator("#step")).to_contain_text(save(2))
        page.locator("#snapshot").fill("0")
        explore = Explore(new_page(), viewer.url)
        (workdir / "epoch1.pt").unlink()
        third = save(3)
        expect(page.locator("#base option")).to_have_count(3)
        expect(page.locator("#step")).to_contain_text(first)
        expect(page).to_have_url(re.compile("step=1"))
        page.click("#follow")
        expect(page.locator("#step")).to_contain_text(third)
        expect(page.locator(".scrubber small")).to_have_text("epoch3.pt")

        expect(explore.notice).to_contain_text("newer weights")
        with explore.page.expect_request(re.compile("/activations")) as asked:
            explore.page.locator("#samples button").last.click()
        assert "step=2" in asked.value.url


def test_a_checkpoint_of_nan_shows_nothing_of_the_step_before(new_page, workdir):
    net = Net()
    torch.save(net.state_dict(), "1.pt")
    torch.save({key: one * torch.nan for key, one in net.state_dict().items()}, "0.pt")
    with convscope.show(net, torch.rand(3, 32, 32), checkpoints=".", block=False) as viewer:
        page = new_page()
        page.goto(f"{viewer.url}experiments?topic=train&model=custom")
        expect(page.locator(".shelf .kernels canvas").first).to_be_visible()
        page.locator("#snapshot").fill("0")
        expect(page.locator(".shelf .kernels").first).to_have_text("NaN")
        expect(page.locator(".shelf canvas.tile, #changed canvas")).to_have_count(0)
        page.locator("#snapshot").fill("1")
        expect(page.locator(".shelf .maps canvas").first).to_be_visible()


def test_a_card_names_all_of_a_pictures_labels(new_page, workdir):
    labels = torch.tensor([[1, 1, 0], [0, 1, 0], [0, 0, 1]])
    data = {"data": (rows.X[:3], labels), "classes": ["cat", "dog", "eel"]}
    with convscope.show(rows.built()[0], block=False, **data) as viewer:
        page = new_page()
        page.goto(f"{viewer.url}experiments?topic=data")
        expect(page.locator("#score")).to_contain_text("66.7%")
        expect(page.locator("#gallery .wrong")).to_have_count(1)
        expect(page.locator("#gallery li").first).to_contain_text("is cat, dog")


def test_a_picture_of_the_data_is_uploaded_as_it_is(new_page, workdir):
    rows.filled("val", "abc")
    net = rows.built(3, 1)[0]
    with convscope.show(net, torch.zeros(1, 12, 12), data="val", block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        explore.page.set_input_files("input[type=file]", "val/c/0.png")
        sure = net(rows.loaded("val/c/0.png", "L")).softmax(1).max().item()
        expect(explore.page.get_by_test_id("prediction")).to_have_text("c")
        expect(explore.page.locator("#confidence")).to_have_text(f"{sure:.1%}")


@pytest.mark.parametrize(
    "path", [swept(""), "experiments?topic=data", swept("experiments?topic=train&model=custom")]
)
def test_a_phone_in_chinese(new_page, url, path):
    page = new_page(360, 740, has_touch=True, locale="zh-CN")
    page.goto(url + path)
    settle(page)
    assert_fits_and_is_accessible(page)


def test_a_pixel_of_a_mask_is_traced_back_through_the_u(new_page):
    torch.manual_seed(0)
    module, example = own_data.UNet(4), torch.rand(1, 3, 16, 16)
    with convscope.show(module, example, block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        page, output = explore.page, explore.page.locator("#output canvas")
        cell = output.bounding_box()["width"] / 16
        output.click(position={"x": 3.5 * cell, "y": 9.5 * cell})
        explore.settle()
        assert explore.value() == pytest.approx(module(example)[0, :, 9, 3].max().item(), abs=1e-3)
        for layer, words in (("up2", "× shares"), ("up1", "× flipped kernel")):
            explore.go(layer=layer, unit="1,3,4")
            expect(explore.panel).to_contain_text(words)
        explore.press("Backwards")
        expect(page.get_by_test_id("notice")).to_contain_text("needs classes")
        for width, height in ((1024, 600), (844, 390), (390, 664), (1280, 600)):
            page.set_viewport_size({"width": width, "height": height})
            expect(page.get_by_test_id("notice")).to_be_in_viewport(ratio=0.99)
        page.click("#to-experiments")
        expect(page.locator(".topic .notice")).to_contain_text("needs classes")
        settle(page)


def test_an_unpadded_u_nets_mask_lies_on_the_centre_of_its_input(new_page):
    torch.manual_seed(0)
    module, example = own_data.UnpaddedUNet(), torch.rand(1, 3, 32, 32).round()
    with torch.no_grad():
        module.out.bias -= module(example).mean((0, 2, 3))
        scores = module(example)[0]
    with convscope.show(module, example, block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        output = explore.page.locator("#output canvas")
        expect(explore.page.locator("#output")).to_contain_text("The grey border has no output.")
        is_tinted = (np.abs(pixels(explore.page.locator("#output")) - 127.5) < 127).any(axis=2)
        expected = np.pad(scores.argmax(0).numpy() > 0, 5, constant_values=True)
        np.testing.assert_array_equal(is_tinted, expected)
        cell = output.bounding_box()["width"] / 32
        output.click(position={"x": 8.5 * cell, "y": 25.5 * cell})
        explore.settle()
        assert explore.value() == pytest.approx(scores[:, 20, 3].max().item(), abs=1e-3)


def test_the_room_for_dead_counts_pushes_no_map_onto_its_legend(new_page, url):
    explore = Explore(new_page(), url)
    explore.show_details()
    for height in range(700, 860, 20):
        explore.page.set_viewport_size({"width": 1366, "height": height})
        explore.settle()
        for layer in explore.page.locator("layer-view:visible").all():
            maps, legends = (layer.locator(one).bounding_box() for one in ("canvas", ".legends"))
            assert not legends or maps["y"] + maps["height"] <= legends["y"] + 1, height


def test_on_a_phone_a_dead_count_lies_between_its_name_and_its_maps(new_page, url):
    layer = Explore(new_page(390, 844), url).page.locator('layer-view[data-layer="conv1"]')
    count, name, maps = (
        layer.locator(one).bounding_box() for one in (".faulty", ".name", "canvas")
    )
    assert name["y"] + name["height"] <= count["y"] + 1
    assert count["y"] + count["height"] <= maps["y"] + 1
