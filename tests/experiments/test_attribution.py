"""Each method against its definition, written out in plain PyTorch."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

import convscope
from convscope import Client, InvalidInput
from tests.support import plain, students
from tests.support.api import Served, refusal
from tests.support.sweeps import swept_but

THREE = {"sample": "mnist-173"}
WEIGHTS = plain.stored("lenet")


def explain(served, given=THREE, **query):
    reply = served.post("attribution", given, **query).raise_for_status().json()
    return reply | {"values": np.array(reply["values"])}


def lead(logits):
    return logits[..., 3] - logits[..., 8]


@pytest.fixture(scope="module")
def x(lenet):
    return torch.tensor(lenet.input(THREE))[None, None]


@pytest.mark.parametrize("model", plain.DIGIT_MODELS)
@pytest.mark.parametrize("query", [{}, {"versus": 8}, {"baseline": 0.5}], ids=str)
def test_integrated_gradients_sum_to_the_change_in_the_logit(client, x, model, query):
    ends = torch.cat([x, torch.full_like(x, query.get("baseline", 0))])
    logits = plain.DIGIT_MODELS[model](plain.stored(model), ends)
    now, start = (lead(logits) if "versus" in query else logits[:, 3]).tolist()
    reply = explain(Served(client, model), method="integrated-gradients", target=3, **query)
    assert (reply["score"], reply["baseline_score"]) == pytest.approx((now, start), abs=1e-3)
    assert reply["values"].sum() == pytest.approx(now - start, rel=0.005)
    assert reply["values"].shape == (32, 32)
    assert reply["values"].min() < 0 < reply["values"].max()


def test_integrated_gradients_of_each_pixel(lenet, x):
    path = (x * (torch.arange(10.0).view(10, 1, 1, 1) + 0.5) / 10).requires_grad_()
    lead(plain.lenet(WEIGHTS, path)).sum().backward()
    reply = explain(lenet, method="integrated-gradients", target=3, versus=8, points=10)
    np.testing.assert_allclose(reply["values"], (x * path.grad.mean(0))[0, 0], atol=1e-5)


def test_grad_cam_weighs_the_last_convolutions_activation(lenet, x):
    maps = plain.lenet_maps(WEIGHTS, x).requires_grad_()
    lead(plain.lenet_head(WEIGHTS, maps)).backward()
    coarse = (maps.grad.mean((2, 3), keepdim=True) * maps).sum(1, keepdim=True).relu().detach()
    reply = explain(lenet, target=3, versus=8)
    assert (reply["layer"], reply["empty"]) == ("relu2", False)
    stretched = functional.interpolate(coarse, 32, mode="bilinear")
    np.testing.assert_allclose(reply["values"], stretched[0, 0], atol=1e-6)
    # Cell i of relu2 sees pixels 2i to 2i + 13, so the middles run from pixel 6.5 to 24.5.
    between = functional.interpolate(coarse, 20, mode="bilinear")[0, 0, 1:-1, 1:-1]
    aligned = explain(lenet, target=3, versus=8, aligned=True)["values"]
    np.testing.assert_allclose(aligned[7:25, 7:25], between, atol=1e-6)
    assert not aligned[:5].any()


def test_grad_cam_follows_a_residual_block_to_its_end(client):
    assert explain(Served(client, "resnet-mini"))["layer"] == "block3.relu2"


@pytest.mark.parametrize("fill", [0, 1])
def test_occlusion_is_the_mean_fall_over_the_squares(lenet, x, fill):
    falls, counts = np.zeros((2, 32, 32))
    starts = [0, 5, 10, 15, 20, 24]  # The last square is moved back to end at the edge.
    for top in starts:
        for left in starts:
            square, covered = np.s_[top : top + 8, left : left + 8], x.clone()
            covered[0, 0][square] = fill
            falls[square] += lead(plain.lenet(WEIGHTS, x) - plain.lenet(WEIGHTS, covered)).item()
            counts[square] += 1
    reply = explain(lenet, method="occlusion", target=3, versus=8, fill=fill, size=8, stride=5)
    np.testing.assert_allclose(reply["values"], falls / counts, atol=1e-4)


def test_only_adding_ink_finds_the_gap_that_makes_a_3_no_8(lenet, x):
    erased, inked = (explain(lenet, method="occlusion", versus=8, fill=n)["values"] for n in (0, 1))
    is_blank = x[0, 0].numpy() == 0
    assert (inked * is_blank)[:, :16].max() > 2 * max(erased.max(), inked[:, 16:].max())


def test_an_empty_map_is_called_empty(lenet):
    blank = {"strokes": []}
    for method in ("integrated-gradients", "occlusion"):
        reply = explain(lenet, blank, method=method, target=3)
        assert reply["empty"]
        assert not reply["values"].any()
    silenced = THREE | {"edits": [{"layer": "fc3", "filter": 3, "off": True}]}
    assert explain(lenet, silenced, target=3)["empty"]
    assert "name one with target" in refusal(lenet.post("attribution", blank), 422)


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ({"target": 10}, 422, "no class '10'; use 0 to 9"),
        ({"target": -1}, 422, "no class"),
        ({"target": "²"}, 422, "no class"),
        ({"target": "\x1c3"}, 422, "no class"),
        ({"versus": "cat"}, 422, "versus: there is no class 'cat'"),
        ({"target": 3, "versus": 3}, 422, "another class"),
        ({"method": "lime"}, 422, "'gradcam'"),
        ({"fill": 1}, 422, "fill belongs to method=occlusion"),
        ({"layer": "fc1"}, 422, "needs maps"),
        ({"layer": "input"}, 422, "needs maps"),
        ({"layer": "nope"}, 404, "no layer"),
        ({"method": "occlusion", "fill": "nan"}, 422, "give one number"),
        ({"method": "occlusion", "fill": "0,5"}, 422, "give one number"),
        ({"method": "occlusion", "size": 2, "stride": 3}, 422, "untested"),
        ({"method": "integrated-gradients", "baseline": "white"}, 422, "baseline: give one"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(lenet, query, status, words):
    assert words in refusal(lenet.post("attribution", THREE, **query), status)


def test_grad_cam_is_refused_without_a_convolution(client):
    assert "has none" in refusal(Served(client, "mlp").post("attribution", THREE), 422)


def test_the_photo_model_by_class_name_and_within_a_limit_of_work(client, photo_weights):
    served, cat = Served(client, "resnet18"), {"sample": "cat"}
    reply = explain(served, cat, target="Egyptian cat")
    assert (reply["target"], reply["layer"]) == (285, "layer4.1.relu2")
    assert reply["values"].shape == (224, 224)
    too_fine = served.post("attribution", cat, method="occlusion", size=4)
    assert "coarser" in refusal(too_fine, 413)


@pytest.mark.parametrize(
    "name", swept_but(students.ALL, "tutorial", "classic", "dense", "recurrent", "residual")
)
def test_every_method_on_a_students_network(name):
    """Whatever ends it, log-odds are a difference of logits."""
    module, example = students.made(name)

    def odds(given):
        with torch.no_grad():
            shares = np.ravel(students.probabilities(name, module.eval()(given.clone())))
        return float(np.log(shares[1] / shares[0]))

    with convscope.show(module, example, block=False) as viewer, Client(viewer.url) as client:
        classes, change = {"target": 1, "versus": 0}, odds(example) - odds(example * 0)
        reply = client.attribution(example, "integrated-gradients", **classes)
        assert reply["score"] == pytest.approx(odds(example), abs=1e-4)
        if name != "odd":  # Its `right > 0` jumps, and no gradient shows a jump.
            assert reply["values"].sum() == pytest.approx(change, rel=0.02, abs=1e-3)
        whole = client.attribution(example, "occlusion", size=500, **classes)["values"]
        np.testing.assert_allclose(whole, change, atol=1e-4)
        if any(layer["kind"] == "conv" for layer in client.describe()["layers"]):
            assert client.attribution(example, **classes)["values"].shape == example.shape[2:]


class Awkward(nn.Module):
    """It overwrites its input and its maps, takes no batch, and may branch on a value."""

    def __init__(self, branches=False, detaches=False):
        super().__init__()
        self.conv, self.left, self.right = nn.Conv2d(1, 3, 3), nn.Linear(48, 2), nn.Linear(48, 2)
        self.branches, self.detaches = branches, detaches

    def head(self, maps, is_bright):
        return (self.right if is_bright else self.left)(maps.view(1, -1))

    def forward(self, x):
        is_bright = self.branches and x.mean() > 0.25
        maps = self.conv(x.mul_(2)).relu_()
        return self.head(maps.detach() if self.detaches else maps, is_bright)


@pytest.mark.parametrize("branches", [False, True])
def test_a_model_that_works_in_place_takes_no_batch_or_branches(branches):
    module, x = Awkward(branches), torch.rand(1, 1, 6, 6, generator=torch.manual_seed(0)) + 0.1
    maps = module.conv(2 * x).detach().requires_grad_()
    module.head(maps.relu(), branches)[0, 1].backward()
    coarse = (maps.grad.mean((2, 3), keepdim=True) * maps).sum(1, keepdim=True).relu().detach()
    with convscope.show(module, x * 0, block=False) as viewer, Client(viewer.url) as client:
        cam = client.attribution(x, target=1, layer="conv")["values"]
        falls = client.attribution(x, "occlusion", target=1, size=3, stride=3)["values"]
    expected = functional.interpolate(coarse, 6, mode="bilinear")[0, 0]
    np.testing.assert_allclose(cam, expected, atol=1e-6)
    covered = x.clone()
    covered[..., 3:, :3] = 0
    assert falls[5, 0] == pytest.approx((module(x) - module(covered))[0, 1].item(), abs=1e-5)


def test_a_model_that_cuts_its_gradients_says_so():
    x = torch.rand(1, 1, 6, 6)
    with (
        convscope.show(Awkward(detaches=True), x, block=False) as viewer,
        Client(viewer.url) as client,
    ):
        with pytest.raises(InvalidInput, match="use method=occlusion"):
            client.attribution(x)
        assert not client.attribution(x, "occlusion")["empty"]
