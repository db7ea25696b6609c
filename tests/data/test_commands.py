"""A user's model on the command line: predict, notebooks, other frameworks' files and export."""

import json

import pytest
import torch
from PIL import Image
from torch import nn
from typer.testing import CliRunner

from benchmarks import shapes
from convscope import InvalidInput
from convscope.cli import app
from convscope.zoo.custom import source

NET = ["--model", "benchmarks.shapes:Net", "--input-shape", "3,32,32"]


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


def test_predict_takes_a_model_as_serve_does(project):
    folder, net = project
    file = folder / "val/cross/00000.png"
    own = ["--weights", folder / "run/net2_step30.pt", "--mean", 0.5, "--std", 0.25]
    found = json.loads(run("predict", file, "--json", *NET, *own, "--data", folder / "val").stdout)
    expected = net(shapes.as_tensor(Image.open(file))[None]).softmax(1)[0]
    assert found["probabilities"] == pytest.approx(expected.tolist(), abs=1e-5)
    assert found["label"] == shapes.CLASSES[expected.argmax()]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["serve", *NET, "--weights", "a.pt", "--weights", "b.pt"], "--checkpoints"),
        (["serve", "--data", "."], "--data: it needs --model"),
        (["predict", "a.png", "--weights", "a.pt"], "--weights needs your own --model"),
        (["predict", "a.png", "--model", "tests.support.own_data:UNet", *NET[2:]], "needs classes"),
        (["export", "site", *NET, "--include-data"], "needs --data"),
    ],
)
def test_flags_that_do_not_go_together(arguments, words):
    with pytest.raises(InvalidInput, match=words):
        run(*arguments)


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize("flag", ["--model", "--weights"])
def test_a_torchscript_file_is_named(tmp_path, flag):
    torch.jit.trace(nn.ReLU(), torch.ones(1)).save(path := tmp_path / "scripted.pt")
    with pytest.raises(InvalidInput, match=r"scripted.pt is a TorchScript.*state_dict"):
        run("predict", "a.png", *(NET if flag == "--weights" else []), flag, path)


def test_a_notebooks_class_opens_without_its_training(tmp_path, capsys):
    cells = [
        ("markdown", "# My *net*, at 100%"),
        ("code", "%matplotlib inline\n!pip install nothing\nimport torch\nfrom torch import nn"),
        ("code", "%%bash\necho 'no Python'"),
        ("code", "this was never finished("),
        (
            "code",
            "WIDTH = 3\nclass Net(nn.Linear):\n"
            "    def __init__(self):\n        super().__init__(4, WIDTH)",
        ),
        (
            "code",
            "%%time\nnet = Net()\nnet(torch.ones(4)).sum().backward()\ntorch.save(net, 'net.pt')",
        ),
    ]
    document = {
        "cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
    }
    file = tmp_path / "my notes.ipynb"
    file.write_text(json.dumps(document), "utf-8-sig")
    assert source.Built(f"{file}:Net").module.weight.shape == (3, 4)
    assert source.Built(f"{file}:net", gets_weights=True).module.weight.shape == (3, 4)
    said = capsys.readouterr().err
    assert "left out cell 4" in said
    assert "line 3 in cell 6" in said
    file.write_text("{")
    with pytest.raises(InvalidInput, match="is no notebook"):
        source.Built(f"{file}:Net")


@pytest.mark.parametrize("asked", [[], ["--include-data"]])
def test_an_export_has_the_pictures_only_if_asked(project, tmp_path, asked):
    folder, _ = project
    said = run(
        "export", tmp_path, *NET, "--data", folder / "val", "--checkpoints", folder / "run", *asked
    )
    assert len(list(tmp_path.rglob("data-*.png"))) == 100 * len(asked)
    assert ("are left out" in said.stdout) == (not asked)
    (listing,) = tmp_path.rglob("custom/samples.json")
    assert ("data-" in listing.read_text()) == bool(asked)
