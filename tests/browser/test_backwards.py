"""The backward pass in Explore, against autograd."""

import copy
import re

import numpy as np
import pytest
import torch
from playwright.sync_api import expect
from torch.nn import functional

from tests.support.drivers.explore import Explore, number
from tests.support.drivers.navigation import press


def backward(module, pixels, label):
    """The loss, and each layer's gradient. The module's parameters get theirs."""
    x = torch.tensor(pixels)[None].requires_grad_()
    outputs = {"input": x}
    for name, layer in module.named_children():
        x = outputs[name] = layer(x)
        x.retain_grad()
    module.zero_grad()
    loss = functional.cross_entropy(x, torch.tensor([label]))
    loss.backward()
    return loss.item(), {name: one.grad[0].numpy() for name, one in outputs.items()}


@pytest.fixture
def learner(plain):
    return copy.deepcopy(plain).requires_grad_()


def losses(explore):
    explore.settle()
    return [number(text) for text in explore.page.inner_text("#backward .loss").split(" → ")]


def near(value):
    return pytest.approx(value, rel=0.006)


@pytest.mark.parametrize("place", ["explore", "served"])
def test_each_kind_of_unit_has_its_gradient_and_its_rule(request, place, learner, truth):
    explore = request.getfixturevalue(place)
    loss, grads = backward(learner, truth["input"], 3)
    explore.press("Backwards")
    explore.page.get_by_label("The true class").select_option("3")
    assert losses(explore) == [near(loss)]
    cells, grad = explore.cells("pool1").astype(int), grads["pool1"]
    strong = np.abs(grad) > 0.05 * np.abs(grad).max()
    is_purple = cells[..., 2] > cells[..., 1]
    assert (is_purple == (grad > 0))[strong].all()
    rules = {
        "fc3": "probability minus target",
        "fc1": "gate",
        "relu2": "winner takes",
        "pool1": "kernel flipped",
        "input": "kernel flipped",
        "relu3": "times its weight",
    }
    for layer, words in rules.items():
        unit = np.unravel_index(np.abs(grads[layer]).argmax(), grads[layer].shape)
        explore.go(label=3, layer=layer, unit=",".join(map(str, unit)))
        expect(explore.panel).to_contain_text(words)
        assert explore.value() == near(grads[layer][unit]), layer
        assert explore.ledger()["Gradient"] == near(grads[layer][unit]), layer


def test_a_term_leads_towards_the_answer_and_back_returns(explore):
    explore.go(label=3, layer="relu4", unit=0)
    explore.panel.locator(".product").first.click()
    assert explore.selected()[0] == "fc3"
    explore.page.go_back()
    expect(explore.page.locator("#inspector-name")).to_have_text("relu4")


def test_a_weight_has_its_sum_over_every_place(explore, learner, truth):
    backward(learner, truth["input"], 3)
    explore.go(label=3, layer="conv1", unit="2,0,0", show="filter")
    explore.panel.locator(".numbers button").nth(7).click()
    expect(explore.panel).to_contain_text("row 1, column 2 was used at 784 places")
    explore.page.reload()
    explore.settle()
    assert explore.ledger()["The weight’s gradient"] == near(
        learner.conv1.weight.grad[2, 0, 1, 2].item()
    )


@pytest.mark.exported
def test_steps_are_repeated_linked_and_undone(explore, new_page, learner, truth):
    expected = []
    for _ in range(3):
        expected.append(near(backward(learner, truth["input"], 3)[0]))
        torch.optim.SGD(learner.parameters(), 0.003).step()
    explore.go(label=3, rate=0.003)
    for count in (0, 1):
        explore.press("Take one step")
        assert losses(explore) == expected[count : count + 2]
    explore.choose("Change")
    link = explore.page.evaluate("settled().then(() => location.href)")
    assert losses(Explore(new_page(), link)) == expected[1:]
    stranger = Explore(new_page(), link.split("#")[0] + "#label=3&v=1")
    assert losses(stranger) == expected[:1]
    explore.page.reload()
    assert losses(explore) == expected[1:]
    for count in (2, 1):
        explore.press("Undo step")
        assert losses(explore) == expected[:count]
    assert "steps" not in explore.address()


def test_a_step_is_judged_only_on_its_own_class_and_outlasts_the_switch(explore):
    hint = explore.page.locator("#backward > .note")
    explore.go(label=3)
    explore.press("Take one step")
    expect(hint).to_contain_text("the loss fell")
    stepped = losses(explore)
    explore.press("Backwards")
    explore.press("Backwards")
    assert losses(explore) == stepped
    explore.page.get_by_label("The true class").select_option("7")
    expect(hint).to_contain_text("for another input or class")


def test_fooling_changes_the_answer_and_leaves_the_pad(explore):
    before = explore.pad_pixels()
    page = explore.page
    press(page, "#menu [data-fools]")
    page.get_by_label("The class to nudge it towards").select_option("2")
    expect(explore.prediction).to_have_text("2")
    expect(page.locator(".fool .note")).to_contain_text(re.compile(r"than \d\d? of 255"))
    assert page.locator(".fooling canvas").first.bounding_box()["width"] > 170
    page.get_by_label("Largest change").fill("3")
    expect(explore.prediction).to_have_text("7")
    assert explore.address()["nudge"] == "3"
    page.reload()
    expect(page.locator(".fool .note")).to_contain_text("did not make it read 2")
    page.get_by_label("Largest change").fill("90")
    expect(explore.prediction).to_have_text("2")
    np.testing.assert_array_equal(explore.pad_pixels(), before)
    explore.press("Fool it")
    expect(explore.prediction).to_have_text("7")


def test_a_large_model_has_gradients_but_takes_no_steps(open_explore, client, photo_weights):
    explore = open_explore(link="?model=resnet18#label=0&sample=cat&v=1")
    reply = client.post(
        "/api/v1/models/resnet18/gradients?label=0&layers=fc", json={"sample": "cat"}
    )
    assert losses(explore) == [near(reply.json()["loss"])]
    expect(explore.page.get_by_role("button", name="Take one step")).to_have_count(0)
    assert explore.cells("conv1", "kernels")[8:].std() > 10
