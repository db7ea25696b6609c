"""A user's file, checkpoint and class names, as people really write and save them."""

import argparse
import json

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

from convscope import InvalidInput, settings
from convscope.zoo.classes import read_classes
from convscope.zoo.custom import checkpoint, source
from convscope.zoo.library import from_settings
from tests.support import students

SCRIPT = """\
# -*- coding: utf-8 -*-
from __future__ import annotations
import argparse, sys
%matplotlib inline
import torch, torch.nn as nn, a_plotting_library_that_is_not_installed as plt
from dataclasses import dataclass
sys.path.append("nowhere")
from blocks import *

parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, default=5)
args = parser.parse_args()
SIZES = {"classes": 3}
SIZES["classes"] = 4
loader = plt.download("数字")

@dataclass
class Config:
    kernel: int = 3

class Net(nn.Module):
    def __init__(self, extra=0):
        super().__init__()
        self.body = block(args.width, Config().kernel)
        self.fc = nn.Linear(args.width * 36, SIZES["classes"] + extra)

    def forward(self, x):
        return self.fc(flat(self.body(x))).to(device)

class Sized(Net):
    def __init__(self, extra):
        super().__init__(extra)

def flat(x):
    return x.view(len(x), -1)

def make():
    return Net(extra=2)

device = "cpu"
model = Net()
model.fc = nn.Linear(args.width * 36, 7)
for x, y in loader:
    model.train()
torch.save(model.state_dict(), "net.pt")

def improve(model):
    keep(model)
    return model

def keep(model):
    torch.save(model.state_dict(), "net.pt")

def main():
    return improve(Net())

model = improve(model)
best = improve(Net())
on_gpu = Net().to("cuda:99")

if __name__ == "__main__":
    late = Net()
    plt.show(loader)
"""
BLOCKS = "from torch import nn\ndef block(width, kernel):\n    return nn.Conv2d(1, width, kernel)\n"


def line_of(text):
    return SCRIPT[: SCRIPT.index(text)].count("\n") + 1


@pytest.fixture
def folder(workdir, tmp_path):
    (tmp_path / "my (course)").mkdir()
    (tmp_path / "my (course)/net.py").write_text(SCRIPT, "utf-8-sig", newline="\r\n")
    (tmp_path / "my (course)/blocks.py").write_text(BLOCKS)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        *[("Net", 4), ("make", 6), ("model", 7), ("Net(1)", 5), ("Sized(extra=5)", 9)],
        *[("late", 4), ("on_gpu", 4)],
    ],
)
def test_a_training_script_gives_its_model_without_training(folder, name, classes):
    module = source.Built(f"my (course)/net.py:{name}").module
    assert module(torch.zeros(1, 1, 8, 8)).shape == (1, classes)
    assert not (folder / "net.pt").exists()


def test_an_importable_module_is_imported(folder):
    assert isinstance(
        source.Built("tests.support.students:Cifar(classes=3)").module, students.Cifar
    )


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("my (course)/net.py", "a file and a name, as in net.py:Net"),
        ("gone.py:Net", "Cannot read gone.py: No such file"),
        ("my (course)/net.py:net", "has no net; its classes are Config, Net, Sized"),
        ("my (course)/net.py:Sized", r"Give Sized its arguments, as in '.*net.py:Sized\(10\)'"),
        ("my (course)/net.py:Net(open('x', 'w'))", "must be plain values"),
        ("my (course)/net.py:Config", "gives a Config, not a torch.nn.Module"),
        ("my (course)/net.py:loader", "line 5 of .* fails with ModuleNotFoundError"),
        (
            "my (course)/net.py:best",
            f"needs line {line_of('best =')} .* saves; move that .*__main__.*convscope.show",
        ),
        ("my (course)/net.py:main", f"needs line {line_of('def keep') + 1} "),
        ("homework.ipynb:Net", "Cannot read homework.ipynb"),
        ("broken.py:Net", "SyntaxError.*line 1"),
        ("no_such_package:Net", "No module named 'no_such_package'"),
    ],
)
def test_a_wrong_model_gets_one_sentence(folder, spec, words):
    (folder / "broken.py").write_text("class Net(:\n")
    with pytest.raises(InvalidInput, match=words) as caught:
        source.Built(spec)
    assert not (folder / "net.pt").exists()
    assert "\n" not in str(caught.value)


