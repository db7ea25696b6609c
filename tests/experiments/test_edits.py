"""An edit equals the same change made in plain PyTorch, and reaches no other request."""

import threading

import numpy as np
import pytest
import torch
from torch import nn

from convscope import InvalidInput
from convscope.network import scoring
from convscope.network.capture import Network
from convscope.network.edit_form import Edit
from convscope.network.edits import edited
from tests.support import plain
from tests.support.api import Served, refusal

SEVEN = {"sample": "mnist-0"}
SOBEL = [[-1, -2, 0, 2, 1]] * 5


def off(layer, index):
    return {"layer": layer, "filter": index, "off": True}


@pytest.mark.parametrize(
    ("model", "silenced", "replaced", "last"),
    [
        ("lenet", "conv1", "conv2", "fc3"),
        ("lenet", "fc2", "fc2", "fc3"),
        ("mlp", "fc1", "fc3", "fc3"),
        ("resnet-mini", "block2.conv1", "conv1", "fc"),
    ],
)
def test_edits_equal_the_same_change_in_plain_pytorch(client, model, silenced, replaced, last):
    served, weights = Served(client, model), plain.stored(model)
    new = torch.randn(weights[f"{replaced}.weight"].shape[1:], generator=torch.manual_seed(1))
    weights[f"{replaced}.weight"][3] = new
    for name in {f"{silenced}.weight", f"{silenced}.bias"} & set(weights):
        weights[name][2] = 0
    edits = [off(silenced, 2), {"layer": replaced, "filter": 3, "weight": new.tolist()}]
    before, after = served.layers(SEVEN), served.layers(SEVEN | {"edits": edits})
    expected = plain.DIGIT_MODELS[model](weights, torch.tensor(before["input"])[None])[0]
    np.testing.assert_allclose(after[last], expected, atol=1e-4)
    assert not after[silenced][2].any()
    assert np.abs(after[last] - before[last]).max() > 0.1
    np.testing.assert_array_equal(served.layers(SEVEN)[last], before[last])


def test_the_working_and_the_maps_show_the_edited_weights(lenet):
    given = SEVEN | {"edits": [{"layer": "conv1", "filter": 1, "weight": SOBEL, "bias": 0.5}]}
    working = lenet.post("layers/conv1/working", given, unit="1,9,14").json()
    assert (working["weight"], working["bias"]) == ([SOBEL], 0.5)
    assert working["value"] == pytest.approx(np.sum(np.multiply(working["inputs"], SOBEL)) + 0.5)
    maps = lenet.post("layers/conv1/filters/1/maps", given).json()
    np.testing.assert_allclose(np.add(maps["sum"], 0.5), maps["result"], atol=1e-5)


def test_a_run_that_overlaps_an_edited_one_is_unaffected():
    """The edited run is held in the middle of its forward pass while the other one runs."""
    inside, go_on = threading.Event(), threading.Event()

    class Gate(nn.Module):
        def forward(self, x):
            if threading.current_thread().name == "edited":
                inside.set()
                assert go_on.wait(30)
            return x

    module = nn.Sequential(nn.Flatten(), Gate(), nn.Linear(4, 3)).eval()
    network, x = Network(module, (1, 2, 2)), np.ones((1, 2, 2), np.float32)
    (name,) = network.weight_peaks
    usual, found = module(torch.ones(1, 4))[0].detach().numpy(), {}
    other = edited(network, [Edit(layer=name, filter=1, off=True)])
    thread = threading.Thread(target=lambda: found.update(other.capture(x)), name="edited")
    thread.start()
    assert inside.wait(30)
    np.testing.assert_array_equal(network.capture(x)[name], usual)
    go_on.set()
    thread.join()
    np.testing.assert_array_equal(found[name], usual * [1, 0, 1])


def test_requests_at_the_same_time_each_get_their_own_answer(lenet):
    """Accuracy runs in the pool's thread, and predictions beside it on the event loop."""
    usual = lenet.predict(SEVEN)
    dead = {"edits": [off("conv1", index) for index in range(6)]}
    replies = []
    thread = threading.Thread(target=lambda: replies.append(lenet.post("accuracy", dead).json()))
    thread.start()
    answers = [lenet.predict(SEVEN)]
    while thread.is_alive():
        answers.append(lenet.predict(SEVEN))
    assert all(answer == usual for answer in answers)
    assert replies[0]["correct"] == 100  # With no input left, every digit gets the same answer.


