"""A run's checkpoints: their order, what they may hold, and what changes between them."""

import argparse
import collections
import dataclasses
import enum
import functools
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch import nn

from convscope import InvalidInput, settings
from convscope.web.serving import pinning
from convscope.zoo.custom.arrivals import Arrivals
from convscope.zoo.custom.checkpoint import load_into
from convscope.zoo.custom.run import Checkpoints
from tests.data.rows import NET, X, Y, built, filled, served, shares, shown

pytestmark = pytest.mark.usefixtures("workdir")


@pytest.mark.parametrize(
    ("steps", "others"),
    [
        ({2: "epoch_2.pt", 10: "epoch_10.pt"}, []),
        ({1: "resnet18-e1-acc0.9.pth", 3: "resnet18-e3-acc0.7.pth"}, []),
        ({50: "epoch=0-step=50.ckpt", 100: "epoch=0-step=100.ckpt"}, ["last-v1.ckpt"]),
        ({0: "e1_b1.pt", 1: "e1_b2.pt", 2: "e2_b1.pt"}, []),
        ({2: "lenet5_epoch_2.pth", 6: "lenet5_epoch_6.pth"}, ["lenet5_final.pth", "lenet5.pth"]),
        ({2: "lenet5_2.pth", 6: "lenet5_6.pth"}, ["lenet5_final.pth", "lenet5.pth"]),
        ({5: "5.pt", 20: "20.pt"}, ["vgg16_final.pt"]),
        ({1: "acc91_epoch1.pt", 2: "acc95_epoch2.pt", 3: "acc93_epoch3.pt"}, []),
        ({1: "95_Epoch1.pt", 2: "91_Epoch2.pt"}, []),
        ({1: "val_loss_40_1.pt", 2: "val_loss_31_2.pt"}, []),
        ({3: "best_3.pt", 8: "best_8.pt"}, []),
        ({3: "epoch3.pt", 4: "epoch4.pt"}, ["best_epoch3.pt"]),
        ({1: "net_1epoch_85acc.pt", 2: "net_2epoch_80acc.pt"}, []),
        ({1: "resnet50-1-regular.pth", 2: "resnet50-2-best.pth"}, []),
        ({0: "fold0_epoch1.pt", 1: "fold0_epoch2.pt", 2: "fold1_epoch1.pt"}, []),
        ({1: "ckpt_1.pt", 2: "ckpt_2.pt"}, ["best_epoch_2.pt"]),
        ({2: "checkpoint.2.0.52.pt", 10: "checkpoint.10.0.30.pt"}, []),
        ({2: "focal_loss_2.pt", 10: "focal_loss_10.pt"}, []),
        ({500: "step_500.pt", 2000: "step_2k.pt"}, []),
        ({2: "model-v2.pt", 10: "model-v10.pt"}, []),
        ({0: "epoch=0.ckpt", 1: "epoch=1-v1.ckpt"}, ["epoch=1.ckpt"]),
        ({5: "lr1e-3_5.pt", 10: "lr1e-3_10.pt"}, []),
    ],
)
def test_checkpoints_go_by_the_steps_in_their_names(capsys, steps, others):
    for name in [*steps.values(), *others, "a_best.pt", "log1.txt", "optimizer_2.pt", "._e3.pt"]:
        Path(name).touch()
    found = Arrivals(Path(), is_of_file=False).look(lambda _file: nn.ReLU()).steps
    assert [(step, one.file.name) for step, one in found.items()] == [*steps.items()]
    assert "left out" in capsys.readouterr().err


def test_a_name_whose_epoch_is_unclear_is_refused():
    for name in ("1_epoch_93.pt", "2_epoch_91.pt"):
        Path(name).touch()
    with pytest.raises(InvalidInput, match="Either number"):
        Checkpoints(Path())


class Settings(dict):
    def __setitem__(self, key, value):
        Path("ran").touch()


class Weights(collections.OrderedDict):
    pass


class Mode(enum.Enum):
    FAST = 1


@dataclasses.dataclass
class Saved:
    model: dict


def small(size=2):
    return nn.Sequential(nn.Conv2d(1, 2, 1), nn.BatchNorm2d(2), nn.ReLU(), nn.MaxPool2d(size))


def plain_pickle(value, path):
    Path(path).write_bytes(pickle.dumps(value))


