"""Students' networks give PyTorch's own answers, and workings that add up."""

import copy
import re

import numpy as np
import pytest
import torch
from torch import nn

import convscope
from convscope import Client, InvalidInput
from tests.support import students
from tests.support.arithmetic import by_hand, some_units
from tests.support.sweeps import swept_but


def shown(module, example, **options):
    return convscope.show(module, example, block=False, **options)


@pytest.fixture(scope="module", params=students.ALL)
def student(request):
    module, example = students.made(request.param)
    with shown(module, example) as viewer, Client(viewer.url, "custom") as client:
        yield request.param, module.eval(), example, client


def test_the_answer_and_every_module_equal_the_plain_call(student):
    name, module, example, client = student
    given, seen = torch.randn_like(example), []
    leaves = [(path, m) for path, m in module.named_modules() if not list(m.children())]
    hooks = [
        part.register_forward_hook(lambda _m, _x, y, path=path: seen.append((path, y.clone())))
        for path, part in leaves
        if not isinstance(part, nn.Dropout)
    ]
    with torch.no_grad():
        expected = students.probabilities(name, module(given.clone()))
    for hook in hooks:
        hook.remove()
    np.testing.assert_allclose(client.predict(given).probabilities, expected, atol=1e-6)
    layers = client.activations(given)
    np.testing.assert_array_equal(layers["input"], given[0])
    for index, (path, output) in enumerate(seen):
        use = [earlier for earlier, _ in seen[: index + 1]].count(path)
        own = next(n for n in layers if re.fullmatch(r"[a-z]*" * path.isdigit() + path, n))
        values = layers[own if use == 1 else f"{own}_{use}"]
        np.testing.assert_array_equal(values, output.reshape(values.shape), path)


def test_workings_add_up(student):
    name, _, example, client = student
    values = client.activations(example)
    layers = client.describe()["layers"]
    assert list(values) == [layer["name"] for layer in layers]
    assert any(layer["kind"] == "other" for layer in layers) == (name not in students.EXPLAINED)
    for layer in layers[1:]:
        assert re.fullmatch(r"[\w.-]+", layer["name"], re.ASCII)
        assert layer["signed"] or values[layer["name"]].min() >= 0
        for unit in some_units(layer["shape"], 3):
            working = client.working({"sample": "example-0"}, layer["name"], unit)
            assert np.float32(working["value"]) == values[layer["name"]][unit]
            if layer["kind"] != "other":
                total = by_hand(working, unit, layer.get("operator"))
                assert total == pytest.approx(working["value"], abs=2e-5), layer["name"]


def test_no_pixel_outside_a_field_changes_the_unit(student):
    _, _, example, client = student
    for layer in client.describe()["layers"]:
        name, unit = layer["name"], some_units(layer["shape"], 0)[1]
        before = client.working(example, name, unit)
        changed = torch.randn_like(example)
        if before["region"]:
            top, left, bottom, right = before["region"].values()
            inside = np.s_[..., top : bottom + 1, left : right + 1]
            changed[inside] = example[inside]
        assert client.working(changed, name, unit)["value"] == before["value"], name


@pytest.mark.parametrize("student", swept_but(students.ALL, "excited", "odd"), indirect=True)
def test_every_route_answers_for_every_layer(student):
    *_, client = student
    base, given = "api/v1/models/custom", {"json": {"sample": "example-0"}}
    asked = [("POST", "/activations?format=png", given), ("GET", "/samples/example-0", {})]
    for layer in client.describe()["layers"]:
        path = f"/layers/{layer['name']}"
        asked += [("POST", f"{path}/histogram", given), ("GET", f"{path}/patches/0", {})]
        if "weight_shape" in layer:
            asked += [("GET", f"{path}/{part}?format=png", {}) for part in ("weights", "filters/0")]
        if layer["kind"] in ("conv", "linear"):
            asked.append(("POST", f"{path}/filters/0/maps?format=png", given))
    for method, path, body in asked:
        assert client._http.request(method, base + path, **body).status_code == 200, path


def graph_of(name):
    with shown(*students.made(name)) as viewer, Client(viewer.url, "custom") as client:
        return {layer["name"]: layer for layer in client.describe()["layers"]}


