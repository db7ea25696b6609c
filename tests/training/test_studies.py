"""The studies run as documented, and the words on the pages hold for what they recorded."""

import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch import nn
from typer.testing import CliRunner

from convscope import cli
from convscope.experiments import centred, records
from convscope.training import mnist
from convscope.training.studies import depth, scarcity, shifts
from convscope.training.studies.bench import padded
from convscope.web.pages.facts import Facts
from tests.support import plain
from tests.support.api import refusal

STUDIES = {"shifts": shifts, "depth": depth, "scarcity": scarcity}


@pytest.fixture(scope="module")
def facts(client):
    return Facts(client.app.state.library)


def outline(record):
    """All that says which runs were made."""
    kept = ("model", "network", "batch_norm", "seed", "convolutions", "channels", "parameters")
    runs = [[run.get(key) for key in kept] for run in record["runs"]]
    return runs, record.get("shifts"), record.get("sizes"), record.get("window")


@pytest.mark.parametrize("name", STUDIES)
def test_the_command_makes_the_runs_that_are_shipped(client, small_mnist, tmp_path, name):
    out = tmp_path / "runs.json"
    arguments = ["study", name, "--out", out, "--mnist", small_mnist, "--steps", 2]
    assert CliRunner().invoke(cli.app, list(map(str, arguments))).exit_code == 0
    made, shipped = json.loads(out.read_text()), client.get(f"/api/v1/studies/{name}").json()
    assert outline(made) == outline(shipped)
    assert (
        shipped["schedule"]
        == STUDIES[name].SCHEDULE.model_dump()
        == made["schedule"] | {"steps": STUDIES[name].SCHEDULE.steps}
    )
    assert shipped["test_digits"] == 10_000


def test_the_centred_networks_come_from_their_command_and_fit_the_lesson(small_mnist, tmp_path):
    out = tmp_path / "centred.safetensors"
    arguments = ["study", "centred", "--out", out, "--mnist", small_mnist, "--steps", 2]
    assert CliRunner().invoke(cli.app, list(map(str, arguments))).exit_code == 0
    made, shipped = (
        {k: v.shape for k, v in load_file(path).items()} for path in (out, centred.FILE)
    )
    assert made == shipped
    dense, lenet, pooled = centred.record().accuracies.values()
    assert min(dense[0], lenet[0], pooled[4]) > 0.95
    assert dense[2] < lenet[2]
    assert lenet[4] < 0.25


def test_an_unknown_study_is_refused(client):
    assert "shifts, depth, scarcity" in refusal(client.get("/api/v1/studies/width"), 404)


@pytest.mark.sweep
def test_the_recorded_first_gradients_come_again_from_their_seed(data):
    examples = padded(mnist.read(data / "mnist", "train"))
    for run in (run for run in records.depth().runs if run.seed == 1):
        torch.manual_seed(1)
        module = depth.build(next(p for p in depth.PLANS if p.name == run.network), run.batch_norm)
        batch = torch.randint(60_000, (64,))
        nn.CrossEntropyLoss()(module(examples.images[batch]), examples.labels[batch]).backward()
        sizes = [
            m.weight.grad.double().norm() for m in module.modules() if isinstance(m, nn.Conv2d)
        ]
        np.testing.assert_allclose(sizes, run.first_gradients, rtol=0.1)


def test_the_recorded_shifts_of_the_shipped_lenet_are_plain_pytorchs(data, facts):
    test = mnist.read(data / "mnist", "t10k")
    images = np.pad(test.images / np.float32(255), ((0, 0), (6, 0), (6, 0)))[:, None, :32, :32]
    read = plain.lenet(plain.stored("lenet"), torch.tensor(images)).argmax(1).numpy()
    assert (read == test.labels).mean() == pytest.approx(facts.shifted("lenet", 4, True), abs=3e-4)


def test_the_two_deep_networks_differ_in_the_add_alone():
    pair = depth.Pair(3, batch_norm=False, adds=True)
    x = torch.rand(1, 3, 4, 4)
    made = pair.second(pair.first(x).relu())
    assert torch.equal(pair(x), (x + made).relu())
    pair.adds = False
    assert torch.equal(pair(x), made.relu())


def test_what_go_deeper_says(facts):
    shallow, deep, residual, wide = map(facts.depth, ("shallow", "plain", "residual", "wide"))
    assert deep.parameters == residual.parameters == pytest.approx(wide.parameters, rel=0.01)
    assert deep.losses[0] > shallow.losses[1] > shallow.losses[0] > residual.losses[1]
    assert residual.losses[0] < wide.loss <= residual.loss
    assert deep.first_gradient > 50 * deep.last_gradient
    bare = facts.depth("plain", batch_norm=False)
    assert bare.first_gradient < 1e-12 * bare.last_gradient
    assert bare.loss == pytest.approx(np.log(10), abs=0.01)
    assert facts.depth("residual", batch_norm=False).losses[1] < 1.5


def test_what_move_it_says(facts):
    assert facts.shifted("lenet", 2) > facts.shifted("mlp", 2) + 0.2
    assert facts.shifted("lenet", 4) < 0.3
    assert facts.shifted("lenet-global-padded", 4) > 0.9
    for name in ("lenet-global", "resnet-mini"):
        assert 0.5 < facts.shifted(name, 4) < 0.8
    assert facts.shifted("mlp", 2, shipped=True) > 0.95


def test_the_lead_of_convolution_narrows_with_data_but_stays(facts):
    leads = [facts.trained_on("lenet", n) - facts.trained_on("mlp", n) for n in (100, 60_000)]
    assert leads[0] > leads[1] > 0


def test_some_of_the_starting_noise_stays_in_lenets_filters():
    files = ("snapshots/step-0", "weights")
    first, last = (plain.stored("lenet", file)["conv1.weight"].ravel() for file in files)
    assert np.corrcoef(first, last)[0, 1] > 0.25
