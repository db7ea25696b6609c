"""What one pass over a user's data finds, against plain PyTorch."""

import copy
import re

import numpy as np
import pytest
import torch
from torch.nn import functional
from torch.utils.data import DataLoader, Subset, TensorDataset

import convscope
from benchmarks import shapes
from benchmarks.shapes import CLASSES
from convscope import Client, InvalidInput
from convscope.zoo.data.folders import Folders
from tests.support import attending, own_data
from tests.support.api import refusal


@pytest.fixture(scope="module")
def plain(project):
    folder, net = project
    inputs, labels = own_data.read(folder / "val")
    with torch.no_grad():
        return inputs, labels, net.layers(inputs)


def test_accuracy_and_the_gallery_are_pytorchs(serve, plain):
    _, labels, layers = plain
    client, (sure, answers) = serve(), layers["fc"].softmax(1).max(1)
    found = client.post("accuracy", json={}).json()
    assert (found["correct"], found["total"]) == ((answers == labels).sum(), 120)
    assert found["confusion"] == torch.bincount(4 * labels + answers).view(4, 4).tolist()

    wrong = sorted((answers != labels).nonzero().ravel().tolist(), key=lambda i: -sure[i])
    gallery = client.get("gallery?limit=120").json()
    assert gallery["mistakes"] == len(wrong) >= 3
    assert [one["sample"] for one in gallery["pictures"][: len(wrong)]] == [
        f"data-{i}" for i in wrong
    ]
    assert gallery["pictures"][0]["confidence"] == pytest.approx(sure[wrong[0]].item(), abs=1e-5)
    strays = client.get("gallery?label=square&read=0").json()
    assert strays["total"] == found["confusion"][2][0]
    assert any(one["name"].startswith("square/stray") for one in strays["pictures"])
    (one,) = client.get("gallery?sample=data-5").json()["pictures"]
    assert (one["name"], one["label"]) == ("circle/00008.png", 0)
    assert client.get("gallery?offset=7&limit=2").json()["pictures"] == gallery["pictures"][7:9]


@pytest.mark.parametrize("name", ["relu1", "relu2", "relu3", "fc"])
def test_health_and_top_patches_are_pytorchs(serve, plain, name):
    _, labels, layers = plain
    client, values = serve(), layers[name].reshape(120, layers[name].shape[1], -1)
    peaks, places = values.max(2)
    health = client.get(f"layers/{name}/health").json()
    assert health["dead"] == (peaks.amax(0) <= 0).nonzero().ravel().tolist()
    assert health["active_share"] == pytest.approx(
        (values > 0).float().mean((0, 2)).tolist(), abs=1e-4
    )
    channel = int(peaks.mean(0).argmax())
    by_class = torch.stack([peaks[labels == i, channel].relu().mean() for i in range(4)])
    assert health["favourites"][channel][0] == by_class.argmax()

    patches, best = (
        client.get(f"layers/{name}/patches/{channel}").json()["patches"],
        peaks[:, channel].topk(9),
    )
    assert [one["sample"] for one in patches] == [f"data-{i}" for i in best.indices]
    assert [one["value"] for one in patches] == pytest.approx(best.values.tolist(), abs=1e-4)
    assert np.ravel_multi_index(patches[0]["unit"], layers[name].shape[1:]) == (
        channel * values.shape[2] + places[best.indices[0], channel]
    )


def test_the_summary_has_the_planted_faults_and_the_principal_components(serve, plain):
    summary = serve().get("survey").json()
    filters = {one["layers"][0]: one for one in summary["filters"]}
    assert set(filters["conv2"]["dead"]) >= set(own_data.DEAD)
    assert (filters["conv1"]["near_zero"], filters["fc"]["dead"], summary["findings"]) == (
        [3],
        [],
        [],
    )
    hidden = plain[2]["relu3"].double()
    left, sizes, _ = torch.linalg.svd(hidden - hidden.mean(0))
    points = [[abs(one["x"]), abs(one["y"])] for one in summary["projection"]]
    np.testing.assert_allclose(points, (left[:, :2] * sizes[:2]).abs(), atol=2e-3)


