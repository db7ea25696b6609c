"""The sums behind the page's gradients, its steps and Fool it, against autograd."""

import copy

import numpy as np
import pytest
import torch
from safetensors.numpy import load
from torch.nn import functional

from convscope.zoo.custom.model import custom_model
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.stored import built_in
from tests.engine.graphs import random_network
from tests.engine.page import ask, assert_near
from tests.support import students
from tests.support.sweeps import swept_but

LABEL = 4
WORKINGS = """async ({ input, label, units, filters }) => {
  const own = await import("./engine/network/gradient-working.ts");
  const question = { engine: page, graph: network, input, label };
  question.layers = own.withGradient(network.layers, network);
  const found = { units: [], filters: [] };
  for (const [name, unit] of units)
    found.units.push(await own.gradientWorking(question, name, unit));
  for (const [name, ...place] of filters)
    found.filters.push(await own.filterGradient(question, net.layerOf(network, name), ...place));
  return found;
}"""


def autograd(model, example, loss):
    """The gradient at the input and at each layer that is a module, and that module."""
    module, x = copy.deepcopy(model.network().module).requires_grad_(), example.clone()
    outputs, layers = {"input": x.requires_grad_()}, dict(module.named_modules())
    for name in model.network().layers.keys() & layers.keys():
        if not list(layers[name].children()):
            layers[name].register_forward_hook(
                lambda _layer, _x, y, name=name: outputs.update({name: y}) or y.retain_grad()
            )
    loss(module(x), torch.tensor([LABEL])).backward()
    return {name: y.grad[0].double().numpy() for name, y in outputs.items()}, layers


def assert_workings_hold(model, example, loss=functional.cross_entropy):
    grads, modules = autograd(model, example, loss)
    chance = np.random.default_rng(0)
    units = [
        (name, [int(i) for i in np.unravel_index(at, grad.shape)])
        for name, grad in grads.items()
        for at in (np.abs(grad).argmax(), 0, *chance.integers(grad.size, size=3))
    ]
    weights = {
        name: modules[name].weight.grad.flatten(1).double().numpy()
        for name in grads
        if isinstance(modules.get(name), torch.nn.Conv2d | torch.nn.Linear)
    }
    filters = [
        (name, *map(int, chance.integers(grad.shape)))
        for name, grad in weights.items()
        for _ in range(3)
    ]
    case = {"input": {"tensor": example[0].tolist()}, "label": LABEL}
    (found,) = ask(model, WORKINGS, [case | {"units": units, "filters": filters}])
    for (name, unit), working in zip(units, found["units"], strict=True):
        expected = pytest.approx(grads[name][*unit], abs=1e-4 * np.abs(grads[name]).max() + 1e-9)
        terms = [np.dot(part["grads"], part["slopes"]) for part in working["parts"]]
        start = working.get("start", {"probability": 0, "target": 0})
        assert working["unexplained"] == []
        assert working["value"] == expected, (name, unit)
        assert sum(terms) + start["probability"] - start["target"] == expected, (name, unit)
    for (name, index, at), working in zip(filters, found["filters"], strict=True):
        room = 1e-4 * np.abs(weights[name]).max() + 1e-9
        np.testing.assert_allclose(working["weights"], weights[name][index], atol=room)
        products = working["sum"]["products"]
        total = products[at] if isinstance(modules[name], torch.nn.Linear) else sum(products)
        assert total == pytest.approx(weights[name][index, at], abs=room), name


def digit_for(model):
    return torch.tensor(model.fit_sample(model.samples["mnist-0"]).tensor)[None]


@pytest.mark.parametrize("name", ["lenet", "mlp", "resnet-mini"])
def test_the_workings_of_a_built_in_model(name):
    assert_workings_hold(built_in(name), digit_for(built_in(name)))


@pytest.mark.parametrize("seed", swept_but(range(20), *range(8)))
def test_the_workings_of_a_random_graph(seed):
    module, example = random_network(seed)
    assert_workings_hold(students.as_model(module, example), example)


def test_the_workings_of_independent_classes():
    def loss(logits, label):
        target = functional.one_hot(label, 10).float()
        return functional.binary_cross_entropy_with_logits(logits, target, reduction="sum")

    module, example = random_network(0)
    model = custom_model(module, InputSpec(tuple(example.shape[1:])), is_multi_label=True)
    assert_workings_hold(model, example, loss)
    call = "(input) => page.gradients(input, { label: 4 }).then((r) => r.loss)"
    (found,) = ask(model, call, [{"tensor": example[0].tolist()}])
    assert_near(found, loss(module(example), torch.tensor([4])).item())


