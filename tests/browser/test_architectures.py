"""Large and branching models in Explore: the diagram, the most active maps, and attention."""

import re

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

import convscope
from convscope.zoo.architectures import ARCHITECTURES
from tests.support import attending
from tests.support.drivers.explore import Explore, number
from tests.support.measuring import violations
from tests.support.sweeps import swept
from tests.support.waiting import settle

# Labels that cover one another, and wires that run through a label or a box.
COLLISIONS = """() => [...document.querySelectorAll(".network-diagram svg")].flatMap((svg) => {
  const boxOf = (one) => one.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")];
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.25 * Math.min(a.height, b.height);
  const pairs = texts.flatMap((a, i) => texts.slice(0, i).filter((b) => meet(boxOf(a), boxOf(b)))
    .map((b) => `${a.textContent} / ${b.textContent}`));
  const solids = [...texts, ...svg.querySelectorAll("rect.body")].map((one) => [one, boxOf(one)]);
  const crossed = [...svg.querySelectorAll(".wire")].flatMap((wire) => {
    const points = Array.from({ length: wire.getTotalLength() / 3 }, (_, i) =>
      wire.getPointAtLength(3 * i).matrixTransform(wire.getScreenCTM()));
    return solids.filter(([, { left, right, top, bottom }]) => points.some(({ x, y }) =>
      left + 2 < x && x < right - 2 && top + 2 < y && y < bottom - 2))
      .map(([one]) => `a wire through ${one.parentNode.dataset.part}`);
  });
  return [...pairs, ...crossed];
})"""
VISIBLE = "(view) => view.visible.channels"


def assert_each_block_is_clear(page):
    blocks = page.locator(".whole .opens")
    assert page.evaluate(COLLISIONS) == []
    for index in range(blocks.count()):
        blocks.nth(index).click()
        expect(blocks.nth(index)).to_have_attribute("aria-expanded", "true")
        assert page.evaluate(COLLISIONS) == []


@pytest.mark.parametrize(
    ("model", "repeats"),
    [
        swept("vgg16", "2 2 3 3 3 2"),
        swept("inception-v3", "3 4 2"),
        swept("densenet121", "6 12 24 16"),
        swept("resnet50", "3 4 6 3"),
        swept("mobilenet", "2 3 4 3 3"),
        ("vit-tiny", "12"),
    ],
)
def test_a_large_model_opens_as_a_diagram_on_one_screen(new_page, server, pulled, model, repeats):
    pulled(model)
    page = new_page(1280, 720)
    page.goto(f"{server.url}?model={model}", timeout=120_000)
    expect(page.locator(".whole image[href]").nth(3)).to_be_attached(timeout=120_000)
    settle(page)
    expect(page.locator(".whole .count")).to_have_text([f"×{n}" for n in repeats.split()])
    assert page.locator(".whole .drawing").evaluate("(one) => one.scrollWidth <= one.clientWidth")
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    assert_each_block_is_clear(page)


def test_the_history_opens_each_networks_diagram_and_back_returns(new_page, site):
    page = new_page()
    page.goto(f"{site.url}learn?lesson=history")
    settle(page)
    for button in page.locator(".years button").all():
        button.click()
        expect(page.locator(".idea:visible b")).to_have_text(button.locator("b").inner_text())
        settle(page)
        assert_each_block_is_clear(page)
    settle(page)
    page.reload()
    expect(page.locator(".costs")).to_contain_text("86,567,656")
    page.go_back()
    expect(page.locator(".costs")).to_contain_text("7,978,856")
    menu = page.locator("[data-figure=landmark] .live-controls select")
    expect(menu).to_have_value(page.locator("#idea-densenet b").text_content())
    menu.select_option(index=2)
    expect(page.locator("#idea-vgg")).to_be_visible()


def test_the_architecture_tab_draws_the_stack_as_it_is_edited(new_page, server):
    page = new_page()
    page.goto(f"{server.url}playground#tab=architecture&example=two-convolutions&v=1")
    expect(page.locator(".whole .name")).to_have_text(["input", "conv", "conv"])
    page.click("#unfold")
    for _ in range(2):
        page.get_by_role("button", name="+ Residual block").click()
    expect(page.locator(".whole .count")).to_have_text("×2")
    expect(page.locator(".block .skip")).to_have_count(1)
    total = re.search(r"[\d,]{3,}", page.inner_text("p.parameters"))[0]
    expect(page.locator(".costs")).to_contain_text(f"Parameters: {total}")


