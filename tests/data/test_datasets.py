"""Data from Python, in each form that people have it."""

import io

import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader, SubsetRandomSampler, TensorDataset, default_collate

from convscope import InvalidInput
from tests.data.rows import ROWS, X, Y, built, picture, shown

pytestmark = pytest.mark.usefixtures("workdir")
PAIRS = list(zip(X, Y, strict=True))


def png(tensor):
    picture(tensor).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def score(client):
    return [*map(client.survey().get, ("correct", "total"))]


@pytest.mark.parametrize(
    "data",
    [
        (X, Y),
        [X, Y],
        (X.numpy(), Y.tolist()),
        ([*map(picture, X)], Y),
        {"x": X, "y": Y},
        [{"image": x, "label": y, "path": "a.png"} for x, y in PAIRS],
        [{"scan": x, "grade": y} for x, y in PAIRS],
        [(png(x), y) for x, y in PAIRS],
        ((X * 255).byte().permute(0, 2, 3, 1).numpy(), Y.numpy()),
        DataLoader(PAIRS, 64, drop_last=True),
        DataLoader(
            PAIRS, 4, collate_fn=lambda batch: [one.squeeze() for one in default_collate(batch)]
        ),
        DataLoader([{"img": x, "target": y} for x, y in PAIRS], 4, shuffle=True),
    ],
)
def test_every_form_gives_the_same_inputs_and_labels(data):
    with shown(built()[0], X[0], data=data) as client:
        assert score(client) == [30, 30]
        np.testing.assert_array_equal(client.activations({"sample": "data-4"})["input"], X[4])


@pytest.mark.parametrize(
    ("own", "names"),
    [({"c": 2, "a": 0, "b": 1}, "abc"), (np.array([*"abc"]), "abc"), (3, "012"), (None, "012")],
)
def test_a_data_set_may_name_its_classes(own, names):
    data = TensorDataset(X, Y)
    data.classes = own
    with shown(built()[0], data=data) as client:
        assert client.describe()["classes"] == [*names]


def test_a_loader_gives_only_what_its_sampler_draws():
    labels = torch.cat([Y[:24], (Y[24:] + 1) % 3])
    loader = DataLoader(TensorDataset(X, labels), 4, sampler=SubsetRandomSampler(range(24, 30)))
    net, seed = built()[0], torch.get_rng_state()
    with shown(net, data=loader) as client:
        assert score(client) == [0, 6]
        assert client.gallery(sample="data-0")["pictures"][0]["name"] == "24"
    assert torch.equal(seed, torch.get_rng_state())


def test_a_loader_gives_what_its_collate_fn_makes():
    def collate(batch):
        return {"pixel_values": ROWS[batch], "labels": torch.tensor(batch)}

    with shown(built()[0], data=DataLoader(Y.tolist(), 8, collate_fn=collate)) as client:
        assert score(client) == [30, 30]


@pytest.mark.parametrize(
    ("end", "words"),
    [
        ("z - torch.tensor([2.0, 0, 0])", "taken as 0..1. That way the model reads 100%"),
        ("(z + 3) / 255 - torch.tensor([2.0, 0, 0])", "taken as 0..255. That way"),
    ],
)
def test_the_labels_decide_whether_bytes_are_divided(end, words):
    with shown(built(end=end)[0], data=((102 * X + 153 * ROWS[0]).byte(), Y)) as client:
        assert score(client) == [30, 30]
        assert words in client.survey()["notes"][0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ((X, Y[:5]), "30 inputs and 5 labels"),
        ([{"left": X[0], "right": X[1]}], "not clear which of 'left', 'right'"),
        ([{"image": X[0], "age": 1, "sex": 0}], "not clear which of"),
    ],
)
def test_what_is_unclear_is_refused(data, words):
    with pytest.raises(InvalidInput, match=words):
        shown(built()[0], data=data).__enter__()


def test_a_failing_item_is_reported_without_the_servers_folders(tmp_path):
    class Lacking(TensorDataset):
        def __getitem__(self, index):
            return (tmp_path / "Ann's data/a/7.png").read_bytes() if index == 7 else PAIRS[index]

    with shown(built()[0], data=Lacking(X)) as client:
        (skipped,) = client.survey()["skipped"]
    assert skipped["reason"].endswith('No such file or directory: "7.png".')