def test_a_residual_add_knows_its_shortcut():
    graph = graph_of("residual")
    assert graph["res2.add1"]["sources"] == ["res2.conv2", "res1.relu2"]
    assert graph["res2.add1"]["shortcut"] == "res1.relu2"
    assert [(one["kind"], one["shape"]) for one in list(graph.values())[-4:-2]] == [
        ("pool", [6, 1, 1]),
        ("flatten", [6]),
    ]


def test_an_unknown_operation_keeps_its_name_and_its_place():
    graph = graph_of("odd")
    assert [name for name, one in graph.items() if one["kind"] == "other"] == [
        "setitem1",
        "gt1",
        "max1",
    ]
    released = {
        "sub1": "input",
        "div1": "sub1",
        "norm": "conv",
        "setitem1": "norm",
        "chunk1": "setitem1",
        "chunk2": "setitem1",
        "gt1": "chunk2",
        "up": "mul1",
        "max1": "up",
    }
    assert {name: graph[name]["sources"] for name in released} == {
        name: [source] for name, source in released.items()
    }
    assert (graph["conv.pad1"]["kind"], graph["conv.pad1"]["sources"]) == ("pad", ["div1"])
    assert (graph["mul1"]["kind"], graph["mul1"]["sources"]) == ("multiply", ["chunk1", "gt1"])
    assert graph["div1"]["receptive_field"] == [1, 1]
    assert graph["norm"]["function"] == "group_norm"


def test_the_users_model_is_left_as_it_was():
    module, example = students.made("residual")
    module.double().res1.eval()
    module.kept = module.stem(example.double())  # It has a gradient's history.
    state, threads = copy.deepcopy(module.state_dict()), torch.get_num_threads()
    torch.set_num_threads(2)
    random = torch.get_rng_state()
    try:
        with shown(module, example) as viewer, Client(viewer.url, "custom") as client:
            before = client.predict(example).probabilities
            with Client(viewer.url, "lenet") as other:
                other.weights("conv1", step=0)
            assert torch.get_num_threads() == 2
            assert torch.equal(torch.get_rng_state(), random)
            assert [part.training for part in module.children()] == [True, False, True, True]
            torch.testing.assert_close(module.state_dict(), state, rtol=0, atol=0)
            assert not any(part._forward_hooks for part in module.modules())
            nn.init.zeros_(module.fc.weight)
            np.testing.assert_array_equal(client.predict(example).probabilities, before)
    finally:
        torch.set_num_threads(threads)


def test_mean_and_std_are_applied_last(capsys):
    module, example = students.made("residual")
    drawing = {"strokes": [{"points": [[70, 60], [210, 60], [120, 230]]}]}
    inputs = []
    for options in ({}, {"mean": 0.1307, "std": (0.3081,)}):
        with (
            shown(module, example - 1, **options) as viewer,
            Client(viewer.url, "custom") as client,
        ):
            inputs.append(client.activations(drawing, "input")["input"])
            assert client.predict({"strokes": []}).blank
            kept = client.activations({"sample": "example-0"}, "input")["input"]
            np.testing.assert_array_equal(kept, example[0] - 1)
        assert ("pass mean=" in capsys.readouterr().err) == (not options)
    assert (inputs[0].min(), inputs[0].max()) == (0, pytest.approx(1))
    np.testing.assert_allclose(inputs[1], (inputs[0] - 0.1307) / 0.3081, atol=1e-6)


class Forks(nn.Module):
    def __init__(self):
        super().__init__()
        self.dim, self.bright, self.fc = nn.Conv2d(1, 2, 3), nn.Conv2d(1, 2, 3), nn.Linear(8, 3)

    def forward(self, x):
        x = self.bright(x) if x.mean() > 0.5 else self.dim(x)
        return self.fc(x.flatten(1))


class Chatty(Forks):
    """It makes other calls every other time."""

    runs = 0

    def forward(self, x):
        self.runs += 1
        if self.runs % 2:
            x.size()
        return self.fc(self.dim(x).flatten(1))


def test_a_branch_over_values_gives_the_right_answer_and_no_wrong_layer():
    module, dim = Forks(), torch.rand(1, 1, 4, 4) / 2
    with shown(module, dim) as viewer, Client(viewer.url, "custom") as client:
        for given in (dim, dim + 1):
            expected = module(given).detach().softmax(1)[0]
            np.testing.assert_allclose(client.predict(given).probabilities, expected, atol=1e-6)
        assert "dim" in client.activations(dim)
        assert list(client.activations(dim + 1)) == ["input", "fc", "softmax"]
        with pytest.raises(InvalidInput, match="another path, without layer dim"):
            client.working(dim + 1, "dim", (0, 0, 0))


