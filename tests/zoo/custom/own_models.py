"""Users' model files and checkpoints, as people really write and save them.

Each case writes its files into an empty folder, and returns the flags of `convscope serve` and the
scores that plain PyTorch gives for PICTURE.
"""

import argparse
import runpy
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils import prune

PICTURE = torch.rand(1, 1, 12, 12, generator=torch.Generator().manual_seed(0))
HEAD = "import torch\nfrom torch import nn\ntorch.manual_seed(1)\n"
NET = (
    HEAD
    + """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(1, 4, 3), nn.ReLU(), nn.Flatten())
        self.head = nn.Linear(400, 10)
        self.side = nn.Linear(400, 2)

    def forward(self, x):
        x = self.features(x)
        return self.head(x)
"""
)
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def written(folder, text):
    (folder / "net.py").write_text(text)
    return runpy.run_path(str(folder / "net.py"))


def script(folder, text):
    """A file whose `net` is what running all of it makes."""
    return ["--model", "net.py:net"], written(folder, text)["net"].eval()(PICTURE)


def trained(folder, text=NET):
    """A Net whose weights differ from those that its file starts with."""
    net = written(folder, NET)["Net"]().eval()
    for weight in net.parameters():
        weight.data += torch.randn_like(weight) / 4
    (folder / "net.py").write_text(text)
    return net


def saved(folder, net, checkpoint, *flags, **options):
    torch.save(checkpoint, folder / "net.pt", **options)
    return ["--model", "net.py:Net", "--weights", "net.pt", *flags], net(PICTURE)


@case
def layers_added_in_a_loop(folder):
    return script(
        folder,
        HEAD
        + """
layers = [nn.Conv2d(1, 4, 3, padding=1)]
for _ in range(2):
    layers.append(nn.ReLU())
    layers.append(nn.Conv2d(4, 4, 3, padding=1))
net = nn.Sequential(*layers, nn.Flatten(), nn.Linear(576, 10))
""",
    )


@case
def weights_loaded_under_an_if(folder):
    torch.save(trained(folder).state_dict(), folder / "best.pt")
    return script(
        folder,
        NET
        + f"""
import os
net = Net()
if os.path.exists({str(folder / "best.pt")!r}):
    net.load_state_dict(torch.load({str(folder / "best.pt")!r}))
""",
    )


@case
def settings_changed_by_a_call(folder):
    return script(
        folder,
        HEAD
        + """
settings = {"activation": nn.ReLU}
def configure(settings):
    settings["activation"] = nn.Tanh
configure(settings)
net = nn.Sequential(nn.Conv2d(1, 4, 3), settings["activation"](), nn.Flatten(), nn.Linear(400, 10))
""",
    )


@case
def helper_whose_name_starts_with_train(folder):
    return script(
        folder,
        HEAD
        + """
def train_test_split(rows):
    return rows[:10], rows[10:]
known, unknown = train_test_split(list(range(12)))
net = nn.Sequential(nn.Conv2d(1, 4, 3), nn.Flatten(), nn.Linear(400, len(known)))
""",
    )


@case
def written_for_a_gpu(folder):
    net = trained(folder, NET.replace("self.features(x)", "self.features(x.cuda())"))
    return saved(folder, net, net.state_dict())


@case
def two_heads_told_by_the_class_names(folder):
    net = trained(folder, NET.replace("return self.head(x)", "return self.head(x), self.side(x)"))
    (folder / "classes.txt").write_text("\n".join("abcdefghij"))
    return saved(folder, net, net.state_dict(), "--classes", "classes.txt")


@case
def output_chosen_by_flag(folder):
    net = trained(folder, NET.replace("return self.head(x)", "return self.side(x), self.head(x)"))
    return saved(folder, net, net.state_dict(), "--output", "1")


@case
def output_in_a_dataclass(folder):
    text = (
        NET.replace("return self.head(x)", "return Output(self.head(x))")
        + """
import dataclasses
@dataclasses.dataclass
class Output:
    logits: torch.Tensor
"""
    )
    net = trained(folder, text)
    return saved(folder, net, net.state_dict())


@case
def numpy_score_in_the_checkpoint(folder):
    net = trained(folder)
    return saved(folder, net, {"state_dict": net.state_dict(), "losses": np.array([0.9, 0.4])})


@case
def path_in_the_checkpoint(folder):
    net = trained(folder)
    return saved(
        folder, net, {"model": net.state_dict(), "args": argparse.Namespace(out=Path("runs"))}
    )


@case
def saved_by_a_wrapper_with_a_loss(folder):
    net = trained(folder)
    weights = {f"model.{key}": value for key, value in net.state_dict().items()}
    return saved(folder, net, {"state_dict": weights | {"loss.weight": torch.ones(10)}})


@case
def one_part_compiled(folder):
    net = trained(folder)
    weights = {
        key.replace("features.", "features._orig_mod."): v for key, v in net.state_dict().items()
    }
    return saved(folder, net, weights)


@case
def counted_by_a_profiler(folder):
    net = trained(folder)
    counts = {key: torch.zeros(1) for key in ("total_ops", "total_params", "features.total_ops")}
    return saved(folder, net, net.state_dict() | counts)


@case
def pruned(folder):
    net = trained(folder)
    prune.l1_unstructured(net.features[0], "weight", 0.5)
    return saved(folder, net, net.state_dict())
