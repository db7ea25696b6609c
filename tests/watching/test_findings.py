"""Each slip is named first, and a healthy run raises no alarm at any of its points."""

import pytest
import torch
from torch import nn
from torch.nn import functional

from convscope.watching.findings import findings
from convscope.watching.recorder import Recorder
from convscope.wording import Message
from tests.support.slips import HEALTHY, NAMED_BY, SLIPS, dense, digits, findings_of
from tests.support.sweeps import swept, swept_but

SLIP_CASES = [
    (swept if place else pytest.param)(kind, run)
    for kind, runs in SLIPS.items()
    for place, run in enumerate(runs)
]
USUAL = [
    run
    for run in HEALTHY
    if run.model == "dense" and (run.scales or run.accumulate > 1 or run.first_layer == "frozen")
]


@pytest.mark.parametrize(("kind", "run"), SLIP_CASES, ids=str)
def test_a_slip_is_named_alone(kind, run):
    (finding,) = findings_of(run, seed=0)[-1]
    assert NAMED_BY[kind] in finding
    assert isinstance(finding, Message)


@pytest.mark.parametrize("run", swept_but(HEALTHY, *USUAL), ids=str)
def test_a_healthy_run_raises_no_alarm(run):
    assert [one for one in findings_of(run, seed=0) if one] == []


def found_after(step, model=None, steps=90, rate=0.05):
    """`step` is the body of a training loop."""
    torch.manual_seed(0)
    x, y, *validation = digits()
    model = model or dense()
    optimiser = torch.optim.SGD(model.parameters(), rate)
    recorder = Recorder(model, tuple(validation))
    found = []
    for chosen in torch.randint(len(x), (steps, 32)):
        step(model, x[chosen], y[chosen], optimiser, recorder.update)
        found += [one for one in findings(recorder) if one not in found]
    return found


def usual(model, x, y, optimiser, update):
    optimiser.zero_grad()
    loss = functional.cross_entropy(model(x), y)
    loss.backward()
    update(loss)
    optimiser.step()


def test_update_may_come_last_and_follow_several_backward_passes():
    def step(model, x, y, optimiser, update):
        for part in (slice(16), slice(16, 32)):
            loss = functional.cross_entropy(model(x[part]), y[part])
            loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        update(loss)

    assert found_after(step) == []


def test_a_backward_pass_for_adversarial_examples_is_no_slip():
    def step(model, x, y, optimiser, update):
        functional.cross_entropy(model(x.requires_grad_()), y).backward()
        usual(model, (x + 0.02 * x.grad.sign()).detach(), y, optimiser, update)

    assert found_after(step) == []


def test_a_descent_written_by_hand_is_seen_not_to_zero():
    def step(model, x, y, _optimiser, update):
        loss = functional.cross_entropy(model.forward(x), y)
        loss.backward()
        update(loss)
        for weight in model.parameters():
            weight.data -= 0.01 * weight.grad

    (finding,) = found_after(step)
    assert NAMED_BY["never zeroed"] in finding


def test_zeroing_before_the_step_moves_nothing():
    def step(model, x, y, optimiser, update):
        loss = functional.cross_entropy(model(x), y)
        loss.backward()
        update(loss)
        optimiser.zero_grad()
        optimiser.step()

    assert all("before zero_grad()" in one for one in found_after(step) or [""])


def test_layers_in_a_plain_list_are_named_and_unused_ones_are_not():
    class Listed(nn.Module):
        def __init__(self):
            super().__init__()
            self.hidden = [nn.Linear(784, 32)]
            self.unused = nn.Linear(3, 3)
            self.last = nn.Linear(32, 10)

        def forward(self, x):
            return self.last(self.hidden[0](x.flatten(1)).relu())

    (finding,) = found_after(usual, Listed())
    assert finding.startswith("The weights of 'hidden[0]' never move")


def test_a_model_may_normalise_its_own_input_in_place():
    class Scaling(nn.Sequential):
        def forward(self, x):
            x -= 0.13
            x /= 0.31
            return super().forward(x)

    assert found_after(usual, Scaling(*dense())) == []


def test_a_trained_model_may_be_tuned_at_a_tiny_rate():
    model = dense()
    assert found_after(usual, model, steps=200, rate=0.1) == []
    assert found_after(usual, model, rate=1e-5) == []


@pytest.mark.sweep
def test_labels_that_are_shuffled_apart_from_their_pictures_teach_nothing():
    def step(model, x, y, optimiser, update):
        usual(model, x, y[torch.randperm(len(y))], optimiser, update)

    assert "Nothing has been learned" in found_after(step, steps=1000, rate=0.02)[-1]
