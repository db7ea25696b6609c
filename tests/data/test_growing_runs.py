"""A folder of checkpoints that training writes to while it is served."""

import io
import os
import time
from pathlib import Path

import pytest
import safetensors.torch
import torch
from fastapi.testclient import TestClient
from torch import nn
from typer.testing import CliRunner

from convscope import InvalidInput, settings
from convscope.cli import app
from convscope.experiments.survey import Survey
from convscope.web.app import create_app
from convscope.web.pages import networks
from convscope.web.serving import pinning
from convscope.zoo.custom import arrivals
from tests.data.rows import NET, X, Y, built, described, filled, grown, served, shown
from tests.support.api import refusal

pytestmark = pytest.mark.usefixtures("workdir")
GIVEN = {"tensor": X[0].tolist()}


@pytest.fixture
def started():
    """The network, and the flags for its empty run."""
    net, flags = built()
    Path("run").mkdir()
    return net, flags | {"checkpoints": "run"}


def saved(net, name):
    """Trains a little, saves, and gives PyTorch's answer."""
    net.head.bias[1] += 0.5
    torch.save(net.state_dict(), Path("run", name))
    return pytest.approx(net(X[:1]).softmax(1)[0].tolist())


def answer(api, **query):
    return api.post("predict", params=query, json=GIVEN).json()["probabilities"]


def test_the_model_is_the_newest_step_and_older_ones_stay_as_they_were(started, capsys):
    net, flags = started
    api = served(flags)
    assert "waiting for training" in capsys.readouterr().err
    assert "no checkpoint yet" in refusal(api.post("predict?step=1", json=GIVEN), 422)
    expected = {}
    for step in (1, 2, 10):
        expected[step] = saved(net, f"epoch{step}.pt")
        assert grown(api)["own_step"] == step
        assert answer(api) == answer(api, range="-1..1") == expected[step]
    Path("run/epoch1.pt").unlink()
    saved(net, "epoch2.pt")
    expected[5] = saved(net, "epoch5.pt")
    assert grown(api) == {
        "steps": [1, 2, 5, 10],
        "files": ["epoch1.pt", "epoch2.pt", "epoch5.pt", "epoch10.pt"],
        "own_step": 10,
        "left_out": ["epoch2.pt"],
    }
    assert {step: answer(api, step=step) for step in expected} == expected
    saved(net, "epoch2.pt")
    grown(api)
    assert capsys.readouterr().err.count("epoch2.pt") == 1


def test_given_weights_stay_the_models_own(started):
    net, flags = started
    own = saved(net, "best.pt")
    api = served(flags, weights="run/best.pt")
    later = saved(net, "epoch1.pt")
    assert grown(api)["own_step"] is None
    assert (answer(api), answer(api, step=1)) == (own, later)


def test_a_shown_model_gives_way_to_the_first_new_checkpoint(started):
    net, _flags = started
    saved(net, "epoch1.pt")
    own = saved(net, "last.pt")
    with shown(net, X[0], checkpoints="run") as client:
        assert client.predict(GIVEN).probabilities.tolist() == own
        later = saved(net, "epoch2.pt")
        deadline = time.monotonic() + 60
        while client.describe()["steps"] != [1, 2]:
            assert time.monotonic() < deadline
        assert client.predict(GIVEN).probabilities.tolist() == later


def test_scores_follow_the_run_and_each_step_is_surveyed_once(started, monkeypatch):
    net, flags = started
    filled("val", "abc")
    Path("net.py").write_text(NET.split("        nn.init")[0] + NET[NET.index("    def forward") :])
    api, passes, start = served(flags, dataset="val"), [], Survey.__init__
    assert not described(api)["trained"]
    assert (api.get("survey").json()["findings"], api.get("history").json()["snapshots"]) == (
        [],
        [],
    )
    monkeypatch.setattr(Survey, "__init__", lambda *given: passes.append(1) or start(*given))
    losses = []
    for step, bias in enumerate([-30, -3]):
        net.head.bias[0] = bias
        saved(net, f"{step}.pt")
        losses.append(nn.functional.cross_entropy(net(X), Y).item())
        grown(api)
        assert api.get("survey").json()["correct"] == (net(X[:18]).argmax(1) == Y[:18]).sum()
        history = api.get("history").json()["snapshots"]
        assert [one["loss"] for one in history] == pytest.approx(losses, abs=1e-4)
    assert described(api)["trained"]
    assert len(passes) == 2


def test_weights_that_have_yet_to_learn_settle_nothing(started):
    _net, flags = started
    Path("net.py").write_text(NET.replace("return z", "return z + torch.tensor([10, 0, 0])"))
    filled("val", "abc")
    assert described(served(flags, dataset="val"))["range_source"] == "assumed"
    assert described(served(flags, dataset="val", checkpoints=None))["range_source"] == "data"