def prefixed(prefix, state):
    return {prefix + key: value for key, value in state.items()}


SAVERS = {
    "safetensors": safetensors.torch.save_file,
    "state dict": torch.save,
    "old format": lambda state, path: torch.save(state, path, _use_new_zipfile_serialization=False),
    "nested": lambda state, path: torch.save({"epoch": 3, "state_dict": state}, path),
    "with extras": lambda state, path: torch.save(
        {"model_state_dict": state, "accuracy": np.float64(0.9), "args": argparse.Namespace(lr=1)},
        path,
    ),
    "own key": lambda state, path: torch.save({"best": state, "optimiser": {"lr": 1}}, path),
    "parallel": lambda state, path: torch.save(prefixed("module.", state), path),
    "all at once": lambda state, path: torch.save(
        {"state_dict": prefixed("module._orig_mod.", state)}, path
    ),
    "doubles": lambda state, path: torch.save({k: v.double() for k, v in state.items()}, path),
}


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("name", ["residual", "dense"])
def test_a_checkpoint_gives_the_saved_models_answers(tmp_path, saver, name):
    module, example = students.made(name)
    SAVERS[saver](module.state_dict(), tmp_path / "weights.bin")
    chosen = settings.load(
        model=f"tests.support.students:{type(module).__name__}",
        weights=tmp_path / "weights.bin",
        input_shape="1,28,28",
    )
    model = from_settings(chosen).first
    answer = model.read(model.input_spec.from_tensor(example[0].numpy())).prediction.probabilities
    expected = students.probabilities(name, module.eval()(example))
    np.testing.assert_allclose(answer, expected, atol=1e-6)
    assert (model.id, model.trained) == ("custom", True)


def test_a_module_with_two_names_loads_from_safetensors(tmp_path):
    def build():
        shared = nn.Linear(2, 2)
        return nn.Sequential(shared, shared)

    saved, fresh = build(), build()
    safetensors.torch.save_model(saved, tmp_path / "w")
    checkpoint.load_into(fresh, tmp_path / "w")
    torch.testing.assert_close(fresh.state_dict(), saved.state_dict())


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


def without(key, state):
    return {name: value for name, value in state.items() if name != key}


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (lambda m: {"state_dict": m.state_dict(), "trap": Trap()}, "could run any code"),
        (
            lambda m: students.Cifar(3).state_dict(),
            r"fc2.weight has the shape \[3, 40\].*\[10, 40\]",
        ),
        (lambda m: without("fc1.bias", m.state_dict()), "it lacks fc1.bias."),
        (
            lambda m: m.state_dict() | {"fc9.bias": torch.ones(1)},
            "has 'fc9.bias', which Cifar lacks",
        ),
        (lambda m: prefixed("x_", m.state_dict()), "lacks conv1.weight, conv1.bias and 6 more and"),
        (
            lambda m: prefixed("student.", m.state_dict()) | prefixed("teacher.", m.state_dict()),
            "more than once, under 'student.', 'teacher.'",
        ),
        (lambda m: {"a": m.state_dict(), "b": m.state_dict()}, "no one state dict among 'a', 'b'"),
        (lambda m: torch.ones(3), "holds no one state dict"),
    ],
)
def test_a_wrong_checkpoint_gets_one_sentence(folder, saved, words):
    torch.save(saved(students.Cifar()), "net.pt")
    with pytest.raises(InvalidInput, match=words) as caught:
        checkpoint.load_into(students.Cifar(), folder / "net.pt")
    assert "\n" not in str(caught.value)
    assert not (folder / "sprung").exists()


@pytest.mark.parametrize("saver", ["safetensors", "state dict"])
@pytest.mark.parametrize("length", [0, 5, 500])
def test_a_checkpoint_cut_short_is_called_damaged(tmp_path, saver, length):
    path = tmp_path / "net.pt"
    SAVERS[saver](students.Cifar().state_dict(), path)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(InvalidInput, match="damaged"):
        checkpoint.load_into(students.Cifar(), path)