def test_the_diagram_leads_to_a_blocks_maps_and_to_any_layer(open_explore):
    explore = open_explore(link="?model=resnet-mini#view=diagram&v=1")
    page = explore.page
    assert violations(page) == []
    page.locator(".whole .opens").last.press("Enter")
    explore.settle()
    assert explore.address()["block"] == "block3"
    page.reload()
    explore.press("Show its maps")
    expect(page.locator("[data-layer='block3.downsample.1'] canvas")).to_be_in_viewport()
    explore.settle()
    page.go_back()
    search = page.get_by_label("Search for a layer")
    for typed, words in (("<b>", "No layer has “<b>”"), ("BN2", "3 layers match")):
        search.fill(typed)
        search.press("Enter")
        expect(page.locator(".network-diagram .facts")).to_contain_text(words)
    search.fill(" block2.conv2 ")
    search.press("Enter")
    expect(page.locator("layer-view.large")).to_have_attribute("data-layer", "block2.conv2")


def test_the_diagram_has_pytorchs_shapes_and_costs_and_finds_the_largest_layer(open_explore):
    explore = open_explore(link="?model=resnet-mini#view=diagram&v=1")
    page, module = explore.page, ARCHITECTURES["resnet-mini"].build()
    first = "×".join(map(str, module.conv1(torch.zeros(1, 1, 32, 32)).shape[1:]))
    assert page.locator(".whole .muted").all_text_contents()[:2] == ["1×32×32", first]

    sizes = {
        name: sum(one.numel() for one in layer.parameters(recurse=False))
        for name, layer in module.named_modules()
    }
    largest = max(sizes, key=sizes.get)
    block = largest.split(".")[0]
    page.locator(".cost-0 .most").click()
    expect(page.locator(".block .marked")).to_have_attribute("data-part", largest)
    total = sum(one.numel() for one in module.get_submodule(block).parameters())
    expect(page.locator(".trail .cost-0")).to_have_text(f"Parameters: {total:,}")
    bars = page.locator(".block rect.cost-0").evaluate_all(
        "(all) => all.map((one) => [one.width.baseVal.value, one.parentNode.dataset.part])"
    )
    assert max(bars)[1] == largest


def test_a_deep_filters_patches_are_ringed_where_it_fired(open_explore, client):
    explore = open_explore(link="?model=resnet-mini#layer=block3.conv2&unit=5,0,0&show=filter&v=1")
    rings = explore.page.locator(".patches mark")
    expect(rings).to_have_count(9)
    route = "/api/v1/models/resnet-mini"
    layers = {one["name"]: one for one in client.get(route).json()["layers"]}
    cell = 32 / layers["block3.conv2"]["shape"][1]
    patches = client.get(f"{route}/layers/block3.conv2/patches/5").json()["patches"]
    for ring, patch in zip(rings.all(), patches, strict=True):
        own, frame = ring.bounding_box(), ring.locator("..").bounding_box()
        region, (_, row, column) = patch["region"], patch["unit"]
        for at, size, first, last, index in (
            ("y", "height", "top", "bottom", row),
            ("x", "width", "left", "right", column),
        ):
            share = (own[at] + own[size] / 2 - frame[at]) / frame[size]
            pixel = region[first] + share * (region[last] + 1 - region[first])
            assert pixel == pytest.approx((index + 0.5) * cell, abs=cell / 2 + 0.5)


def test_a_link_holds_the_map_that_is_chosen_in_a_working(explore):
    page, chosen = explore.page, explore.panel.locator(".channel[aria-pressed=true]")
    explore.go(layer="conv2", unit="3,4,5")
    strongest = chosen.get_attribute("title")
    assert "kernel" not in explore.address()
    other = explore.panel.locator(".channel[aria-pressed=false]").first
    name = other.get_attribute("title")
    other.click()
    page.get_by_role("button", name="Right", exact=True).click()
    assert f"map {explore.address()['kernel']}" == name
    page.reload()
    expect(chosen).to_have_attribute("title", name)
    explore.go(layer="conv2", unit="3,4,5")
    expect(chosen).to_have_attribute("title", strongest)