def as_torch(state, **options):
    torch.save(state, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        as_torch,
        lambda state: as_torch(state, _use_new_zipfile_serialization=False),
        safetensors.torch.save,
    ],
)
def test_half_a_file_is_not_yet_there(started, pack, capsys, monkeypatch):
    monkeypatch.setattr(arrivals, "PATIENCE_SECONDS", 3600)
    net, flags = started
    first = saved(net, "1.pt")
    second = saved(net, "../whole.pt")
    content = pack(net.state_dict())
    Path("run/2.pt").write_bytes(content[:100])
    api = served(flags)
    for cut in (0, 5, len(content) // 2, len(content) - 1):
        Path("run/2.pt").write_bytes(content[:cut])
        assert (grown(api)["steps"], answer(api)) == ([1], first)
    Path("run/2.pt").write_bytes(content)
    assert (grown(api)["steps"], answer(api)) == ([1, 2], second)
    assert "left out" not in capsys.readouterr().err


class Runs:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def test_a_file_that_is_of_no_use_is_named_once(started, capsys, monkeypatch):
    monkeypatch.setattr(arrivals, "PATIENCE_SECONDS", 0)
    net, flags = started
    api = served(flags)
    saved(net, "epoch1.pt")
    grown(api)
    Path("run/epoch2.pt").write_bytes(b"PK\x03\x04")
    torch.save(nn.Linear(2, 2).state_dict(), "run/epoch3.pt")
    torch.save(Runs(), "run/epoch4.pt")
    for name in ("epoch1.pth", "last.pt", "epoch5.pt"):
        expected = saved(net, name)
    names = ["epoch1.pth", "epoch2.pt", "epoch3.pt", "epoch4.pt", "last.pt"]
    grown(api)
    assert (grown(api)["left_out"], answer(api)) == (names, expected)
    said = capsys.readouterr().err
    assert [said.count(f"left out '{name}'") for name in names] == [1] * 5
    assert "epoch3.pt is not for this Net" in said
    assert not Path("ran").exists()


def test_a_later_file_is_tried_under_the_scripts_guard(started):
    net, flags = started
    hook = "    def load_state_dict(self, *_, **__):\n        open('ran', 'wb')\n"
    Path("net.py").write_text(NET + hook)
    api = served(flags)
    saved(net, "1.pt")
    assert grown(api)["steps"] == []
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("names", "steps"),
    [
        (["epoch=0-step=50.ckpt", "epoch=0-step=100.ckpt", "epoch=1-step=150.ckpt"], [0, 100, 150]),
        (["e1_b1.pt", "e1_b2.pt", "e2_b1.pt"], [1, 2, 3]),
        (["net_1_93.pt", "net_2_95.pt", "net_3_91.pt"], [93, 94, 95]),
        (["best_epoch3.pt", "epoch3.pt", "epoch4.pt"], [3, None, 4]),
        (["e1_b1.pt", "e2_b1.pt", "e1_b2.pt"], [1, 2, None]),
    ],
)
def test_a_new_name_renumbers_nothing(started, names, steps):
    net, flags = started
    api, expected = served(flags), {}
    for name, step in zip(names, steps, strict=True):
        saved(net, name)
        expected |= {} if step is None else {step: name}
        run = grown(api)
        assert dict(zip(run["steps"], run["files"], strict=True)) == expected


def test_a_step_that_has_no_copy_goes_with_its_file(started, monkeypatch):
    monkeypatch.setattr(arrivals, "COPIED_BYTES", 0)
    net, flags = started
    api = served(flags)
    expected = [saved(net, f"{step}.pt") for step in range(4)]
    grown(api)
    assert [answer(api, step=step) for step in range(4)] == expected
    for step in (0, 2):
        Path(f"run/{step}.pt").unlink()
    said = refusal(api.post("predict?step=0", json=GIVEN), 422)
    assert said.startswith("0.pt has changed or gone")
    saved(net, "0.pt")
    assert grown(api)["steps"] == [1, 2, 3]


@pytest.mark.parametrize("before", [[], ["epoch0.pt"]])
def test_every_worker_has_what_one_process_decided(started, before, tmp_path_factory):
    net, flags = started
    for name in before:
        saved(net, name)
    run = pinning.pin(settings.load(**flags), folder := tmp_path_factory.mktemp("pinned"))

    def worker():
        library = pinning.pinned_in(folder)
        return TestClient(create_app(library), "http://testserver/api/v1/models/custom/")

    first = worker()
    first.get("http://testserver/")
    expected = {}
    for step in (1, 2):
        expected[step] = saved(net, f"epoch{step}.pt")
        assert step not in described(first)["steps"]
        run.look()
        run.look()
        assert answer(first) == expected[step]
    for file in Path("run").iterdir():
        saved(net, file.name)
    later = worker()
    assert first.get("http://testserver/").text == later.get("http://testserver/").text
    assert answer(later) == expected[2]
    assert {step: answer(later, step=step) for step in expected} == expected
    path = networks.network_file(first.app.state.library.first).path
    assert later.get(f"http://testserver/{path}").is_success


@pytest.mark.parametrize("command", [["export", "site"], ["predict", "a.png"]])
def test_a_command_that_cannot_wait_refuses_an_empty_folder(started, command):
    flags = ["--model", "net.py:Net", "--input-shape", "3,12,12", "--checkpoints", "run"]
    with pytest.raises(InvalidInput, match="holds no checkpoint"):
        CliRunner().invoke(app, [*command, *flags], catch_exceptions=False)
    assert not Path("site").exists()