@pytest.mark.parametrize(
    ("edit", "status", "words"),
    [
        (off("conv9", 0), 404, "no layer 'conv9'"),
        (off("pool1", 0), 404, "has no filters"),
        (off("conv1", 6), 404, "use 0 to 5"),
        (off("conv1", -1), 404, "use 0 to 5"),
        (off("conv2", 0), 422, "edited twice"),
        (off("conv1", 1.5), 422, "edits[1].filter"),
        ({"layer": "conv1", "filter": 0}, 422, "either"),
        (off("conv1", 0) | {"weight": SOBEL}, 422, "either"),
        (off("conv1", 0) | {"weights": SOBEL}, 422, "'edits[1].weights'"),
        ({"layer": "conv1", "filter": 0, "weight": [[1] * 3] * 3}, 422, "1×5×5 numbers, not 3×3"),
        ({"layer": "conv2", "filter": 1, "weight": SOBEL}, 422, "6×5×5 numbers, not 5×5"),
        (
            {"layer": "conv1", "filter": 0, "weight": [*SOBEL[1:], [1]]},
            422,
            "weight[4] is a row of 1",
        ),
        ({"layer": "conv1", "filter": 0, "weight": []}, 422, "weight is empty"),
        *(
            ({"layer": "fc3", "filter": 0, "weight": [bad] * 84}, 422, words)
            for bad, words in [
                ("1", "not a number"),
                ("x" * 10_000, "not a number"),
                (None, "missing"),
                (True, "not a number"),
                (1e30, "within ±1,000,000"),
                (10**400, "too large"),
                ({}, "not a number"),
            ]
        ),
        ("conv1", 422, "send it as"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(lenet, edit, status, words):
    edits = [off("conv2", 0), edit]
    assert words in refusal(lenet.post("predict", SEVEN | {"edits": edits}), status)
    refusal(lenet.post("accuracy", {"edits": edits}), status)


def test_one_users_edit_does_not_decide_how_anothers_inputs_are_batched():
    class Relative(nn.Linear):
        def forward(self, x):
            return super().forward(x.flatten(1) / x.max())

    torch.manual_seed(0)
    network = Network(nn.Sequential(Relative(4, 1)).eval(), (1, 2, 2))
    silenced = edited(network, [Edit(layer=next(iter(network.weight_peaks)), filter=0, off=True)])
    assert [len(scoring.pieces(one, 3)) for one in (silenced, network)] == [3, 3]


def test_weights_that_are_computed_cannot_be_edited():
    linear = nn.utils.parametrizations.weight_norm(nn.Linear(4, 3))
    network = Network(nn.Sequential(nn.Flatten(), linear).eval(), (1, 2, 2))
    with pytest.raises(InvalidInput, match="anew at each call"):
        edited(network, [Edit(layer=next(iter(network.weight_peaks)), filter=0, off=True)])


@pytest.mark.parametrize("step", [136, None])
def test_accuracy_and_confusion_are_those_of_plain_pytorch(lenet, model, step):
    weights = plain.stored("lenet", f"snapshots/step-{step}" if step else "weights")
    weights["conv1.weight"][2] = weights["conv1.bias"][2] = 0
    samples = list(model.samples.values())
    inputs = torch.tensor(np.stack([model.fit_sample(sample).tensor for sample in samples]))
    read = plain.lenet(weights, inputs).argmax(1).tolist()
    query = {"step": step} if step else {}
    usual = lenet.post("accuracy", {}, **query).json()
    reply = lenet.post("accuracy", {"edits": [off("conv1", 2)]}, **query).json()
    expected = np.zeros((10, 10), int)
    np.add.at(expected, ([int(sample.label) for sample in samples], read), 1)
    assert reply["confusion"] == expected.tolist()
    assert (reply["correct"], reply["total"]) == (expected.trace(), 1000)
    assert reply["misread"] == [
        {"sample": sample.id, "label": sample.label, "read": str(index)}
        for sample, index in zip(samples, read, strict=True)
        if sample.label != str(index)
    ]
    assert usual != reply
    assert lenet.post("accuracy", {}, **query).json() == usual


def test_an_unknown_step_is_refused_with_the_known_ones(lenet):
    for route, given in (("accuracy", {}), ("attribution", SEVEN), ("shifts", SEVEN)):
        assert "0, 1, 3, 7" in refusal(lenet.post(route, given, step=5), 422)