NAMES = ["T-shirt/top", "ankle boot", "猫", "tabby, tabby cat"]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(NAMES),
        "\r\n".join(NAMES) + "\r\n\r\n",
        "\r".join(f"  {name}\t" for name in NAMES),
        "\n\n".join(f'"{name}",' for name in NAMES),
        "\n".join(f"{i} {name}" for i, name in enumerate(NAMES)),
        "\n".join(f"{i}. {name}" for i, name in enumerate(NAMES, 1)),
        "\n".join(f'{i},"{name}"' for i, name in reversed(list(enumerate(NAMES)))),
        ", ".join(f'"{name}"' for name in NAMES),
        "\n".join(f'"{i}","{name}"' for i, name in enumerate(NAMES)),
        '"","x"\r\n' + "\r\n".join(f'"{i}","{name}"' for i, name in enumerate(NAMES, 1)),
        "name;id\n" + "\n".join(f"{name};{i}" for i, name in enumerate(NAMES)),
        "\n".join(f'{i}.0,"{name}"' for i, name in enumerate(NAMES)) + "\n,\n,",
        "\n".join(f"{i}.0,{name}" for i, name in enumerate(NAMES)) + "\n,\n,",
        "\n".join(f"{i}.0 {name}" for i, name in enumerate(NAMES)),
        "\t".join(NAMES),
        json.dumps(NAMES, indent=2),
        json.dumps(dict(enumerate(NAMES))),
        repr({name: i for i, name in reversed(list(enumerate(NAMES)))}),
        repr(tuple(NAMES)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_class_names_are_the_same_however_they_are_saved(tmp_path, text, encoding):
    (tmp_path / "classes.txt").write_bytes(text.encode(encoding))
    assert read_classes(tmp_path / "classes.txt") == NAMES


def test_a_character_that_json_writes_in_two_halves_is_one(tmp_path):
    (tmp_path / "classes.json").write_text(json.dumps(["🐈", "dog"]))
    assert read_classes(tmp_path / "classes.json") == ["🐈", "dog"]


@pytest.mark.parametrize("names", [["0", "1", "2"], ["10 km", "20 km"], ["3 a", "1 b"], [",", ";"]])
def test_names_that_look_like_something_else_are_kept(tmp_path, names):
    (tmp_path / "classes.txt").write_text("\n".join(names))
    assert read_classes(tmp_path / "classes.txt") == names


@pytest.mark.parametrize(
    "text",
    [
        "id,name,status\n0,sea lion,checked\n1,dog",
        "sep=;\nMy classes;\nid;name\n0;sea\u00a0lion\n1;dog",
        "```csv\n0,sea lion\n1,dog\n```",
    ],
)
def test_a_table_of_classes_may_have_titles_and_further_columns(tmp_path, text):
    (tmp_path / "classes.csv").write_text(text, "utf-8")
    assert read_classes(tmp_path / "classes.csv") == ["sea lion", "dog"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("猫\n狗".encode("gbk"), "save it as UTF-8"),
        (b"{1: 'a', 3: 'b'}", "its number from 0 or 1"),
        (b"0,sea lion,checked\n1,dog\n2,eel", "3 columns, and it is not clear"),
        (b"0,sea lion,checked\n1,dog,checked", "3 columns, and it is not clear"),
        (b"id,name\n0,sea lion\n1,dog,checked", "3 columns, and it is not clear"),
        (b'"n01","cat"\n"n02","dog"', "2 columns, and it is not clear which"),
    ],
)
def test_doubtful_class_names_are_refused(tmp_path, content, words):
    (tmp_path / "classes.txt").write_bytes(content)
    with pytest.raises(InvalidInput, match=words):
        read_classes(tmp_path / "classes.txt")


@pytest.mark.parametrize(
    "text",
    [
        "1,28,28",
        "(1, 28, 28)",
        "1x28x28",
        "1×28×28",
        "1\uff0c28\uff0c28",
        "28 28",
        "784",
        "1,1,28,28",
    ],
)
def test_a_shape_is_read_however_it_is_typed(text):
    model = from_settings(
        settings.load(model="tests.support.students:Residual", input_shape=text)
    ).first
    assert (model.input_spec.shape, model.trained) == ((1, 28, 28), False)
