"""What is said of a finished model on its data, and of its checkpoints."""

from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from convscope.zoo.samples import mnist_samples, mnist_training
from convscope.zoo.stored import built_in
from tests.data import rows
from tests.data.rows import shown
from tests.support.sweeps import swept

pytestmark = pytest.mark.usefixtures("workdir")


def as_data(pixels, labels):
    return torch.tensor(np.array(pixels)).view(-1, 1, 28, 28) / 255, torch.tensor(labels).long()


TRAINING = as_data(*mnist_training())
DIGITS = as_data(*zip(*((d.pixels, int(d.label)) for d in mnist_samples().values()), strict=True))


def small(*ending):
    torch.manual_seed(1)
    return nn.Sequential(
        *(nn.Conv2d(1, 8, 5, 2), nn.ReLU(), nn.Conv2d(8, 16, 5, 2), nn.ReLU(), nn.Flatten()),
        *(nn.Linear(256, 64), nn.ReLU(), nn.Linear(64, 10), *ending),
    )


def trained(net, epochs=5, among=slice(None), parameters=None):
    """It saves a checkpoint after each epoch of 30 steps."""
    inputs, labels = (one[among] for one in TRAINING)
    optimiser = torch.optim.Adam(parameters or net.parameters(), 0.005)
    for epoch in range(1, epochs + 1):
        for batch in torch.randint(len(labels), (30, 32)):
            optimiser.zero_grad()
            functional.cross_entropy(net(inputs[batch]), labels[batch]).backward()
            optimiser.step()
        torch.save(net.state_dict(), f"epoch{epoch}.pt")
    return net


def survey_of(net, data=DIGITS, **query):
    with shown(net, data=data, checkpoints=".") as client:
        return client.survey(**query)


def test_a_softmax_before_cross_entropy_is_named_and_its_mend_is_not():
    net = trained(small(nn.Softmax(1)))
    answers = net(DIGITS[0]).argmax(1)
    missed = [f"'{digit}'" for digit in range(10) if digit not in answers]
    assert (answers == DIGITS[1]).float().mean() > 0.5
    evidence, cause = survey_of(net)["findings"]
    assert f"never predicts {', '.join(missed)}, which {100 * len(missed)} of" in evidence
    assert "ends in a softmax" in cause
    assert survey_of(trained(small()))["findings"] == []


@pytest.mark.parametrize("ending", [[], [nn.LogSoftmax(1)]])
def test_a_class_that_training_lacked_is_named_without_that_cause(ending):
    (said,) = survey_of(trained(small(*ending), 2, TRAINING[1] != 7))["findings"]
    assert "never predicts '7', which 100 of" in said


def test_a_few_pictures_of_a_class_or_a_softmax_alone_mean_nothing():
    net, _flags = rows.built(end="z.softmax(1)")
    assert survey_of(net, (rows.X, rows.Y))["findings"] == []
    net.head.bias[2] = -30
    assert survey_of(net, (rows.X[:18], rows.Y[:18]))["findings"] == []


def test_a_label_among_several_that_is_never_found_is_named():
    net, _flags = rows.built()
    net.head.bias[2] = -30
    data = (rows.X.repeat(2, 1, 1, 1), functional.one_hot(rows.Y.repeat(2)).float())
    with shown(net, data=data, multi_label=True) as client:
        assert "never predicts '2', which 20 of" in client.survey()["findings"][0]


def test_a_layer_that_never_moved_is_named_and_a_frozen_backbone_is_no_alarm():
    net = small()
    others = [one for name, one in net.named_parameters() if not name.startswith("2.")]
    (said,) = survey_of(trained(net, 3, parameters=others))["findings"]
    assert "of conv2 are the same at steps 1 and 3" in said
    assert "on purpose" in said
    summary = survey_of(trained(net, 3, parameters=net[5:].parameters()))
    assert summary["findings"] == []
    assert "of conv0, conv2 are the same" in summary["notes"][0]


def test_a_loss_that_turned_upwards_is_named_with_its_best_step():
    net, losses = trained(small(), 10, slice(100)), {}
    (said,) = survey_of(net)["findings"]
    for epoch in range(1, 11):
        net.load_state_dict(torch.load(f"epoch{epoch}.pt"))
        losses[epoch] = functional.cross_entropy(net(DIGITS[0]), DIGITS[1]).item()
    best = min(losses, key=losses.get)
    assert (
        f"lowest at step {best}, at {losses[best]:#.3g}, and has risen to {losses[10]:#.3g}" in said
    )
    assert f"Keep epoch{best}.pt" in said
    assert survey_of(net, step=best)["findings"] == []
    net.load_state_dict(torch.load(Path(f"epoch{best}.pt")))
    assert survey_of(net)["findings"] == []


@pytest.mark.parametrize("name", ["lenet", swept("mlp"), swept("resnet-mini")])
def test_a_built_in_model_and_its_own_run_raise_no_alarm(name):
    model = built_in(name)
    for step in model.steps[-6:]:
        torch.save(model.network(step).module.state_dict(), f"step{step}.pt")
    fitted = np.stack([model.fit_sample(one).tensor for one in mnist_samples().values()])
    assert survey_of(model.network().module, (fitted, DIGITS[1]))["findings"] == []
