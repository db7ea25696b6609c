"""The page's forward and backward rules, against PyTorch."""

import copy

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