def test_an_edit_is_scored_on_the_data(serve, project, plain):
    inputs, labels, _ = plain
    net = copy.deepcopy(project[1])
    off = [0, 2, 3, 6, 7, 8]
    net.conv2.weight.data[off] = net.conv2.bias.data[off] = 0
    client, edits = serve(), [{"layer": "conv2", "filter": one, "off": True} for one in off]
    found = client.post("accuracy?each=0", json={"edits": edits}).json()
    assert (found["correct"], found["misread"]) == ((net(inputs).argmax(1) == labels).sum(), [])
    assert found["correct"] != client.post("accuracy", json={}).json()["correct"]


def test_one_pass_serves_every_question(serve, monkeypatch):
    load, loaded = Folders.load, []
    monkeypatch.setattr(Folders, "load", lambda self, i: loaded.append(i) or load(self, i))
    client = serve(checkpoints=None)
    for route in ("survey", "gallery", "layers/relu1/health", "samples"):
        client.get(route).raise_for_status()
    client.post("accuracy", json={}).raise_for_status()
    assert loaded.count(119) == 1


def test_the_pictures_are_the_samples_and_set_the_colour_scales(serve, plain):
    client = serve()
    samples = client.get("samples").json()["samples"]
    assert [one["label"] for one in samples] == [CLASSES[i] for i in plain[1]]
    assert {one["origin"] for one in samples} == {"data"}
    assert [
        one["label"] for one in client.get("samples?featured=true").json()["samples"]
    ] == CLASSES
    (given,) = client.post("activations?layers=input", json={"sample": "data-77"}).json()["layers"]
    np.testing.assert_allclose(given["values"], plain[0][77], atol=1e-6)
    described = client.get(str(client.base_url).rstrip("/")).json()
    peak = next(one["typical_peak"] for one in described["layers"] if one["name"] == "relu2")
    assert peak == pytest.approx(plain[2]["relu2"].amax((1, 2, 3)).median().item(), rel=0.15)
    assert "no sample" in refusal(client.post("predict", json={"sample": "data-120"}), 422)


def test_the_checkpoints_are_compared_as_pytorch_would(serve, project, plain):
    inputs, labels, _ = plain
    nets = {step: shapes.Net() for step in (0, 9, 30)}
    for step, net in nets.items():
        net.load_state_dict(torch.load(project[0] / f"run/net2_step{step}.pt"))
    with torch.no_grad():
        logits = {step: net(inputs) for step, net in nets.items()}
    right = {step: one.argmax(1) == labels for step, one in logits.items()}
    client = serve()
    for stage, step in zip(client.get("history").json()["snapshots"], nets, strict=True):
        expected = (
            step,
            functional.cross_entropy(logits[step], labels).item(),
            right[step].float().mean().item(),
        )
        assert tuple(stage.values()) == pytest.approx(expected, abs=1e-4)

    found = client.get("comparison?base=9&step=30&limit=120").json()
    for key, chosen in (("won", right[30] & ~right[9]), ("lost", right[9] & ~right[30])):
        assert {one["sample"] for one in found[key]["pictures"]} == {
            f"data-{i}" for i in chosen.nonzero().ravel()
        }
    old, new = (
        torch.column_stack([conv.weight.flatten(1), conv.bias]).detach()
        for conv in (nets[9].conv2, nets[30].conv2)
    )
    moved = (new - old).norm(dim=1) / old.norm(dim=1).mean()
    assert found["layers"][1] == {"name": "conv2", "moved": pytest.approx(moved.tolist(), abs=1e-5)}
    assert "one of 0, 9, 30" in refusal(client.get("comparison?base=8"), 422)


def findings(client):
    return " ".join(client.get("survey").json()["findings"])


def test_a_wrong_order_of_classes_is_named(serve, tmp_path):
    (tmp_path / "classes.txt").write_text("\n".join([*CLASSES[1:], CLASSES[0]]))
    said = findings(serve(classes=tmp_path / "classes.txt"))
    assert "guessing would get 25.0%" in said
    assert "order of the classes is the likely cause" in said


def test_a_wrong_normalisation_is_named_with_flags_that_mend_it(serve):
    said = findings(serve(mean=[0], std=[4]))
    assert "normalisation is the likely cause" in said
    flags = {"mean": None, "std": None} | dict(re.findall(r"--(\w+) (\S+?),? ", said))
    assert serve(**flags).get("survey").json()["correct"] > 70


