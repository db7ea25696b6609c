"""A user's own network on the page, with no drawing code of its own."""

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from torch.nn import functional

import convscope
from benchmarks.harness import serving
from tests.support import students
from tests.support.drivers.explore import Explore, colours
from tests.support.drivers.navigation import open_tools, withhold_weights
from tests.support.measuring import (
    assert_nothing_overlaps_or_sticks_out,
    violations,
)
from tests.support.sweeps import swept_but
from tests.zoo.custom.test_networks import Forks


@pytest.fixture(scope="module")
def residual(browser):
    """Its address, and what PyTorch alone makes of the example within the second block."""
    module, example = students.made("residual")
    with convscope.show(module, example, block=False) as viewer, torch.no_grad():
        block = module.eval().res2
        given = module.res1(module.stem(example).relu())
        hidden = block.bn(block.conv1(given)).relu()
        arrays = {"given": given, "hidden": hidden, "correction": block.conv2(hidden)}
        arrays = {name: array[0].numpy() for name, array in arrays.items()}
        yield viewer.url, arrays | {"kernels": block.conv2.weight.numpy(force=True)}


def test_a_unit_of_a_residual_block_is_its_input_plus_a_correction(new_page, residual):
    url, truth = residual
    explore = Explore(new_page(1440, 900), url)
    page, add = explore.page, explore.page.locator("[data-layer='res2.add1']")
    expect(add).to_be_hidden()
    explore.press("res2")
    total = truth["given"] + truth["correction"]
    expect(add.locator("canvas")).not_to_have_class("waiting")
    explore.settle()
    expected = colours(total, explore.limit("res2.add1"))
    np.testing.assert_allclose(explore.cells("res2.add1"), expected, atol=4)

    source, target = (
        page.locator(f"[data-layer='{n}']").bounding_box() for n in ("res1.relu2", "res2.add1")
    )
    ends = explore.wires(".skips")
    assert any(inside(start, source) and inside(end, target) for start, end in ends)

    unit = np.unravel_index(
        np.minimum(truth["given"], abs(truth["correction"])).argmax(), total.shape
    )
    page.mouse.click(*explore.spot("res2.add1", np.ravel_multi_index(unit, total.shape)))
    assert explore.selected() == ("res2.add1", *unit)
    assert explore.ledger() == pytest.approx(
        {
            "Input, by the skip": truth["given"][unit],
            "+ Correction": truth["correction"][unit],
            "Value": total[unit],
        },
        abs=6e-4,
    )
    explore.panel.locator(".term", has_text="Correction").click()
    assert explore.selected() == ("res2.conv2", *unit)
    explore.panel.locator(".channel").nth(2).click()
    explore.settle()
    patch, kernel, _ = explore.grids()
    padded = functional.pad(torch.tensor(truth["hidden"][2]), (1, 1, 1, 1))
    np.testing.assert_allclose(
        patch, padded[unit[1] : unit[1] + 3, unit[2] : unit[2] + 3], atol=6e-3
    )
    np.testing.assert_allclose(kernel, truth["kernels"][unit[0], 2], atol=6e-3)


def inside(point, box):
    return box["x"] - 2 <= point[0] <= box["x"] + box["width"] + 2


def test_folds_follow_the_selection_and_travel_in_the_link(new_page, residual):
    explore = Explore(new_page(1440, 900), residual[0])
    inner = explore.page.locator("[data-layer='res1.add1']")
    explore.go(layer="res1.relu2", unit="1,4,4")
    expect(inner).to_be_hidden()
    explore.panel.locator(".term").first.click()
    expect(inner).to_be_visible()
    assert explore.address()["open"] == "res1"
    explore.page.reload()
    expect(inner).to_be_visible()
    explore.page.get_by_title("Fold res1").press("Enter")
    expect(inner).to_be_hidden()
    expect(explore.page.locator("#inspector")).to_be_hidden()
    expect(explore.page.get_by_role("button", name="res1", exact=True)).to_be_focused()
    explore.page.go_back()
    assert explore.selected() == ("res1.add1", 1, 4, 4)
    explore.go(open="res9")
    expect(explore.notice).to_contain_text("damaged (open)")


