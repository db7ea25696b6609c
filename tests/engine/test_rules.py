"""The page's forward and backward rules, against PyTorch."""

import base64
import copy
import math
from functools import partial

import numpy as np
import pytest
import torch
from torch import nn

from convscope import paths
from convscope.network import scoring
from convscope.network.ops import OPERATIONS, activation
from convscope.web.pages.networks import KINDS, obstacle
from convscope.zoo.stored import built_in
from tests.engine.graphs import random_network, rarer_network
from tests.engine.page import ask, assert_near
from tests.js.node import in_node
from tests.support import students
from tests.support.sweeps import swept_but

RUN = """({ input, start, grad }) => {
  const pass = forward(network, tensor(input));
  backward(pass, start, grad, { parameters: [...network.parameters.keys()] });
  const grads = [...pass.parameters].map(([key, { grad }]) => [key, grad]);
  return { run: pass.outputs, parameters: Object.fromEntries(grads) };
}"""


def assert_as_in_pytorch(model, example):
    assert obstacle(model) is None
    network, x = model.network(), example[0].numpy()
    logits = network.layers[network.logits]
    mix = np.random.default_rng(0).normal(size=max(2, *logits.shape)).astype(np.float32)
    grad = mix if logits.shape != (1,) else np.diff(mix) / 2
    case = {"input": x.tolist(), "start": logits.name, "grad": grad.tolist()}
    (found,) = ask(model, RUN, [case])
    values = network.capture(x)
    names = list(values)
    for name in names:
        assert found["run"][name]["shape"] == list(values[name].shape)
        assert_near(found["run"][name]["values"], values[name], name=name)
    for name in names[: names.index(logits.name) + 1]:
        expected = scoring.gradients(network, x[None], mix, name if name != "input" else None)[1]
        assert_near(found["run"][name]["grad"], expected, name=f"the gradient at {name}")
    return found["parameters"], mix


def assert_parameters_learn_alike(model, example):
    found, mix = assert_as_in_pytorch(model, example)
    network = model.network()
    module = copy.deepcopy(network.module).requires_grad_()
    (module(example)[0] @ torch.from_numpy(mix)).backward()
    grads = {
        id(own): twin.grad
        for own, twin in zip(network.module.parameters(), module.parameters(), strict=True)
    }
    assert len(found) == len(grads)
    for key, grad in found.items():
        name, _, part = key.rpartition(".")
        assert_near(grad, grads[id(getattr(network.layers[name], part))].numpy(), name=key)


@pytest.mark.parametrize("name", ["lenet", "mlp", "resnet-mini"])
def test_a_built_in_model(name):
    model = built_in(name)
    digit = model.fit_sample(model.samples["mnist-3"]).tensor
    assert_parameters_learn_alike(model, torch.tensor(digit)[None])


@pytest.mark.parametrize("seed", swept_but(range(30), *range(12)))
def test_a_random_graph(seed):
    module, example = random_network(seed)
    assert_parameters_learn_alike(students.as_model(module, example), example)


def test_the_rarer_operations():
    module, example = rarer_network()
    assert_parameters_learn_alike(students.as_model(module, example), example)


def test_the_random_graphs_use_every_operation_that_the_page_has():
    graphs = [students.as_model(*random_network(seed)).network().layers for seed in range(30)]
    graphs.append(students.as_model(*rarer_network()).network().layers)
    used = {
        name for layers in graphs for one in layers.values() for name in (one.kind, one.function)
    }
    kinds = {operation.model_fields["kind"].default for operation in OPERATIONS}
    in_page = kinds & {path.stem for path in (paths.STATIC / "engine/ops").iterdir()}
    assert (in_page | set(activation.FORMULAS)) - used == {"logsoftmax"}


@pytest.mark.parametrize("name", students.EXPLAINED)
def test_a_students_model(name):
    module, example = students.made(name)
    assert_as_in_pytorch(students.as_model(module, example), example)


@pytest.mark.parametrize("ending", [nn.Softmax, nn.LogSoftmax])
def test_the_gradient_through_a_softmax(ending):
    torch.manual_seed(0)
    module = nn.Sequential(nn.Flatten(), nn.Linear(9, 10), ending(1))
    x, grad = torch.rand(1, 1, 3, 3, requires_grad=True), torch.randn(10)
    (module(x)[0] @ grad).backward()
    model = students.as_model(module, x)
    start = model.network().steps[-1].layer.name
    (found,) = ask(model, RUN, [{"input": x[0].tolist(), "start": start, "grad": grad.tolist()}])
    assert_near(found["run"]["input"]["grad"], x.grad.numpy())


def test_the_page_has_each_activation_that_the_server_offers_it():
    program = """const { CLAMPS, FORMULAS } = await import("./engine/ops/activation.ts");
    console.log(JSON.stringify(Object.keys({ ...CLAMPS, ...FORMULAS })));"""
    assert set(in_node(program, None)) == set(activation.FORMULAS)


def test_the_page_has_a_rule_for_each_kind_that_the_server_offers_it():
    program = """const { OPERATIONS } = await import("./engine/ops/ops.ts");
    console.log(JSON.stringify(Object.keys(OPERATIONS)));"""
    assert set(in_node(program, None)) == KINDS


SAMPLED = """({ input, target }) => {
  const pass = forward(network, tensor(input));
  const grad = network.classes.map((_name, i) => Number(i === target));
  backward(pass, network.logits, grad, { parameters: [...network.parameters.keys()] });
  const some = (all) => all.filter((_value, i) => i % Math.ceil(all.length / 1999) === 0);
  const pick = (all, part) => new Map([...all].map(([key, one]) => [key, some(one[part])]));
  const gates = network.layers.filter((layer) => layer.function === "relu6").map(({ name }) => {
    const open = pass.outputs.get(name).values.map((value) => value > 0 && value < 6);
    return [name, Buffer.from(open).toString("base64")];
  });
  const grads = pick(pass.outputs, "grad");
  return [pick(pass.outputs, "values"), grads.get("input"), pick(pass.parameters, "grad"), gates];
}"""


def some(array):
    return array.ravel()[:: math.ceil(array.size / 1999)]


def gated(gate, _module, given, made):
    return made.detach() + gate * (given[0] - given[0].detach())


def test_mobilenet_forwards_and_backwards(pulled):
    model, target = pulled("mobilenet").load(), 285
    assert obstacle(model) is None
    network, x = model.network(), model.fit_sample(model.samples["cat"]).tensor
    case = {"input": x.tolist(), "target": target}
    ((values, grad, learned, gates),) = ask(model, SAMPLED, [case])
    exact = network.capture(x)
    for name, expected in exact.items():
        assert_near(values[name], some(expected), name=name)
    # Of six million ReLU6 units, rounding puts a few on the other side of a corner, where the slope
    # jumps. So PyTorch is given the page's gates.
    module, batch = copy.deepcopy(network.module).requires_grad_(), torch.tensor(x[None])
    flipped = 0
    for name, text in gates:
        gate = np.frombuffer(base64.b64decode(text), np.uint8).reshape(exact[name].shape)
        flipped += np.sum(gate != (exact[name] > 0) & (exact[name] < 6))
        module.get_submodule(name).register_forward_hook(partial(gated, torch.tensor(gate)))
    assert flipped < 20
    module(batch.requires_grad_())[0, target].backward()
    assert_near(grad, some(batch.grad.numpy()))
    for key, parameter in module.named_parameters():
        assert_near(learned[key], some(parameter.grad.numpy()), name=key)