def test_a_large_layer_shows_its_most_active_maps(open_explore, client, photo_weights):
    explore = open_explore(link="?model=resnet18#sample=coffee&v=1")
    page = explore.page
    reply = client.post(
        "/api/v1/models/resnet18/activations?layers=maxpool,layer1.1.relu2,layer3.1.relu2",
        json={"sample": "coffee"},
    )
    before, after, late = (np.array(one["values"]) for one in reply.json()["layers"])
    for name, maps, title in (
        ("layer1.1.relu2", after - before, "top 8 added"),
        ("layer3.1.relu2", late, "top 8 of 256"),
    ):
        view, active = page.locator(f"[data-layer='{name}']"), np.argsort(-maps.std((1, 2)))[:8]
        assert view.evaluate(VISIBLE) == sorted(active)
        expect(view.locator(".shape")).to_have_text(title)
    assert explore.cells("input").shape[0] == 1
    canvas = view.locator("canvas")
    canvas.click(position={"x": 5, "y": canvas.bounding_box()["height"] - 5})
    explore.settle()
    channel, row, column = map(int, explore.address()["unit"].split(","))
    assert channel == max(active)
    assert explore.value() == pytest.approx(late[channel, row, column], abs=1e-3)
    assert view.evaluate(VISIBLE) == sorted(active)


@pytest.mark.sweep
def test_inceptions_branches_keep_their_rows_and_a_dense_block_shows_its_own(open_explore, pulled):
    pulled("inception-v3"), pulled("densenet121")
    explore = open_explore(link="?model=inception-v3#block=mixed6b&v=1")
    explore.press("Show its maps")
    explore.settle()
    tops = explore.page.locator(".in-lane:visible").evaluate_all(
        "(views) => views.map((view) => [view.visible.group[1], view.offsetTop])"
    )
    assert (len(tops), len({tuple(one) for one in tops}), len(dict(tops))) == (11, 4, 4)
    dense = open_explore(link="?model=densenet121#view=flat&v=1").page
    assert min(dense.locator("[data-layer='block3.concat24']").evaluate(VISIBLE)) >= 256


