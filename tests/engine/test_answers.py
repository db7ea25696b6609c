"""The page's engine answers as the API does."""

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from torch import nn

from convscope.web.app import create_app
from convscope.web.pages.networks import obstacle
from convscope.zoo.library import Library
from convscope.zoo.model import Model
from convscope.zoo.stored import built_in
from tests.engine.graphs import random_network, rarer_network
from tests.engine.page import ask, assert_alike, assert_near
from tests.support import students
from tests.support.api import Served
from tests.support.arithmetic import some_units
from tests.support.sweeps import swept

EDITS = [
    {"layer": "conv1", "filter": 2, "off": True},
    {"layer": "conv2", "filter": 5, "weight": np.linspace(-1, 1, 150).reshape(6, 5, 5).tolist()},
    {"layer": "fc2", "filter": 0, "off": True},
]


@pytest.fixture(
    scope="module",
    params=[
        "lenet",
        "recurrent",
        "rarer",
        1,
        2,
        3,
        *map(swept, ("resnet-mini", "excited", "mobile")),
    ],
)
def subject(request):
    """A model, its routes, and an input."""
    name = request.param
    if name in ("lenet", "resnet-mini"):
        model = built_in(name)
        tensor = model.fit_sample(model.samples["mnist-173"]).tensor
    else:
        make = random_network if isinstance(name, int) else students.made
        module, example = rarer_network() if name == "rarer" else make(name)
        own, tensor = students.as_model(module, example), example[0].numpy()
        classes = "0123456789"[: max(2, *own.network().output.shape)]
        model = Model("custom", "A test", own.network(), own.input_spec, classes)
    with TestClient(create_app(Library([model]))) as client:
        yield model, Served(client, model.id), {"tensor": tensor.tolist()}


def test_each_layers_working_and_histogram(subject):
    model, served, given = subject
    layers = model.network().layers.values()
    units = [[one.name, list(unit)] for one in layers for unit in some_units(one.shape, 2)]
    inspecting = f"""async ([name, unit]) =>
      [await page.working(name, unit, {given}), await page.histogram(name, {given})]"""
    for (name, unit), (working, spread) in zip(units, ask(model, inspecting, units), strict=True):
        expected = served.post(f"layers/{name}/working", given, unit=str(unit)).json()
        if "winner" in expected:  # Rounding may decide between cells that are equal.
            row, column = expected["winner"] = working["winner"]
            assert expected["inputs"][row][column] == pytest.approx(expected["value"], abs=1e-5)
        assert_alike(working, expected, 1e-4, name)
        expected = served.post(f"layers/{name}/histogram", given).json()
        assert (spread["low"], spread["high"]) == (expected["low"], expected["high"])
        for key in ("counts", "zeros", "positive"):
            np.testing.assert_allclose(spread[key], expected[key], atol=2, err_msg=name)


@pytest.mark.parametrize("query", [{}, {"max_channels": 2, "max_size": 5}])
def test_a_filters_maps(subject, query):
    model, served, given = subject
    layers = model.network().layers.values()
    cases = [[one.name, one.shape[0] - 1] for one in layers if one.kind in ("conv", "linear")]
    asking = f"([name, index]) => page.filterMaps(name, index, {given}, {query})"
    for (name, index), found in zip(cases, ask(model, asking, cases), strict=True):
        expected = served.post(f"layers/{name}/filters/{index}/maps", given, **query).json()
        assert found.pop("firstChannel") == expected.pop("first_channel")
        for key, values in expected.items():
            assert found[key]["shape"] == list(np.shape(values)), (name, key)
            assert_near(found[key]["values"], values, name=f"{name} {key}")


def test_a_move_and_its_shifts(subject):
    model, served, given = subject
    case = given | {"transform": {"dx": 2, "dy": -1, "rotate": 12, "scale": 1.1}}
    names = ",".join(model.network().layers)
    asking = f"""async (input) => [
      await page.moved(input, {{ layers: "{names}" }}),
      finish((await import("./engine/network/moves.ts")).shifts(
        network, inputs.fromTensor(network, tensor(input.tensor)), input.transform,
        {{ target: 1, reach: 2 }})),
    ]"""
    ((moved, shifts),) = ask(model, asking, [case])
    assert_alike(moved, served.post("moved", case, layers=names).json(), 2e-4)
    assert_alike(shifts, served.post("shifts", case, target=1, reach=2).json(), 1e-4)