def test_calls_that_come_and_go_do_not_shift_the_layers():
    module, given = Chatty(), torch.rand(1, 1, 4, 4)
    with shown(module, given) as viewer, Client(viewer.url, "custom") as client:
        for _ in range(3):
            values = client.activations(given)
            np.testing.assert_array_equal(values["dim"], module.dim(given).detach()[0])


class Does(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


GREY = torch.rand(1, 1, 28, 28)


@pytest.mark.parametrize(
    ("module", "example", "options", "words"),
    [
        (
            students.Residual,
            GREY,
            {},
            "instance of torch.nn.Module or keras.Model, not the class Residual",
        ),
        (students.Cifar(), GREY, {}, "Cifar cannot take an input of shape 1,28,28"),
        (students.Cifar(), torch.rand(1, 4, 32, 32), {}, "1 channel for grey or 3 for colour"),
        (students.Residual(), (1, 28, 28), {}, "must be a tensor or array"),
        (students.Residual(), GREY / 0, {}, "NaN or infinity"),
        (students.Residual(), GREY, {"classes": ["a", "b"]}, "10 classes apart.* 2 class names"),
        (students.Residual(), GREY, {"mean": [0, 0, 0]}, "mean must be one number"),
        (students.Residual(), GREY, {"std": 0}, "std must be above 0"),
        (students.Residual(), GREY, {"fit": "stretch"}, "'ink', 'crop' or 'none'"),
        (Does(lambda x: x.view(1, 4, 196)), GREY, {}, "for each class, or a picture.*4×196"),
        (Does(lambda x: x.flatten(1).argmax(1)), GREY, {}, "not their argmax"),
        (Does(lambda x: torch.from_numpy(x.numpy()[0, 0, :1])), GREY, {}, "stays in torch"),
    ],
)
def test_a_mistake_gets_one_sentence(module, example, options, words):
    with pytest.raises(InvalidInput, match=words) as caught:
        shown(module, example, **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("shape", [(1, 1, 28, 28), (5, 28, 28), (4, 784), (784,)])
def test_a_model_that_takes_flat_rows_gets_them(shape):
    module, example = nn.Sequential(nn.Linear(784, 10)), torch.rand(shape)
    expected = module(example.view(-1, 784)).detach().softmax(1)
    with shown(module, example) as viewer, Client(viewer.url) as client:
        last = client.predict({"sample": f"example-{len(expected) - 1}"})
        np.testing.assert_allclose(last.probabilities, expected[-1], atol=1e-6)
        assert list(client.activations(GREY)) == ["input", "flatten1", "linear0", "softmax"]


class Embeds(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Linear(784, 2)
        self.add_module("分类器", nn.Linear(2, 5))

    def forward(self, x):
        point = self.embed(x.flatten(1))
        labels = self.get_submodule("分类器")(point).sigmoid()
        return point, labels, labels.sum()


def test_several_sigmoids_beside_smaller_features_are_the_answer_as_they_are():
    module = Embeds()
    with shown(module, GREY) as viewer, Client(f"{viewer.url}?model=custom#v=1") as client:
        np.testing.assert_allclose(
            client.predict(GREY).probabilities, module(GREY)[1].detach()[0], atol=1e-6
        )
        assert list(client.activations(GREY))[-3:] == ["embed", "linear1", "sigmoid1"]


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (lambda x: nn.functional.dropout(x).flatten(1), {"pixels": "0..1"}, "dropout1 stays on"),
        (lambda x: x.flatten(1).softmax(0), {"pixels": "0..1"}, "softmax1 runs along the batch"),
        (lambda x: x.flatten(1), {"mean": 33, "std": 78}, "divide yours by 255"),
    ],
)
def test_a_likely_slip_is_pointed_out(capsys, function, options, words):
    with shown(Does(function), GREY, **options):
        (line,) = capsys.readouterr().err.splitlines()
    assert words in line


def test_an_output_of_nan_is_said_in_words():
    module = Does(lambda x: (x.flatten(1)[:, :10] - 2).log())
    with shown(module, GREY) as viewer, Client(viewer.url, "custom") as client:
        assert client.describe()["layers"][-1]["typical_peak"] == 0
        with pytest.raises(InvalidInput, match="NaN"):
            client.predict(GREY)