@pytest.mark.parametrize("name", ["ours", swept("encoder")])
def test_pointing_at_a_patch_shows_where_each_head_looks(new_page, name):
    module, batch = attending.made(name)
    with torch.no_grad():
        module(batch)
        weights, first = module.weights[1][0].numpy(), attending.ALL[name][2][0]
    with convscope.show(module, batch, block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        page = explore.page
        explore.press("Attention")
        explore.press("1")
        explore.settle()
        asker, head = (page.locator(".heads canvas").nth(i) for i in (0, 2))
        side = asker.bounding_box()["width"]
        asker.click(position={"x": 0.6 * side, "y": 0.4 * side})
        own = weights[:, first + 6]
        rest = [f", and {one[0]:.1%} on the class token" * first for one in own]
        expect(page.locator(".heads figcaption")).to_have_text(
            ["From: patch (1, 2)"]
            + [f"Head {i}: up to {own[i, first:].max():.1%}{rest[i]}" for i in range(2)]
        )
        expect(page.locator(".reach")).to_contain_text("A ResNet’s first block sees 7×7 pixels")
        assert violations(page) == []
        head.click(position={"x": 0.1 * side, "y": 0.9 * side})
        expect(explore.panel).to_contain_text("head 1, patch (1, 2) to patch (3, 0)")
        ledger = explore.ledger()
        assert ledger["Attention weight"] == pytest.approx(
            weights[1, first + 6, first + 12], rel=0.006
        )
        assert ledger["Query · key"] * ledger["Times the scale"] == pytest.approx(
            ledger["Score"], abs=0.01
        )

        # Every layer that is in sight has its working, its map and its gradient.
        explore.choose("Maps")
        with convscope.Client(viewer.url) as client:
            layers = {(one["kind"], len(one["shape"])): one for one in client.describe()["layers"]}
            values = client.activations({"sample": "example-0"})
        for layer in layers.values():
            unit = [n - 1 for n in layer["shape"]]
            fields = {
                "layer": layer["name"],
                "unit": ",".join(map(str, unit)),
                "sample": "example-0",
            }
            explore.go(**fields)
            assert explore.value() == pytest.approx(values[layer["name"]][*unit], abs=2e-3)
            for more in ({"show": "filter"}, {"label": 1}, {"label": 1, "show": "filter"}):
                explore.go(**fields, **more)
                expect(explore.panel.locator(".notice")).to_have_count(0)
        explore.go()
        assert "reshape" not in page.locator("layer-view:visible").evaluate_all(
            "(views) => views.map((view) => view.visible.kind)"
        )

        page.goto(f"{viewer.url}experiments?topic=why&model=custom")
        expect(page.locator("#rollout")).to_have_attribute("aria-busy", "false")


def test_a_favourite_input_grows_beside_the_patches_and_can_be_stopped(served):
    served.go(layer="conv2", unit="3,0,0", show="filter")
    page, held = served.page, []
    page.route("**/preferred*", lambda route: held.append(route))
    make = page.get_by_role("button", name="Make its favourite input")
    expect(make).to_be_in_viewport(ratio=1)
    make.click()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".preferred")).to_contain_text("Stopped.")
    page.unroute("**/preferred*")
    served.press("Run again")
    expect(page.locator(".preferred canvas")).to_be_visible()
    expect(page.locator(".patches button")).to_have_count(9)
    served.go(layer="conv2", unit="4,0,0", show="filter")
    expect(page.locator(".preferred canvas")).to_have_count(0)


@pytest.mark.exported
def test_why_takes_grad_cams_layer_and_the_hierarchy_needs_no_server(new_page, site, lenet):
    page = new_page()
    page.goto(f"{site.url}experiments?topic=why#sample=mnist-0&target=7&versus=none&v=1")
    settle(page)
    page.click("#gradcam summary")
    page.get_by_label("Grad-CAM’s layer").select_option("relu1")
    settle(page)
    page.reload()
    expect(page.locator("#gradcam .finding")).to_have_text("From the maps of relu1.")
    reply = lenet.post("attribution", {"sample": "mnist-0"}, layer="relu1", aligned=True).json()
    assert number(page.inner_text("#gradcam .high")) == pytest.approx(
        np.max(reply["values"]), rel=0.1
    )
    page.goto(f"{site.url}learn?lesson=features")
    expect(page.locator(".hierarchy img")).to_have_js_property("naturalWidth", 768)


def test_a_depthwise_layer_is_shown_with_the_maps_that_it_reads(open_explore, pulled):
    model = pulled("mobilenet").load()
    link = "?model=mobilenet#view=layer&layer=layer2.1.depthwise&unit=37,20,20&v=1"
    explore = open_explore(link=link)
    source = explore.page.locator("[data-layer='layer2.1.relu1']")
    assert source.evaluate(VISIBLE) == list(range(32, 40))
    expect(explore.panel).to_contain_text("Patch of layer2.1.relu1, map 37")
    explore.go(layer="layer2.1.depthwise")
    expect(explore.panel).to_contain_text(
        "each of 144 learned 3×3 filters slides over only one map"
    )
    explore.go(layer="layer2.1.project")
    expect(explore.panel).to_contain_text("Mixes the maps of layer2.1.relu2: each of 24 new maps")

    inputs = model.network().capture(model.fit_sample(model.samples["cat"]).tensor)["layer2.1.bn1"]
    for place, words in [
        (inputs.argmin(), "ReLU6 gives 0"),
        (abs(inputs - 3).argmin(), "ReLU6 passes it on"),
        (inputs.argmax(), "ReLU6 gives 6"),
    ]:
        unit = ",".join(map(str, np.unravel_index(place, inputs.shape)))
        explore.go(layer="layer2.1.relu1", unit=unit)
        expect(explore.panel).to_contain_text(words)