def test_attribution(subject):
    model, served, given = subject
    level = ",".join(["0.5", "0.2", "1"][: len(given["tensor"])])
    queries = [
        {"method": "integrated-gradients", "baseline": level, "versus": 0},
        {"method": "occlusion", "fill": level},
        {"method": "occlusion", "fill": "0", "versus": 0},
    ]
    if any(one.has_maps for one in model.network().convolutions):
        queries += [{"method": "gradcam", "aligned": flag} for flag in ("true", "false")]
    queries = [query | {"target": 1} for query in queries]
    asking = f"""async (query) => finish((await import("./engine/network/attribution.ts"))
      .attribution(network, inputs.fromTensor(network, tensor({given["tensor"]})), query))"""
    for query, found in zip(queries, ask(model, asking, queries), strict=True):
        expected = served.post("attribution", given, **query).json()
        # On the way from a flat baseline, a ReLU or a max now and then falls the other way.
        share = 5e-3 if "baseline" in query else 1e-3
        assert_near(found.pop("values"), expected.pop("values"), share, str(query))
        assert_alike(found, expected, 1e-4)


def test_edits_narrowing_and_accuracy(model, lenet):
    given = {
        "strokes": [{"points": [[70, 60], [210, 60], [120, 230]], "width": 20}],
        "edits": EDITS,
    }
    layers = "input,conv1:1-3:9,conv2:5+9-11,relu2:2-15::3:conv2,pool2:::4,fc2:0-40,softmax"
    asking = f"""async (input) => [
      await page.activations(input, {{ layers: "{layers}" }}),
      finish((await import("./engine/network/samples.ts"))
        .accuracy(net.edited(network, input.edits), digits)),
      await page.weight("conv1", 2),
    ]"""
    ((reading, accuracy, untouched),) = ask(model, asking, [given], with_digits=True)
    for name, values in lenet.layers(given, layers=layers).items():
        assert reading["tensors"][name]["shape"] == list(values.shape)
        assert_near(reading["tensors"][name]["values"], values, name=name)
    assert_alike(reading["prediction"], lenet.predict(given), 1e-4)
    assert accuracy == lenet.post("accuracy", {"edits": EDITS}).json()
    assert_near(untouched["values"], lenet.weights("conv1")[0][2])


def test_a_snapshot_has_its_own_weights(model, lenet):
    (found,) = ask(model, "(name) => page.weight(name)", ["fc3"], step=model.steps[3])
    assert_near(found["values"], lenet.weights("fc3", step=model.steps[3])[0])


def test_an_edit_reaches_every_use_of_a_shared_filter():
    module, example = students.made("recurrent")
    model = students.as_model(module, example)
    first = model.network().convolutions[0].name
    case = {"tensor": example[0].tolist(), "edits": [{"layer": first, "filter": 1, "off": True}]}
    (found,) = ask(model, "(input) => page.predict(input)", [case])
    with torch.no_grad():
        module.conv.weight[1] = module.conv.bias[1] = 0
    assert_near(
        found["probabilities"], students.probabilities("recurrent", module(example)).numpy()
    )


class Peeking(nn.Module):
    def forward(self, x):
        return (x if x.sum() > 0 else x.relu()).flatten(1)


@pytest.mark.parametrize(
    ("module", "reason"),
    [
        (nn.Sequential(nn.LocalResponseNorm(3), nn.Flatten()), "no rule for local_response_norm"),
        (Peeking(), "depend on the input"),
        (nn.Sequential(nn.Flatten(), nn.Linear(784, 6000)), "4,710,000 parameters"),
        (
            nn.Sequential(nn.Conv2d(1, 500, 1), nn.Conv2d(500, 150, 3), nn.Flatten()),
            "multiply-adds",
        ),
        (
            nn.Sequential(nn.Conv2d(1, 1300, 1), nn.Tanh(), nn.Conv2d(1300, 2, 28), nn.Flatten()),
            "values in its slower kinds of layer",
        ),
    ],
)
def test_what_keeps_a_model_from_the_page(module, reason):
    assert reason in obstacle(students.as_model(module, torch.rand(1, 1, 28, 28)))