def test_random_and_diverged_weights_are_named(serve, project, tmp_path):
    assert "still random" in findings(serve(checkpoints=None))
    state = project[1].state_dict() | {"fc.bias": torch.full((4,), torch.nan)}
    torch.save(state, tmp_path / "nan.pt")
    client = serve(weights=tmp_path / "nan.pt")
    assert "NaN or infinite for 120 pictures, from layer fc on" in findings(client)
    assert client.get("gallery").json()["pictures"][0]["read"] is None


@pytest.mark.parametrize("wrap", [lambda d: d, DataLoader, lambda d: Subset(d, range(120))])
def test_a_dataset_gives_what_its_folder_does(project, plain, wrap):
    inputs, labels, layers = plain
    data = wrap(TensorDataset(inputs, labels))
    with convscope.show(project[1], data=data, block=False) as viewer, Client(viewer.url) as client:
        assert client.accuracy()["correct"] == (layers["fc"].argmax(1) == labels).sum()
        assert set(client.health("relu2")["dead"]) >= set(own_data.DEAD)
        assert client.gallery(limit=1)["total"] == client.survey()["total"] == 120


def test_show_takes_a_folder_and_checkpoints(project, plain):
    folder, net = project
    given = {"data": folder / "val", "checkpoints": folder / "run", "mean": 0.5, "std": 0.25}
    with (
        convscope.show(net, plain[0][0], block=False, **given) as viewer,
        Client(viewer.url) as client,
    ):
        assert client.describe()["classes"] == CLASSES
        assert client.history()[-1]["accuracy"] == client.accuracy()["correct"] / 120
        assert client.comparison(30)["won"]["total"] == 0


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ([], "not empty"),
        (iter([]), "has a length"),
        ([(torch.zeros(3, 32, 32), 4)], "label 4, and the model's classes are 0 to 3"),
        ([(object(), 1)], "pair of an input and a label"),
    ],
)
def test_a_dataset_that_does_not_fit_is_refused(data, words):
    with pytest.raises(InvalidInput, match=words):
        convscope.show(shapes.Net(), data=data, block=False)


def test_every_input_of_a_large_batch_is_kept(project, plain):
    with convscope.show(project[1], plain[0], block=False) as viewer, Client(viewer.url) as client:
        assert client.survey()["total"] == 120
        assert client.predict({"sample": "example-119"}).index == plain[2]["fc"][119].argmax()
        assert not client.predict({"sample": "cat"}).blank
        with pytest.raises(InvalidInput, match="--data"):
            client.accuracy()


@pytest.mark.parametrize("name", attending.ALL)
def test_a_transformer_is_surveyed_as_it_reads_each_input_alone(name):
    module, example = attending.made(name)
    inputs = torch.rand(12, *example.shape[1:])
    with convscope.show(module, inputs, block=False) as viewer, Client(viewer.url) as client:
        layer = next(one["name"] for one in client.describe()["layers"] if one["kind"] == "linear")
        maps = np.stack(
            [
                client._ask(["custom", "activations"], one, layers=layer, grid=True).json()[
                    "layers"
                ][0]["values"]
                for one in inputs
            ]
        )
        assert client.health(layer)["active_share"] == pytest.approx(
            (maps > 0).mean((0, 2, 3)), abs=0.02
        )


def said_of(module, inputs, labels):
    data = TensorDataset(inputs, labels)
    with convscope.show(module, data=data, block=False) as viewer, Client(viewer.url) as client:
        return " ".join(client.survey()["findings"])


def test_a_dataset_is_told_to_mend_its_transform(project, plain):
    assert "]) in the data set’s transform" in said_of(project[1], plain[0] / 16 + 0.5, plain[1])


def test_stale_statistics_are_named(project, plain):
    norm = torch.nn.BatchNorm2d(3)
    norm.weight.data, norm.bias.data = plain[0].std((0, 2, 3)), plain[0].mean((0, 2, 3))
    norm.running_var += 400
    module = torch.nn.Sequential(norm, project[1])
    assert "running statistics are stale" in said_of(module, *plain[:2])