def test_on_a_phone_a_block_opens_in_place_with_its_skip_beside_it(new_page, residual):
    options = {"device_scale_factor": 2, "has_touch": True, "is_mobile": True}
    explore = Explore(new_page(390, 844, **options), residual[0])
    explore.go(layer="res2.relu2", unit="0,1,1")
    explore.page.get_by_role("button", name="res1", exact=True).tap()
    explore.settle()
    explore.page.evaluate("scrollTo(0, 0)")
    assert_nothing_overlaps_or_sticks_out(explore.page)
    assert explore.page.evaluate("inspector.previousElementSibling.dataset.layer") == "res2.relu2"
    source, target = (
        explore.page.locator(f"[data-layer='{n}']").bounding_box() for n in ("relu1", "res1.add1")
    )
    (_, start), (_, end) = explore.wires(".skips")[0]
    assert source["y"] < start < source["y"] + source["height"]
    assert target["y"] < end < target["y"] + target["height"]
    assert violations(explore.page) == []


@pytest.mark.parametrize("name", swept_but(students.ALL, "odd", "excited"))
def test_every_layer_of_a_students_network_opens_at_every_level(new_page, name):
    module, example = students.made(name)
    with convscope.show(module, example, block=False) as viewer:
        with convscope.Client(viewer.url, "custom") as client:
            layers, values = client.describe()["layers"], client.activations(example)
        explore = Explore(new_page(), viewer.url)
        page = explore.page
        is_colour = example.shape[1] == 3
        open_tools(page)
        expect(page.get_by_role("radio", name="Pen")).to_have_count(0 if is_colour else 1)
        expect(page.get_by_role("button", name="Sample cat")).to_have_count(int(is_colour))
        kinds = {(one["kind"], one.get("function"), len(one["shape"])): one for one in layers}
        for layer in kinds.values():
            unit = tuple(n - 1 for n in layer["shape"])
            explore.go(layer=layer["name"], unit=",".join(map(str, unit)), view="layer")
            assert explore.value() == pytest.approx(values[layer["name"]][unit], abs=6e-4)
            said = explore.panel.inner_text()
            assert ("cannot explain" in said) == (layer["kind"] == "other")
            for level in ("filter", "layer"):
                page.locator(f"[name=level][value={level}]").check()
                explore.settle()
                expect(explore.panel.locator(".notice")).to_have_count(0)
                said += explore.panel.inner_text()
            assert "NaN" not in said
            assert "undefined" not in said
        explore.go(view="3d")


def test_a_model_without_weights_says_so_and_its_names_stay_text(new_page, tmp_path):
    names = ["<img src=x onerror=alert(1)>", "猫", *(f"class number {i}" for i in range(8))]
    (tmp_path / "names.txt").write_text("\n".join(names), "utf-8")
    flags = ("--model", "tests/support/students.py:Cifar", "--input-shape", "3,32,32")
    with serving(
        ("convscope", "serve", *flags, "--classes", str(tmp_path / "names.txt"))
    ) as server:
        explore = Explore(new_page(), server.url)
        expect(explore.page.get_by_text("untrained")).to_be_visible()
        assert explore.page.locator("#bars .name").all_inner_texts() == names
        explore.go(layer="softmax", unit=0)
        expect(explore.panel).to_contain_text(names[0])
        expect(explore.page.locator("main img:not(#samples img)")).to_have_count(0)
        explore.page.select_option("#model", "lenet")
        expect(explore.prediction).to_have_text("7")
        expect(explore.page.get_by_text("untrained")).to_have_count(0)


def test_another_path_through_the_model_is_said(new_page):
    examples = torch.rand(2, 1, 4, 4) / 2 + torch.tensor([0, 0.5]).view(2, 1, 1, 1)
    with convscope.show(Forks(), examples, block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        explore.press("Sample example 1")
        expect(explore.notice).to_contain_text("another path")
        explore.press("Sample example 0")
        expect(explore.notice).to_be_hidden()


class TwoHeads(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.ten, self.two = torch.nn.Linear(3 * 8 * 8, 10), torch.nn.Linear(3 * 8 * 8, 2)

    def forward(self, x):
        return self.ten(x.flatten(1)), self.two(x.flatten(1))


def test_the_pages_say_which_output_fill_and_model_they_show(new_page):
    with convscope.show(TwoHeads(), torch.rand(1, 3, 8, 8), block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        page = explore.page
        expect(page.locator("main")).to_contain_text("--output")
        expect(page.get_by_text("The model’s own sample")).to_be_visible()
        withhold_weights(page)  # So that the fill is in a request.
        with page.expect_request("**/attribution?*occlusion*") as asked:
            page.goto(f"{viewer.url}experiments?topic=why&model=custom")
        assert "fill=0.5%2C0.5%2C0.5" in asked.value.url
        expect(page.locator("#erasing")).to_contain_text("grey")
        page.goto(f"{viewer.url}experiments?topic=train&model=custom")
        expect(page.locator(".scrubber")).to_contain_text("LeNet-5")
        explore.settle()