@pytest.mark.parametrize(
    "save",
    [
        torch.save,
        functools.partial(torch.save, pickle_protocol=4),
        functools.partial(torch.save, _use_new_zipfile_serialization=False),
        plain_pickle,
    ],
)
@pytest.mark.parametrize(
    "wrap",
    [
        lambda net: net.state_dict(),
        lambda net: Weights(net.state_dict()),
        lambda net: Saved(net.state_dict()),
        lambda net: {
            "net": net.state_dict(),
            "settings": Settings(rate=1),
            "losses": collections.deque([1.0], 5),
            Mode.FAST: {Mode.FAST},
            "transform": nn.Sequential(nn.Upsample(8)),
            "step": functools.partial(max, 1),
        },
        lambda net: net,
        lambda net: {"model": small(), "weights": net.state_dict()},
        lambda net: {"model": argparse.Namespace(depth=1), "weights": net.state_dict()},
        lambda net: {"epoch": 3, "mine": nn.DataParallel(net), "loss": nn.CrossEntropyLoss()},
    ],
)
def test_a_sound_file_opens_and_none_of_its_code_runs(save, wrap):
    saved, fresh = small(), small()
    saved(torch.rand(2, 1, 4, 4))
    save(wrap(saved), "net.pt")
    load_into(fresh, Path("net.pt"))
    torch.testing.assert_close(fresh.state_dict(), saved.state_dict())
    assert not Path("ran").exists()


def test_a_whole_model_opens_when_its_class_is_named():
    net, flags = built()
    script = NET + "net = Net(); net.head.bias.data[1] = 2; torch.save(net, 'net.pt')"
    subprocess.run([sys.executable, "-c", script], check=True)
    net.head.bias[1] = 2
    expected = net(X[:1]).softmax(1)[0].tolist()
    assert shares(served(flags, weights="net.pt"), tensor=X[0].tolist()) == pytest.approx(expected)


def test_a_whole_model_with_other_layers_is_refused():
    torch.save(small(3), "net.pt")
    with pytest.raises(InvalidInput, match=r"3\.kernel_size is 3 there, and 2 here"):
        load_into(small(), Path("net.pt"))
    torch.save(nn.Sequential(*small()[:2], nn.Tanh()), "net.pt")
    with pytest.raises(InvalidInput, match="2 is a Tanh there, and a ReLU here"):
        load_into(small(), Path("net.pt"))


def test_a_change_of_bias_or_batch_norm_counts_as_movement():
    net = nn.Sequential(nn.Conv2d(3, 2, 1), nn.BatchNorm2d(2, eps=0.01), nn.Flatten()).eval()
    net.requires_grad_(False)[0].weight.fill_(1)
    net[0].bias.fill_(1)
    torch.save(net.state_dict(), "1.pt")
    net[0].bias[1], net[1].running_mean[0] = 4, 0.5
    torch.save(net.state_dict(), "2.pt")
    with shown(net, X[0], checkpoints=".") as client:
        moved = [one["moved"] for one in client.comparison(1, step=2)["layers"]]
    assert moved == [pytest.approx([0, 3 / 2]), pytest.approx([0.5, 0])]


def run_of(net, *steps):
    Path("run").mkdir(exist_ok=True)
    for step in steps:
        net.head.bias[1] += 0.5
        torch.save(net.state_dict(), f"run/epoch{step}.pt")


def test_every_step_is_scored_on_the_same_pictures():
    net, flags = built()
    filled("val", "abc")
    shutil.copy("val/a/0.png", "val/b/stray.png")
    run_of(net, 1, 2)
    api = served(flags, dataset="val", checkpoints="run")
    assert api.get("survey").json()["correct"] == 18
    Path("val/b/stray.png").unlink()
    history = api.get("history").json()
    assert [one["accuracy"] for one in history["snapshots"]] == [1, 1]
    loss = nn.functional.cross_entropy(net(X), Y).item()
    assert (history["snapshots"][1]["loss"], history["left_out"]) == (
        pytest.approx(loss, abs=1e-5),
        1,
    )


@pytest.mark.parametrize("given", [{"checkpoints": "run"}, {"weights": "run/epoch2.pt"}, {}])
def test_a_later_worker_opens_what_the_first_did(given, tmp_path_factory):
    net, flags = built()
    Path("net.py").write_text(NET.replace("nn.init.constant_(self.head.bias, -3)", "pass"))
    run_of(net, 1, 2)
    pinning.pin(settings.load(**flags, **given), folder := tmp_path_factory.mktemp("pinned"))
    first = pinning.pinned_in(folder).first
    run_of(net, 2, 3)
    Path("run/epoch1.pt").unlink()
    later = pinning.pinned_in(folder).first
    assert later.steps == first.steps
    assert later.network().weights("head").bias == pytest.approx(
        first.network().weights("head").bias
    )
    built(end="2 * z")
    with pytest.raises(InvalidInput, match="no longer as it was"):
        pinning.pinned_in(folder)
