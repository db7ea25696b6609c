"""Folders of pictures and of checkpoints, as people really have them."""

import io
import os
import shutil
import unicodedata

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from benchmarks import shapes
from convscope import InvalidInput, limits
from convscope.errors import TooLarge
from convscope.zoo.data.folders import Folders
from convscope.zoo.input_spec import InputSpec

SPEC = InputSpec((3, 8, 8), "crop")


def made(root, *folders):
    for folder in folders:
        (root / folder).mkdir(parents=True)
        Image.new("RGB", (8, 8), "red").save(root / folder / "a.png")
    return root


@pytest.mark.parametrize(
    ("folders", "given", "count", "labels", "classes"),
    [
        (["b", "a", "C"], None, 3, [0, 1, 2], ["C", "a", "b"]),
        (["10", "2", "1"], None, 3, [0, 1, 2], ["1", "10", "2"]),
        (["2", "0"], None, 3, [0, 2], ["0", "1", "2"]),
        (["a", "b"], None, 3, [0, 1], ["a", "b", "2"]),
        (["cat", "dog"], ["dog", "ox", "cat"], 3, [2, 0], ["dog", "ox", "cat"]),
        (
            ["sea_lion", unicodedata.normalize("NFD", "é")],
            ["É", "Sea lion"],
            2,
            [0, 1],
            ["É", "Sea lion"],
        ),
        (["n02", "n01"], ["cat", "dog"], 2, [0, 1], ["cat", "dog"]),
    ],
)
def test_folders_match_by_name_or_else_go_in_sorted_order(
    tmp_path, folders, given, count, labels, classes
):
    data = Folders(made(tmp_path, *folders), SPEC)
    assert list(data.match(given, count)) == classes
    assert [data.load(index)[1] for index in range(len(data))] == labels


@pytest.mark.parametrize(
    ("folders", "given", "words"),
    [
        ([], None, "holds no pictures"),
        ([".cache"], None, "holds no pictures"),
        (["a", "b", "c"], None, "3 folders, and the model tells only 2 classes apart"),
        (["cat", "ox"], ["cat", "dog"], "has no class 'ox'"),
        (["train/a", "val/a"], None, "train, val, which are no classes"),
    ],
)
def test_folders_that_do_not_fit_are_refused(tmp_path, folders, given, words):
    with pytest.raises(InvalidInput, match=words):
        Folders(made(tmp_path, *folders), SPEC).match(given, 2)


def test_loose_pictures_need_a_model_without_classes(tmp_path):
    assert Folders(made(tmp_path, "a") / "a", SPEC).match(None, 0) == []
    with pytest.raises(InvalidInput, match="in no class's folder"):
        Folders(tmp_path / "a", SPEC).match(None, 2)


def test_too_many_pictures_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DATA_PICTURES", 2)
    with pytest.raises(TooLarge, match="2 pictures at most"):
        Folders(made(tmp_path, "a", "b", "c"), SPEC)


def test_a_picture_is_resized_as_training_would_and_never_centred_or_inverted(tmp_path):
    pixels = np.random.default_rng(0).integers(180, 256, (16, 24, 3), np.uint8)
    (tmp_path / "a").mkdir()
    Image.fromarray(pixels).save(tmp_path / "a/1.PNG")
    grey = Image.fromarray(pixels).convert("L")
    cut = grey.resize((12, 8), Image.Resampling.BILINEAR).crop((2, 0, 10, 8))
    for fit, expected in ((None, cut), ("none", grey.resize((8, 8), Image.Resampling.BILINEAR))):
        tensor, _ = Folders(tmp_path, InputSpec((1, 8, 8), invert=True), fit).load(0)
        np.testing.assert_allclose(tensor[0] * 255, expected, atol=1e-4)


def test_clutter_is_passed_over_and_only_pictures_are_served(serve, tmp_path):
    root, outside = shapes.write(tmp_path / "val", 2), made(tmp_path, "secret") / "secret/a.png"
    (secret := tmp_path / "secret/key").write_text("hunter2")
    made(root, ".ipynb_checkpoints", "__MACOSX", "cross/.thumbs")
    for name in ("._00000.png", "Thumbs.db", "notes.txt", "broken.jpg"):
        (root / "circle" / name).write_text("no picture")
    shutil.copy(outside, root / "loose.png")
    shutil.copy(root / "cross/00000.png", os.fsdecode(bytes(root) + b"/cross/caf\xe9 <b>.png"))
    (root / "square/inner.png").symlink_to(root / "square/00000.png")
    (root / "square/outer.png").symlink_to(secret)
    (root / "square/more").symlink_to(secret.parent)
    os.mkfifo(root / "square/pipe.png")
    client = serve(dataset=root)
    summary = client.get("survey").json()
    assert summary["total"] == 10
    assert sorted(one["name"] for one in summary["skipped"]) == [
        *("circle/broken.jpg", "loose.png", "square/more", "square/outer.png", "square/pipe.png")
    ]
    assert "cross/caf\ufffd <b>.png" in client.get("gallery").text

    (root / "triangle/00001.png").unlink()
    (root / "triangle/00001.png").symlink_to(secret)
    replies = [client.get(f"samples/data-{index}") for index in range(15)]
    pictures = [Image.open(io.BytesIO(one.content)) for one in replies if one.is_success]
    assert len(pictures) == 9
    assert all(one.getpixel((0, 0)) != (255, 0, 0) for one in pictures)
    assert not any(b"hunter2" in one.content for one in replies)
    assert client.get("samples/..%2F..%2Fsecret%2Fa.png").status_code == 404


def test_checkpoints_that_do_not_fit_are_left_out(serve, project, tmp_path, capsys):
    with pytest.raises(InvalidInput, match="make it before training starts"):
        serve(checkpoints=tmp_path / "run")
    shutil.copy(project[0] / "run/net2_step30.pt", tmp_path / "5.pt")
    torch.save(nn.Linear(2, 2).state_dict(), tmp_path / "1.pt")
    os.utime(tmp_path / "1.pt", (0, 0))
    assert serve(checkpoints=tmp_path).get("run").json()["steps"] == [5]
    assert "1.pt is not for this Net" in capsys.readouterr().err
    (tmp_path / "other-1.pt").touch()
    with pytest.raises(InvalidInput, match="have the same numbers"):
        serve(checkpoints=tmp_path)