@pytest.mark.parametrize("name", ["lenet", "resnet-mini"])
def test_steps_are_those_of_sgd(name):
    model = built_in(name)
    module, x = copy.deepcopy(model.network().module).requires_grad_(), digit_for(model)
    steps = [(x, 4, 0.001), (x.flip(3), 2, 0.003), (x, 4, 0.001)]
    for pixels, label, rate in steps:
        module.zero_grad()
        functional.cross_entropy(module(pixels), torch.tensor([label])).backward()
        torch.optim.SGD(module.parameters(), rate).step()
    updates = [{"pixels": one.ravel().tolist(), "label": y, "rate": r} for one, y, r in steps]
    inputs = [{"sample": None, "tensor": x[0].tolist(), "updates": own} for own in (updates, [])]
    found = ask(model, "(input) => page.gradients(input, { label: 4 }).then((r) => r.loss)", inputs)
    for loss, own in zip(found, (module, model.network().module), strict=True):
        assert_near(loss, functional.cross_entropy(own(x), torch.tensor([4])).item())
    assert found[0] < found[1] - 0.1


@pytest.mark.parametrize("with_weights", ["true", "false"])
def test_the_page_gives_the_gradients_that_the_server_gives(lenet, with_weights):
    given = {"tensor": digit_for(built_in("lenet"))[0].tolist()}
    query = {"label": 4, "layers": "conv1,conv2:3-4", "with_weights": with_weights}
    reply = lenet.post("gradients", given, format="safetensors", **query)
    call = "([input, query]) => page.gradients(input, query).then((r) => r.tensors)"
    (found,), expected = ask(built_in("lenet"), call, [[given, query]]), load(reply.content)
    assert found.keys() == expected.keys()
    for key, array in expected.items():
        assert_near(found[key]["values"], array, name=key)


FOOL = """async ({ input, aim, isAsking }) => {
  const { fool, foolByAsking } = await import("./engine/network/fooling.ts");
  if (!isAsking) return finish(fool(network, tensor(input), aim));
  const progress = { signal: new AbortController().signal, report() {} };
  return foolByAsking({ ...page, graph: async () => network }, { tensor: input }, aim, progress);
}"""


def honest_answers(model, x, found):
    """PyTorch's classes for the three pictures, which must be all that the figure says of them."""
    spec = model.input_spec
    mean, std = (np.reshape(one, (-1, 1, 1)) for one in (spec.mean, spec.std))
    received = np.reshape([one["values"] for one in found["pictures"]], (3, *x.shape))
    exact = 255 * (received * std + mean)
    before, nudge, after = levels = exact.round()
    np.testing.assert_allclose(exact, levels, atol=1e-3)
    assert 0 <= levels.min() <= levels.max() <= 255
    np.testing.assert_allclose(before, 255 * (x * std + mean), atol=0.501)
    assert np.abs(after - before).max() == found["moved"] <= found["size"]
    np.testing.assert_array_equal(nudge, 128 + found["gain"] * (after - before))
    batch = torch.tensor((levels / 255 - mean) / std, dtype=torch.float32)
    expected = model.network().module(batch).softmax(1).detach().numpy()
    for answer, own in zip(found["answers"], expected, strict=True):
        if not answer["blank"]:
            np.testing.assert_allclose(answer["probabilities"], own, atol=1e-4)
    return expected.argmax(1).tolist()


def test_a_nudged_digit_is_an_honest_picture_that_fools_pytorch_too():
    model = built_in("lenet")
    x = digit_for(model)[0].numpy()
    cases = [
        {"input": x.tolist(), "aim": {"target": 3, "size": size}} for size in (0, 3, 127, None)
    ]
    *found, asked = ask(model, FOOL, [*cases, cases[-1] | {"isAsking": True}])
    fooled = [honest_answers(model, x, one)[2] == 3 for one in found]
    assert fooled == [False, False, True, True]
    assert [one["size"] for one in found[:3]] == [0, 3, 127]
    assert found[-1]["size"] <= 64
    assert asked == found[-1]


def test_four_levels_turn_a_cat_into_a_toaster_for_pytorch_too(pulled):
    model = pulled("mobilenet").load()
    x, toaster = model.fit_sample(model.samples["cat"]).tensor, model.classes.index("toaster")
    (found,) = ask(model, FOOL, [{"input": x.tolist(), "aim": {"target": toaster, "size": 4}}])
    before, _nudge, after = honest_answers(model, x, found)
    assert (model.classes[before], after, found["moved"]) == ("Egyptian cat", toaster, 4)
